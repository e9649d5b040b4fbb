// The last step of a restore, which can be repeated from wherever it was killed.
import { existsSync, lstatSync } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { homePaths } from '../../host/home.ts';
import { moveFile, syncFolder, writeFileAtomically } from '../../host/write-file.ts';

interface Swap {
  /** Paths in the home. Each has its replacement under the same path in the staging folder. */
  places: string[];
  /** The folder of `replaced/` that takes what is there now. */
  keptAs: string;
}

const planFile = (home: string): string => join(homePaths(home).restoring, 'swap.json');

export function isSwapPending(home: string): boolean {
  return existsSync(planFile(home));
}

/** Before the plan is on disk the home is untouched. After that, whoever next has its lock finishes the swap. */
export async function swapIn(home: string, swap: Swap): Promise<void> {
  await writeFileAtomically(planFile(home), JSON.stringify(swap));
  await finishSwap(home);
}

/** The caller must hold the home's lock. */
export async function finishSwap(home: string): Promise<void> {
  if (!isSwapPending(home)) return;
  const { restoring, replaced } = homePaths(home);
  const { places, keptAs }: Swap = JSON.parse(await readFile(planFile(home), 'utf8'));
  for (const place of places.filter((each) => existsSync(join(restoring, each)))) {
    const current = join(home, place);
    if (lstatSync(current, { throwIfNoEntry: false })) await move(current, join(replaced, keptAs, place));
    await move(join(restoring, place), current);
  }
  await rm(restoring, { recursive: true, force: true });
}

async function move(from: string, to: string): Promise<void> {
  await mkdir(dirname(to), { recursive: true, mode: 0o700 });
  await moveFile(from, to);
  await syncFolder(dirname(to));
}
