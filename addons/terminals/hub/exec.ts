import { randomBytes } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { ParsedInputOf } from '../../../core/api/route.ts';
import { ApiError } from '../../../core/errors.ts';
import { type execInTerminal, TERMINAL_LIMITS, type TerminalOutput } from '../core/api.ts';
import { checkSize } from './input.ts';
import { type Caller, clipped } from './read.ts';
import { typedCommand } from './shells.ts';
import type { Command, Terminal } from './terminal.ts';
import { terminalClosed } from './wording.ts';

type ExecRequest = ParsedInputOf<typeof execInTerminal>;

/** A terminal that was just sent Ctrl+C or a short line is about to be free. */
const SETTLE_MS = 2000;
const TYPING_MS = 10_000;
/** Typed text grows up to four times when it is spelled out. */
const NESTED_BYTES = TERMINAL_LIMITS.inputBytes / 4;

/** Runs one command and answers with its output. Calls on one terminal take turns. */
export async function exec(
  terminal: Terminal,
  request: ExecRequest,
  caller: Caller,
): Promise<TerminalOutput> {
  checkSize('command', request.cmd, request.nested ? NESTED_BYTES : TERMINAL_LIMITS.commandBytes);
  const deadline = performance.now() + request.timeoutMs;
  const release = await terminal.mutex.acquire(deadline);
  if (!release) throw terminalBusy(terminal.spec.name);
  try {
    await ensureFree(terminal, request.nested, caller);
    const command = await start(terminal, request);
    await terminal.until(() => terminal.command !== command, deadline, caller.signal);
    return await answer(terminal, command, request, caller);
  } finally {
    release();
  }
}

function terminalBusy(name: string): ApiError {
  return new ApiError(409, 'terminal_busy', {
    en: `Terminal "${name}" is busy, so nothing was typed. Wait for it, send it input or Ctrl+C, or use another terminal. If a shell is waiting inside it, as after ssh, use exec with "nested".`,
    zh: `终端「${name}」正忙，未输入任何内容。请等待、发送输入或 Ctrl+C，或换一个终端。如果里面是等待命令的 shell（如 ssh 之后），请在 exec 时加上 "nested"。`,
  });
}

async function ensureFree(terminal: Terminal, nested: boolean, { signal }: Caller): Promise<void> {
  const { name, shell, dialect } = terminal.spec;
  if (!nested && !dialect)
    throw new ApiError(409, 'exec_unsupported', {
      en: `exec works with bash, zsh, sh and cmd, not with ${shell}. Use send and read.`,
      zh: `exec 支持 bash、zsh、sh 和 cmd，不支持 ${shell}。请改用 send 和 read。`,
    });
  const isFree = async (): Promise<boolean> =>
    nested ? !terminal.command?.nested : !(await terminal.isBusy());
  const free = await terminal.until(isFree, performance.now() + SETTLE_MS, signal);
  if (terminal.hasEnded) throw terminalClosed();
  // A caller that gave up while it waited no longer wants its command run.
  if (!free || signal.aborted) throw terminalBusy(name);
  if (performance.now() - terminal.typedAt < TYPING_MS)
    throw new ApiError(409, 'terminal_busy', {
      en: `Someone is typing in terminal "${name}", so nothing was typed. Try again shortly.`,
      zh: `有人正在终端「${name}」中打字，未输入任何内容。请稍后再试。`,
    });
}

async function start(terminal: Terminal, { cmd, nested }: ExecRequest): Promise<Command> {
  const { dialect, folder } = terminal.spec;
  const command: Command = { id: randomBytes(8).toString('hex'), nested };
  let keys = '';
  if (nested || !dialect) keys = typedCommand(command.id, cmd);
  else {
    await writeFile(join(folder, dialect.scriptName), dialect.script(command.id, cmd), { mode: 0o600 });
    keys = dialect.trigger;
  }
  terminal.command = command;
  terminal.asked = { at: terminal.transcript.end };
  await terminal.write(keys).catch((error: unknown) => {
    // A command such as `exit` can end the shell before tmux has confirmed the keys.
    if (command.from === undefined) throw error;
  });
  return command;
}

async function answer(
  terminal: Terminal,
  command: Command,
  request: ExecRequest,
  { words }: Caller,
): Promise<TerminalOutput> {
  const { dialect, folder } = terminal.spec;
  const finished = terminal.command !== command;
  const { from, to = terminal.transcript.end, exitCode } = command;
  terminal.readTo = terminal.transcript.end;
  const output = clipped(await terminal.text(from ?? to, to, request.maxChars), request.maxChars);
  if (finished && dialect && !command.nested) await rm(join(folder, dialect.scriptName), { force: true });
  if (terminal.hasEnded) return { ...output, running: false, exitCode, warning: words.shellEnded };
  if (finished) return { ...output, running: false, exitCode };
  return { ...output, running: true, warning: words.stillRunning(request.timeoutMs / 1000) };
}
