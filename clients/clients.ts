import type { RunAgent } from '../core/runs/run.ts';
import { claude } from './claude/client.ts';
import { type Client, SAFE_HOLD_MS } from './client.ts';
import { codex } from './codex/client.ts';
import { cursor, cursorCli } from './cursor/client.ts';
import { gemini } from './gemini/client.ts';
import { opencode } from './opencode/client.ts';
import { vscode } from './vscode/client.ts';

export const CLIENTS: Client[] = [cursor, cursorCli, claude, codex, vscode, gemini, opencode];

/** A client that we know nothing about goes by the name it gave. */
function unknownClient(name: string): Client {
  return { id: name, label: name, mcp: { clientName: /$^/, holdMs: SAFE_HOLD_MS } };
}

export function isKnownClient(id: string): boolean {
  return CLIENTS.some((client) => client.id === id);
}

export function clientById(id: string): Client {
  return CLIENTS.find((client) => client.id === id) ?? unknownClient(id);
}

export function clientByMcpName(name = 'unknown'): Client {
  return CLIENTS.find((client) => client.mcp.clientName.test(name)) ?? unknownClient(name.slice(0, 60));
}

export function clientByAgent(agent: RunAgent): Client & Required<Pick<Client, 'headless'>> {
  const client = CLIENTS.find(({ headless }) => headless?.agent === agent);
  if (!client?.headless) throw new Error(`No client runs as "${agent}".`);
  return { ...client, headless: client.headless };
}
