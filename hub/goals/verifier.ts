// Running a goal's commands, and reading its floors from what they print.

import { stripVTControlCharacters } from 'node:util';
import { ApiError, messageOf } from '../../core/errors.ts';
import type { CommandRun, GoalSpec } from '../../core/goals/goal.ts';
import { countTests, readNumber, type TestCount, usefulEnd } from '../../core/goals/output.ts';
import { secretsIn, withoutSecrets } from '../../core/text/without-secrets.ts';
import { startProcessTree } from '../../host/process-tree.ts';
import { userPath } from '../../host/user-path.ts';
import { withinTime } from '../lib/time-limit.ts';
import { complaintOf } from './missing-program.ts';

const KEPT_BYTES = 256 * 1024;
/** A daemon that has left the tree may hold the pipes open for ever. */
const DRAIN_MS = 3000;

/** Ours, those of whatever started us, and anything that looks like a credential. */
const WITHHELD =
  /^(PCHAT_|ELECTRON_|npm_(package|lifecycle|command|config_local)|NODE_TEST_CONTEXT$|PATH$)|TOKEN|SECRET|PASSW|CREDENTIAL|(API|ACCESS|PRIVATE)_?KEY|_(KEY|PAT|PASS|PWD|AUTH)$/i;

export interface CommandContext {
  workspace: string;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
}

export interface CommandResult {
  run: CommandRun;
  /** More of the output than the run keeps, for the floors to read. It is not masked, so never stored. */
  tail: string;
  silentFiles: string[];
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
  { workspace, env, signal }: CommandContext,
): Promise<CommandResult> {
  signal.throwIfAborted();
  const startedAt = Date.now();
  const line = process.platform === 'win32' ? `chcp 65001 >NUL & ${command}` : command;
  // Python would take a fix of the same length, made within the second, for the file that it has cached.
  const uncached = { ...env, PYTHONDONTWRITEBYTECODE: '1' };
  const { child, end } = startProcessTree(line, [], { shell: true, cwd: workspace, env: uncached });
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
  const output = usefulEnd(withoutSecrets(text, secretsIn(env)));
  const missing = child.pid === undefined || complaintOf({ exitCode, output });
  const outcome = timedOut ? 'timed-out' : exitCode === 0 ? 'passed' : missing ? 'missing' : 'failed';
  const { tests, silentFiles } = countTests(text, tail.earlier);
  return { run: { command, outcome, exitCode, durationMs, output, tests }, tail: text, silentFiles };
}

function printable(bytes: Buffer): string {
  return stripVTControlCharacters(bytes.toString())
    .replace(/\r\n?/g, '\n')
    .replace(/[^\P{Cc}\n\t]/gu, '');
}

/** The last bytes of a stream, however long it runs. */
class Tail {
  /** The tests in what has been dropped. */
  earlier: TestCount | undefined;
  #chunks: Buffer[] = [];
  #bytes = 0;

  add(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#bytes += chunk.length;
    if (this.#bytes >= 2 * KEPT_BYTES) this.#trim();
  }

  text(): string {
    return printable(this.#trim());
  }

  #trim(): Buffer {
    const all = Buffer.concat(this.#chunks);
    if (all.length <= KEPT_BYTES) return all;
    const end = all.subarray(-KEPT_BYTES);
    // After a line if one ends soon, and never inside a character.
    const start = end.subarray(0, 1000).indexOf('\n') + 1 || end.findIndex((byte) => byte >> 6 !== 0b10);
    const kept = end.subarray(start);
    this.earlier = countTests(printable(all.subarray(0, -kept.length)), this.earlier);
    this.#chunks = [kept];
    this.#bytes = kept.length;
    return kept;
  }
}

const PATTERN_LIMIT_MS = 2000;

export async function runAll(
  spec: GoalSpec,
  context: CommandContext,
  { stopAtFailure }: { stopAtFailure: boolean },
): Promise<CommandResult[]> {
  const all: CommandResult[] = [];
  for (const { command, timeoutMs = spec.timeoutMs } of spec.verify) {
    const result = await runCommand(command, timeoutMs, context);
    all.push(result);
    if (stopAtFailure && result.run.outcome !== 'passed') break;
  }
  return all;
}

/** Each floor's number, from its own command or else from what the verifiers printed. */
export async function measure(
  spec: GoalSpec,
  results: CommandResult[],
  context: CommandContext,
): Promise<{ values: (number | null)[]; missing: CommandResult[] }> {
  const values: (number | null)[] = [];
  const missing: CommandResult[] = [];
  for (const floor of spec.floors) {
    const own = floor.command ? await runCommand(floor.command, spec.timeoutMs, context) : undefined;
    if (own?.run.outcome === 'missing') missing.push(own);
    const output = (own ? [own] : results).map(({ tail }) => tail).join('\n');
    values.push(withinTime(PATTERN_LIMIT_MS, () => readNumber(floor, output)) ?? null);
  }
  return { values, missing };
}

/** Gives each floor that has no minimum the number that it has now. */
export async function withFloors(
  spec: GoalSpec,
  results: CommandResult[],
  context: CommandContext,
): Promise<GoalSpec> {
  if (spec.floors.every(({ min }) => min !== undefined)) return spec;
  const { values } = await measure(spec, results, context);
  const floors = spec.floors.map((floor, at) => {
    const min = floor.min ?? values[at];
    if (typeof min === 'number') return { ...floor, min };
    throw new ApiError(400, 'floor_not_found', {
      en: `The output has no number for "${floor.name}" (${floor.pattern}). Correct the pattern, give a minimum, or take it out of the floors.`,
      zh: `输出里找不到“${floor.name}”（${floor.pattern}）的数字。请修改正则、给出最小值，或去掉这个下限。`,
    });
  });
  return { ...spec, floors };
}
