// The count of tests may not fall.
import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { FallenFloor, TestBaseline } from '../../../core/goals/goal.ts';
import { GOAL_NOTES } from '../../../core/goals/notes.ts';
import type { Language } from '../../../core/language.ts';
import { pathWithin } from '../globs.ts';
import type { Ran } from '../verifier.ts';
import { folderTree } from './tree.ts';

/** Of the files that passed with no test reported, those that have tests. The process ended before them. */
async function silentIn({ silentFiles }: Ran, workspace: string): Promise<string[]> {
  const [root, found]: [string, string[]] = [await realpath(workspace), []];
  for (const file of silentFiles) {
    const path = pathWithin(root, resolve(root, file));
    const text = (path && (await folderTree(root).read(path))) || '';
    if (path && text.includes('node:test') && /^(test|it|describe|suite)\(/m.test(text)) found.push(path);
  }
  return found;
}

export async function baselineOf(ran: Ran, workspace: string): Promise<TestBaseline> {
  const { command, tests, outcome } = ran.run;
  return {
    command,
    tests: outcome === 'timed-out' ? undefined : tests,
    silentFiles: await silentIn(ran, workspace),
  };
}

/** What commands that passed have left out, against what they ran before. */
export async function missingTests(
  baselines: TestBaseline[],
  all: Ran[],
  workspace: string,
  language: Language,
): Promise<{ fallen: FallenFloor[]; notRun: string[] }> {
  const [fallen, notRun]: [FallenFloor[], string[]] = [[], []];
  for (const ran of all) {
    const { command, tests } = ran.run;
    const baseline = baselines.find((each) => each.command === command);
    if (!baseline) continue;
    // With no earlier count to go by, a pass must at least have run a test.
    const min = baseline.tests ?? 1;
    if (tests === undefined ? baseline.tests !== undefined : tests < min)
      fallen.push({ name: GOAL_NOTES[language].testCount(command), min, value: tests ?? null });
    notRun.push(...(await silentIn(ran, workspace)).filter((path) => !baseline.silentFiles.includes(path)));
  }
  return { fallen, notRun };
}
