import { once } from 'node:events';
import { Agent } from '../support/agent.ts';
import { killAndWait } from '../support/home.ts';

const HOURS = '86400000';

/** How each client treats its MCP server. `chats` share one server. */
export const CLIENTS = {
  claude: { name: 'claude-code', hold: HOURS, meta: (_, call) => ({ 'claudecode/toolUseId': call }) },
  codex: { name: 'codex-mcp-client', hold: HOURS, meta: (threadId, callId) => ({ threadId, callId }) },
  gemini: { name: 'gemini-cli-mcp-client', hold: HOURS },
  opencode: { name: 'opencode', cancelsAfterReply: true },
  cursor: { name: 'cursor-vscode', chats: 6 },
  vscode: { name: 'Visual Studio Code', chats: 6, meta: (chat) => ({ 'vscode.conversationId': chat }) },
  /** Its holds end while the hub is away. */
  hasty: { name: 'hasty', hold: '1500', chats: 2 },
  /** It has been told to hold past its own limit, and gives up on a call without a word. */
  silent: { name: 'silent', hold: HOURS, givesUpMs: 21_000, chats: 4 },
};

/** A client's MCP server, which the client starts again when it dies. */
export class Server {
  client;
  chats = [];
  /** Resolves to the connection, once there is one. */
  ready;
  isUp = false;
  child;
  #world;
  #name;
  #starts = 0;

  constructor(world, client, number) {
    this.#world = world;
    this.client = client;
    this.#name = client.givesUpMs ? `${client.name}-${number}` : client.name;
    this.ready = this.#start();
  }

  kill() {
    const closed = once(this.child, 'close');
    this.isUp = false;
    this.ready = Promise.all([this.#world.kill(this.child), closed]).then(() => this.#start());
    return this.ready;
  }

  /** As a client that quits: it closes the pipe, and the server has to notice. */
  async leave() {
    await this.ready;
    const { child } = this;
    this.#world.expectExit(child);
    const exited = once(child, 'exit', { signal: AbortSignal.timeout(30_000) });
    child.stdin.end();
    await exited.catch(async () => {
      await killAndWait(child);
      throw new Error(`The server of ${this.#name} outlived its client.`);
    });
  }

  async #start() {
    this.child = this.#world.spawn(['mcp'], { PCHAT_HOLD_MS: this.client.hold });
    const connection = new Agent(this.child);
    // The hub learns a limit by the client's name, and would soon spare one that kept its own.
    await connection.initialize(this.client.givesUpMs ? `${this.#name}-${++this.#starts}` : this.#name);
    this.isUp = true;
    return connection;
  }
}
