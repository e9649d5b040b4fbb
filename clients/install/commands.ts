import { launcherCommand, launcherPath, quoteForShell } from '../../host/launcher.ts';
import type { Client } from '../client.ts';
import { HOOK_TOOL, SERVER_NAME } from '../names.ts';
import type { Machine } from './installer.ts';

const HOUR_MS = 3_600_000;

/** The time limit that we ask of a client that lets us set one, and the hold that goes with it. */
export const CALL_LIMIT_MS = 24 * HOUR_MS;
export const LONG_HOLD_MS = 4 * HOUR_MS;

/** Twice what the hook allows itself. */
export const HOOK_TIMEOUT_SECONDS = 10;

/** For a hook that stays open: a week. */
export const HELD_HOOK_TIMEOUT_SECONDS = 604_800;

export interface ServerCommand {
  command: string;
  args: string[];
  env: Record<string, string>;
}

export function serverCommand(machine: Machine, args: string[] = [], holdMs?: number): ServerCommand {
  const hold: Record<string, string> = holdMs ? { PCHAT_HOLD_MS: String(holdMs) } : {};
  return {
    ...launcherCommand(machine.home, ['mcp', ...args], machine.platform),
    env: { ...machine.serverEnv, ...hold },
  };
}

interface EntryShape {
  holdMs?: number;
  entry(command: ServerCommand): object;
  /** Keys for the chat tools alone, such as their approval. */
  chatOnly?: object;
}

/** Our entries by name: the chat tools, and each other toolset that was asked for. */
export function serverEntries(
  machine: Machine,
  { holdMs, entry, chatOnly }: EntryShape,
): Record<string, object> {
  const others = machine.toolsets.map((name) => [
    `${SERVER_NAME}-${name}`,
    entry(serverCommand(machine, ['--toolset', name])),
  ]);
  return {
    [SERVER_NAME]: { ...entry(serverCommand(machine, [], holdMs)), ...chatOnly },
    ...Object.fromEntries(others),
  };
}

/** One simple command with no variables, since Cursor appends its payload and may use PowerShell. */
export function launcherLine(
  machine: Pick<Machine, 'home' | 'platform'>,
  words: string,
  { needsCallOperator = false } = {},
): string {
  const launcher = launcherPath(machine.home, machine.platform);
  if (machine.platform !== 'win32') return `${quoteForShell(launcher)} ${words}`;
  // Git Bash, PowerShell and cmd all take forward slashes, but Cursor reads the // of a share as a comment.
  const path = /^\w:/.test(launcher) ? launcher.replaceAll('\\', '/') : launcher;
  if (/^[\p{L}\p{N}_./:-]+$/u.test(path)) return `${path} ${words}`;
  return `${needsCallOperator ? '& ' : ''}"${path}" ${words}`;
}

export function hookCommand(
  machine: Pick<Machine, 'home' | 'platform'>,
  client: string,
  options?: { needsCallOperator: boolean },
): string {
  return launcherLine(machine, `hook ${client}`, options);
}

export function hookHandler(machine: Machine, { id }: Client, options?: { needsCallOperator: boolean }) {
  return { type: 'command', command: hookCommand(machine, id, options), timeout: HOOK_TIMEOUT_SECONDS };
}

/** A hook that starts no process. Its tool gets these fields of the payload, and for those in `parts` only that path. */
export function toolHookHandler(fields: string[], parts: Record<string, string> = {}) {
  const input = Object.fromEntries(fields.map((field) => [field, `\${${parts[field] ?? field}}`]));
  return { type: 'mcp_tool', server: SERVER_NAME, tool: HOOK_TOOL, input, timeout: HOOK_TIMEOUT_SECONDS };
}

/** What every client's tool hooks have. */
export const TOOL_HOOK_FIELDS = [
  'hook_event_name',
  'session_id',
  'transcript_path',
  'cwd',
  'permission_mode',
  'tool_name',
  'tool_input',
  'tool_use_id',
];
