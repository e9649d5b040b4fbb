import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { backupError, type Difference, type Tally } from '../../core/wording/backup.ts';
import { homePaths } from '../../host/home.ts';
import { isHomeLocked, lockHome } from '../lifecycle/lock.ts';
import { stopHubOf } from '../lifecycle/stop-running.ts';
import { calmTables, relocator } from './calm.ts';
import { type About, LOCAL_TABLES, type Source, tokensIn } from './contents.ts';
import { Cut, type Tables } from './cut.ts';
import { keepStricterBrain, keepStricterRows } from './keep-safe.ts';
import { compare } from './newer.ts';
import { rebuildSnapshots } from './snapshots.ts';
import { keepOtherFiles, STATE_PLACES, type Staged, stage, writeTables } from './stage.ts';
import { finishSwap, isSwapPending, swapIn } from './swap.ts';
import { explainWrite } from './write-errors.ts';

const LOCK_ATTEMPTS = 5;

export interface Obstacles {
  hubIsRunning: boolean;
  newer: Difference[];
}

/** Resolves if the person lets the restore go on all the same, and rejects if not. */
export type Consent = (obstacles: Obstacles) => Promise<void>;

export interface Restored extends Tally {
  about: About;
  /** As they were in the backup. */
  tables: Tables;
  /** Those of the person's own files that were replaced. */
  places: string[];
  brokenSnapshots: number;
  /** The safety settings that stay as the home had them. */
  stricter: string[];
  /** Where the data that was replaced is now. */
  kept?: string;
}

/** Replaces the home's data with a backup's: all of it, or after a refusal or a crash, none. */
export async function restore(home: string, source: Source, consent: Consent): Promise<Restored> {
  const { locks, restoring } = homePaths(home);
  await mkdir(home, { recursive: true, mode: 0o700 });
  const lock = await lockHome(join(locks, 'restore'));
  if (!lock) throw backupError('restoring', (words) => words.otherRestore);
  try {
    if (isSwapPending(home)) await withoutHub(home, () => finishSwap(home));
    return await replaceWith(home, await stage(home, source), consent);
  } catch (error) {
    throw isSwapPending(home) ? error : explainWrite(home, error);
  } finally {
    if (!isSwapPending(home)) await rm(restoring, { recursive: true, force: true });
    lock.release();
  }
}

async function replaceWith(home: string, staged: Staged, consent: Consent): Promise<Restored> {
  const { about, tables, entries } = staged;
  const { data, locks, replaced } = homePaths(home);
  const calmed = calmTables({ about, tables, home });
  const brokenSnapshots = await rebuildSnapshots(
    homePaths(staged.folder).snapshots,
    tables,
    relocator(about.home, home),
  );
  const stricter: string[] = [];
  const look = async () => {
    const current = await Cut.read(data);
    stricter.push(
      ...(await keepStricterRows(home, current, calmed)),
      ...(await keepStricterBrain(home, staged)),
    );
    return { current, ...(await compare({ home, current, staged, calmed })) };
  };

  const hubIsRunning = await isHomeLocked(locks);
  const seen = hubIsRunning ? (await look()).newer : [];
  if (hubIsRunning) await consent({ hubIsRunning, newer: seen });
  const agreed = new Set(seen.map((each) => JSON.stringify(each)));
  const { kept, places } = await withoutHub(home, async () => {
    // Looked at under the lock, since a hub may have taken a message until a moment ago.
    const { current, newer, places } = await look();
    if (newer.some((each) => !agreed.has(JSON.stringify(each))))
      await consent({ hubIsRunning: false, newer });
    for (const place of places) await keepOtherFiles(staged, home, place);
    await writeTables(staged, new Map([...calmed, ...localTables(current)]));
    const keptAs = new Date().toISOString().replaceAll(':', '-');
    await swapIn(home, { places: [...STATE_PLACES, ...places], keptAs });
    return { kept: join(replaced, keptAs), places };
  });
  const tally = { sessions: tokensIn(tables).length, entries, files: staged.files.size };
  return {
    about,
    tables,
    ...tally,
    places,
    brokenSnapshots,
    stricter,
    kept: existsSync(kept) ? kept : undefined,
  };
}

function localTables({ tables }: Cut): Tables {
  const kept: Tables = new Map(LOCAL_TABLES.map((name) => [name, new Map(tables.get(name))]));
  // The mirror's copy may be newer than the backup, so the restored home starts one of its own.
  kept.get('mirror')?.delete('copy');
  return kept;
}

/** With the hub's own lock, so that none starts meanwhile. One that an MCP server has just started is stopped. */
async function withoutHub<Result>(home: string, work: () => Promise<Result>): Promise<Result> {
  for (let attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
    const lock = await lockHome(homePaths(home).locks);
    if (lock) return work().finally(lock.release);
    await stopHubOf(home);
  }
  throw backupError('hub_running', (words) => words.hubKeepsStarting);
}
