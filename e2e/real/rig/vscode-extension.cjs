// Stands in for Copilot Chat, which code-server lacks: it calls VS Code's tools as the test tells it to.
const { createServer } = require('node:net');
const vscode = require('vscode');

const COMMANDS = {
  async tools() {
    await vscode.commands.executeCommand('workbench.mcp.startServer', '*', { waitForLiveTools: true });
    return vscode.lm.tools.map(({ name }) => name).filter((name) => name.startsWith('mcp_'));
  },
  setting: (name) => vscode.workspace.getConfiguration().get(name),
  async call(tool, input) {
    const { name } = vscode.lm.tools.find(({ name }) => name.endsWith(`_${tool}`));
    const { content } = await vscode.lm.invokeTool(name, { input });
    return content.map(({ value }) => value).join('');
  },
};

exports.activate = () => {
  createServer((socket) => {
    socket.once('data', async (line) => {
      const [command, ...args] = JSON.parse(line);
      try {
        socket.end(JSON.stringify({ result: await COMMANDS[command](...args) }));
      } catch (error) {
        socket.end(JSON.stringify({ error: String(error) }));
      }
    });
  }).listen(process.env.TEST_SOCKET);
};
