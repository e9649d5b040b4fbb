import { join } from 'node:path';
import { applicationData } from '../../host/home.ts';
import { CALL_LIMIT_MS, hookHandler, serverEntries } from '../install/commands.ts';
import { configFile, type Part } from '../install/edits/config-file.ts';
import { hooks, noServers, servers, setting } from '../install/edits/config-parts.ts';
import { ruleFile } from '../install/edits/rule.ts';
import { valueAt } from '../install/formats/format.ts';
import { folderOf, type Installer, type Machine } from '../install/installer.ts';
import { SERVER_NAME } from '../names.ts';
import { RULE_FILE, vscode } from './client.ts';

/** A persistent chat is one turn, and VS Code ends a turn at 50 tool rounds without telling any hook. */
function roundLimit(): Part {
  // The file runs no command of ours, so with no record only this odd number shows that we wrote it.
  const [path, rounds] = [['chat.agent.maxRequests'], 113_458];
  const plain = setting('server', path, rounds, {
    en: 'since a chat otherwise halts after 50 tool calls',
    zh: '否则对话会在 50 次工具调用后停下',
  });
  return {
    ...plain,
    withdraw: (draft, original) => plain.withdraw(draft, valueAt(original, path) === rounds ? {} : original),
  };
}

const profileFolder = (machine: Machine): string => join(applicationData(machine), 'Code', 'User');
const copilotFolder = (machine: Machine): string => folderOf(machine, 'COPILOT_HOME', '.copilot');

export const vscodeInstaller: Installer = {
  client: vscode,
  signs: (machine) => ({ commands: ['code'], paths: [profileFolder(machine)] }),

  userFiles(machine) {
    const { holdMs } = vscode.mcp;
    // The editor's older Local harness and its Copilot harness each read a file of their own.
    const local = serverEntries(machine, { holdMs, entry: (command) => ({ type: 'stdio', ...command }) });
    const copilot = serverEntries(machine, {
      holdMs,
      entry: (command) => ({ type: 'stdio', ...command, tools: ['*'], timeout: CALL_LIMIT_MS }),
    });
    const handler = hookHandler(machine, vscode, { needsCallOperator: true });
    return [
      configFile(join(profileFolder(machine), 'mcp.json'), [servers(['servers'], local)]),
      configFile(join(profileFolder(machine), 'settings.json'), [roundLimit()]),
      configFile(join(copilotFolder(machine), 'mcp-config.json'), [servers(['mcpServers'], copilot)]),
      configFile(join(copilotFolder(machine), 'hooks', `${SERVER_NAME}.json`), [
        setting('hooks', ['version'], 1, { en: 'which Copilot requires', zh: '这是 Copilot 的要求' }),
        hooks(vscode, () => handler, 'flat'),
      ]),
    ];
  },

  projectFiles: (machine, project) => [
    ruleFile(join(project, RULE_FILE), machine.language, ["applyTo: '**'"]),
    configFile(join(project, '.vscode', 'mcp.json'), [noServers(() => [['servers']])]),
    configFile(join(project, '.mcp.json'), [noServers(() => [['mcpServers']])]),
  ],

  steps: () => [
    {
      en: `Reload VS Code, trust the ${SERVER_NAME} server, and choose Always Allow if it asks about its tools.`,
      zh: `重新加载 VS Code，信任 ${SERVER_NAME} 服务器，并在询问其工具时选择“始终允许”。`,
    },
  ],
};
