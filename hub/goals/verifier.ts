import { isUtf8 } from 'node:buffer';
import { stripVTControlCharacters } from 'node:util';
import { messageOf } from '../../core/errors.ts';
import type { CommandRun } from '../../core/goals/goal.ts';
import { usefulEnd } from '../../core/goals/output.ts';
import { startProcessTree } from '../../host/process-tree.ts';
import { userPath } from '../../host/user-path.ts';
import { complaintOf } from './missing-program.ts';

const KEPT_BYTES = 256 * 1024;
/** A daemon that has left the tree may hold the pipes open for ever. */
const DRAIN_MS = 3000;

/** Ours, those of whatever started us, and anything that looks like a credential. */
const WITHHELD =
  /^(PCHAT_|ELECTRON_|npm_(package|lifecycle|command|config_local)|NODE_TEST_CONTEXT$|PATH$)|TOKEN|SECRET|PASSW|CREDENTIAL|(API|ACCESS|PRIVATE)_?KEY|_(KEY|PAT|PASS|PWD|AUTH)$/i;

export interface Place {
  workspace: string;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
}

export interface Ran {
  run: CommandRun;
  /** More of the output than the run keeps, for the floors to read. */
  tail: string;
}

export async function verifierEnv(env: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv> {
  const kept = Object.entries(env).filter(([name]) => !WITHHELD.test(name));
  // CI keeps test runners out of watch mode.
  return { ...Object.fromEntries(kept), PATH: await userPath(), CI: 'true', PYTHONUTF8: '1' };
}

/** Runs one command of the person's in a shell. Rejects only when `signal` aborts. */
export async function runCommand(
  command: string,
  timeoutMs: number,
  { workspace, env, signal }: Place,
): Promise<Ran> {
  signal.throwIfAborted();
  const startedAt = Date.now();
  const line = process.platform === 'win32' ? `chcp 65001 >NUL & ${command}` : command;
  const { child, end } = startProcessTree(line, [], { shell: true, cwd: workspace, env });
  const tail = new Tail();
  child.stdin.on('error', () => {}).end();
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk: Buffer) => tail.add(chunk));

  let timedOut = false;
  const limit = setTimeout(() => {
    timedOut = true;
    void end();
  }, timeoutMs);
  signal.addEventListener('abort', end);
  const drained = new Promise((resolve) => child.once('close', resolve));
  const exitCode = await new Promise<number | null>((resolve) => {
    child.once('exit', resolve).once('error', (error) => {
      tail.add(Buffer.from(messageOf(error)));
      resolve(127);
    });
  });
  const durationMs = Date.now() - startedAt;
  clearTimeout(limit);
  signal.removeEventListener('abort', end);
  await end();
  await Promise.race([drained, new Promise((resolve) => setTimeout(resolve, DRAIN_MS).unref())]);
  child.stdout.destroy();
  child.stderr.destroy();
  signal.throwIfAborted();

  const text = tail.text();
  const output = usefulEnd(text);
  const missing = child.pid === undefined || complaintOf({ exitCode, output });
  const outcome = timedOut ? 'timed-out' : exitCode === 0 ? 'passed' : missing ? 'missing' : 'failed';
  return { run: { command, outcome, exitCode, durationMs, output }, tail: text };
}

/** Line by line, since on Chinese Windows one run mixes programs that print UTF-8 and ones that print GBK. */
function decodeConsole(bytes: Buffer): string {
  const gbk = new TextDecoder('gb18030');
  return bytes.toString('latin1').replace(/[^\r\n]+/g, (raw) => {
    const line = Buffer.from(raw, 'latin1');
    return isUtf8(line) ? line.toString() : gbk.decode(line);
  });
}

/** The last bytes of a stream, however long it runs. */
class Tail {
  #chunks: Buffer[] = [];
  #bytes = 0;

  add(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#bytes += chunk.length;
    if (this.#bytes < 2 * KEPT_BYTES) return;
    this.#chunks = [Buffer.concat(this.#chunks).subarray(-KEPT_BYTES)];
    this.#bytes = KEPT_BYTES;
  }

  text(): string {
    const kept = Buffer.concat(this.#chunks).subarray(-KEPT_BYTES);
    // A cut may have fallen inside a character.
    const start = kept.length < KEPT_BYTES ? 0 : kept.findIndex((byte) => byte >> 6 !== 0b10);
    return stripVTControlCharacters(decodeConsole(kept.subarray(start)))
      .replace(/\r\n?/g, '\n')
      .replace(/[^\P{Cc}\n\t]/gu, '');
  }
}
