import { setTimeout as sleep } from 'node:timers/promises';
import type { ParsedInputOf } from '../../../core/api/route.ts';
import { ApiError, wordsOf } from '../../../core/errors.ts';
import { withinTime } from '../../../hub/lib/time-limit.ts';
import type { readTerminal, TerminalOutput } from '../core/api.ts';
import type { Terminal } from './terminal.ts';
import type { Wording } from './wording.ts';

type ReadRequest = ParsedInputOf<typeof readTerminal>;
type Excerpt = { text: string; cut: boolean };

export interface Caller {
  words: Wording;
  /** Aborts when the caller has gone. */
  signal: AbortSignal;
}

const SEARCH_EVERY_MS = 25;
/** Each search goes back this far into what the last one saw, for a match that spans both. */
const SEARCH_OVERLAP_BYTES = 64 * 1024;
const SEARCH_LIMIT_MS = 2000;

export async function read(
  terminal: Terminal,
  request: ReadRequest,
  caller: Caller,
): Promise<TerminalOutput> {
  const deadline = performance.now() + request.timeoutMs;
  const { wait, untilDone, maxChars } = request;
  const isShown = wait === undefined ? undefined : searcher(terminal, wait, request.new);
  let matched = false;
  const isOver = async (): Promise<boolean> => {
    const done = untilDone && (await isDone(terminal));
    matched = (await isShown?.()) ?? false;
    if (!matched && !done) await sleep(SEARCH_EVERY_MS);
    return matched || done;
  };
  const came = !(isShown || untilDone) || (await terminal.until(isOver, deadline, caller.signal));

  const running = !(await isDone(terminal));
  const { readTo, hasEnded, exitCode } = terminal;
  const { end } = terminal.transcript;
  if (!caller.signal.aborted) terminal.readTo = end;
  const excerpt =
    request.new || hasEnded
      ? await terminal.text(readTo, end, maxChars)
      : await lastLines(terminal, request.lines);
  const problem = hasEnded ? caller.words.shellEnded : caller.words.waitTimedOut(request.timeoutMs / 1000);
  return {
    ...clipped(excerpt, maxChars),
    running,
    exitCode: running ? undefined : exitCode,
    matched: isShown && matched,
    warning: came && !hasEnded ? undefined : problem,
  };
}

/** Keeps the end, which is where a log says how things stand. */
export function clipped(
  { text, cut }: Excerpt,
  maxChars: number,
): Pick<TerminalOutput, 'output' | 'truncated'> {
  if (maxChars > 0 && text.length > maxChars) {
    return { output: text.slice(-maxChars).replace(/^[\udc00-\udfff]/, ''), truncated: true };
  }
  return cut ? { output: text, truncated: true } : { output: text };
}

/** After a nested command the outer terminal is still busy, with the shell that ran it. */
async function isDone(terminal: Terminal): Promise<boolean> {
  return terminal.nestedIsDone || !(await terminal.isBusy());
}

async function lastLines(terminal: Terminal, count: number): Promise<Excerpt> {
  const lines = (await terminal.device.capture()).trimEnd().split('\n');
  return { text: lines.slice(-count).join('\n'), cut: false };
}

/** Searches the answer to the last `exec` or `send`, or what is unread, but not the echo of what was sent. */
function searcher(terminal: Terminal, source: string, onlyNew: boolean): () => Promise<boolean> {
  const matches = compile(source);
  let searchedTo = -1;
  return async () => {
    const { end } = terminal.transcript;
    if (terminal.command && terminal.command.from === undefined) return false; // So far there is only its echo.
    if (end === searchedTo) return false;
    const { at, echo } = terminal.asked;
    const from = Math.max(onlyNew ? terminal.readTo : at, searchedTo - SEARCH_OVERLAP_BYTES);
    searchedTo = end;
    const { text } = await terminal.text(from, end, 0);
    return matches(echo && from <= at ? withoutEcho(text, echo) : text);
  };
}

function withoutEcho(text: string, echo: string[]): string {
  const sent = echo.map((line) => line.trim()).filter(Boolean);
  // An echo comes a few characters at a time.
  if (sent[0]?.startsWith(text.trim())) return '';
  const kept = text.split('\n').filter((line) => {
    // After a prompt, or by itself. A program that echoes nothing must not lose a line of its own.
    const isEcho = sent.length > 0 && ` ${line.trim()}`.endsWith(` ${sent[0]}`);
    if (isEcho) sent.shift();
    return !isEcho;
  });
  return kept.join('\n');
}

function compile(source: string): (text: string) => boolean {
  let pattern: RegExp;
  try {
    pattern = new RegExp(source, 'm');
  } catch (error) {
    throw new ApiError(400, 'bad_pattern', wordsOf(error, '这不是有效的正则表达式'));
  }
  return (text) => {
    const matched = withinTime(SEARCH_LIMIT_MS, () => pattern.test(text));
    if (matched !== undefined) return matched;
    throw new ApiError(400, 'bad_pattern', {
      en: 'That pattern takes too long to match. Use a simpler one.',
      zh: '这个正则匹配太慢，请换一个简单些的。',
    });
  };
}
