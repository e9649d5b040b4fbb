import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { callHub, hub } from '../../../cli/hub.ts';
import { textOrStdin } from '../../../cli/options.ts';
import { readConfigValue } from '../../../host/config-value.ts';
import { writeNamedFile } from '../../../host/write-file.ts';
import * as routes from '../core/api.ts';
import { attachHere, follow } from './attach.ts';
import { openWindow } from './window.ts';

/** Resolves to the fields of the answer, or to nothing when the terminal itself has been shown. */
export type Action<Options> = (options: Options) => Promise<object | undefined>;

type Named<Options = object> = Action<{ name: string } & Options>;
type Waiting = { timeout: number; maxChars: number; output?: string };

/** Scripts give a huge number to mean no limit. */
const toMs = (seconds: number): number => Math.min(seconds * 1000, routes.TERMINAL_LIMITS.timeoutMs);

type CreateOptions = { shell?: string; cwd?: string; background?: boolean; token?: string };
type ReadOptions = Waiting & { lines: number; new?: boolean; wait?: string; untilDone?: boolean };
type SendOptions = { text?: string; config?: string; key?: string; press?: string[]; enter: boolean };

export const create: Named<CreateOptions> = async (options) => {
  const { name, token, cwd, shell } = options;
  // This machine's paths mean nothing to a hub on another.
  const place = hub.env.PCHAT_URL
    ? { cwd, shell }
    : {
        cwd: resolve(cwd ?? '.'),
        path: process.env.PATH,
        shell: shell?.includes('/') ? resolve(shell) : shell,
      };
  const { terminal, note } = await callHub(routes.createTerminal, { name, token, ...place });
  const shown = !options.background && (await openWindow(name, hub.env));
  const message = shown ? 'Opened, in a new window.' : `Opened. To see it: pchat term attach --name ${name}`;
  return { session: name, message, backend: terminal.backend, note };
};

export const attach: Named = async ({ name }) => {
  if (process.stdin.isTTY && process.stdout.isTTY) return void (await attachHere(name));
  // Asked first, so that a wrong name fails here and not in a window that closes at once.
  const stream = await hub.open(routes.watchTerminal, { name });
  if (!(await openWindow(name, hub.env))) return void (await follow(stream));
  stream.destroy();
  return { session: name, message: 'Attached, in a new window.' };
};

export const exec: Named<Waiting & { cmd: string; nested?: boolean }> = async (options) => {
  const { name, nested, maxChars, timeout } = options;
  const cmd = await textOrStdin(options.cmd);
  const input = { name, cmd, nested, maxChars, timeoutMs: toMs(timeout) };
  return deliver(options, () => callHub(routes.execInTerminal, input));
};

export const read: Named<ReadOptions> = (options) =>
  deliver(options, () => callHub(routes.readTerminal, { ...options, timeoutMs: toMs(options.timeout) }));

export const send: Named<SendOptions> = async (options) => {
  const { name, config, key, press: keys } = options;
  if (key && !config)
    throw new Error('--key names a value in the --config file. To press a key, use --press.');
  const text = config ? await readConfigValue(config, key) : options.text;
  const enter = options.enter ? undefined : false;
  await callHub(routes.sendToTerminal, { name, text, keys, enter, secret: Boolean(config) });
  return { session: name, message: 'Sent.' };
};

/** The names that scripts written for persistent-terminal compare with. */
const LISTED_BACKENDS = { tmux: 'TmuxBackend', pty: 'SubprocessBackend' };

export const list: Action<object> = async () => {
  const [{ terminals }, { backend, note }] = await Promise.all([
    callHub(routes.listTerminals, {}),
    callHub(routes.terminalBackend, {}),
  ]);
  const sessions = terminals.map((terminal) => ({ ...terminal, created_at: terminal.created, alive: true }));
  return { sessions, backend: LISTED_BACKENDS[backend], note };
};

export const close: Named = async ({ name }) => {
  await callHub(routes.closeTerminal, { name });
  return { session: name, message: 'Closed.' };
};

export const closeAll: Action<{ token?: string }> = async ({ token }) => {
  const { closed } = await callHub(routes.closeTerminals, { token });
  return { message: `Closed ${closed.length}.`, closed };
};

async function deliver(
  { name, output: file }: { name: string; output?: string },
  ask: () => Promise<routes.TerminalOutput>,
): Promise<object> {
  // Tried beforehand, since the output would be lost if the file failed afterwards.
  if (file !== undefined) {
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, '', { flag: 'a' });
  }
  const { output, exitCode, running, matched, truncated, warning } = await ask();
  const state = { exitCode, running, matched, truncated, warning };
  if (file === undefined) return { session: name, output, ...state };
  await writeNamedFile(file, output && `${output}\n`);
  return { session: name, output_file: file, lines_count: output ? output.split('\n').length : 0, ...state };
}
