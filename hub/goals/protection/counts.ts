// The count of tests may not fall.
import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { FallenFloor, Goal, GoalSpec, Protection, TestBaseline } from '../../../core/goals/goal.ts';
import { GOAL_NOTES } from '../../../core/goals/notes.ts';
import type { Language } from '../../../core/language.ts';
import { pathWithin } from '../globs.ts';
import type { CommandResult } from '../verifier.ts';
import { folderTree } from './tree.ts';

/** Of the files that passed with no test reported, those that have tests. The process ended before them. */
async function silentIn({ silentFiles }: CommandResult, workspace: string): Promise<string[]> {
  const [root, found]: [string, string[]] = [await realpath(workspace), []];
  for (const file of silentFiles) {
    const path = pathWithin(root, resolve(root, file));
    const text = (path && (await folderTree(root).read(path))) || '';
    if (path && text.includes('node:test') && /^(test|it|describe|suite)\(/m.test(text)) found.push(path);
  }
  return found;
}

export async function baselineOf(result: CommandResult, workspace: string): Promise<TestBaseline> {
  const { command, tests, outcome } = result.run;
  const silentFiles = await silentIn(result, workspace);
  return { command, tests: outcome === 'timed-out' ? undefined : tests, silentFiles };
}

/** What a changed goal keeps of the counts. One that has fallen passes to the command that takes its place. */
export function countsKept(
  earlier: Goal | undefined,
  spec: GoalSpec,
  testCommands: string[],
): TestBaseline[] {
  const verify = spec.verify.map(({ command }) => command);
  const counts = earlier?.protection?.counts ?? [];
  const hasFallen = earlier?.attempts.at(-1)?.outcome === 'floor';
  const dropped = hasFallen ? counts.filter(({ command }) => !verify.includes(command)) : [];
  return [...new Set(verify)].flatMap((command) => {
    const same = counts.find((each) => each.command === command);
    return same ?? (testCommands.includes(command) ? { ...dropped.shift(), command } : []);
  });
}

export function isUncounted({ counts }: Protection, command: string): boolean {
  return counts.some((each) => each.command === command && !each.silentFiles);
}

/** Fills in the counts that are missing, from these runs. */
export async function withCounts(
  protection: Protection,
  all: CommandResult[],
  workspace: string,
): Promise<Protection> {
  const counts = protection.counts.map(async (count): Promise<TestBaseline> => {
    const result = all.find(({ run }) => run.command === count.command);
    return result && !count.silentFiles ? baselineOf(result, workspace) : count;
  });
  return { ...protection, counts: await Promise.all(counts) };
}

/** What commands that passed have left out, against what they ran before. */
export async function missingTests(
  baselines: TestBaseline[],
  all: CommandResult[],
  workspace: string,
  language: Language,
): Promise<{ fallen: FallenFloor[]; notRun: string[] }> {
  const [fallen, notRun]: [FallenFloor[], string[]] = [[], []];
  for (const result of all) {
    const { command, tests } = result.run;
    const baseline = baselines.find((each) => each.command === command);
    if (!baseline) continue;
    // With no earlier count to go by, a pass must at least have run a test.
    const min = baseline.tests ?? 1;
    if (tests === undefined ? baseline.tests !== undefined : tests < min)
      fallen.push({ name: GOAL_NOTES[language].testCount(command), min, value: tests ?? null });
    const silent = await silentIn(result, workspace);
    notRun.push(...silent.filter((path) => !baseline.silentFiles?.includes(path)));
  }
  return { fallen, notRun };
}
