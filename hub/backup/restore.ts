import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { readSettings } from '../../addons/brain/hub/settings.ts';
import { ApiError } from '../../core/errors.ts';
import { SAFETY_TABLES, safetySettingsIn, tighten } from '../../core/safety-settings.ts';
import { type BackupCounts, type Difference, explainWrite } from '../../core/wording/backup.ts';
import { homePaths } from '../../host/home.ts';
import { writeFileAtomically } from '../../host/write-file.ts';
import { rebuildSnapshots } from '../goals/data.ts';
import { isHomeLocked, lockHome, stopHubOf } from '../lock/lock.ts';
import { readSafetyFile } from '../recovery/safety-file.ts';
import type { Tables } from '../store/recover.ts';
import { type BackupSource, BRAIN_SETTINGS, LOCAL_TABLES, type Manifest, tokensIn } from './contents.ts';
import { compare } from './newer-data.ts';
import { relocator, restoredTables } from './restore-rows.ts';
import { keepOtherFiles, STATE_PLACES, type Staged, stage, writeTables } from './stage.ts';
import { StoreView } from './store-view.ts';
import { finishSwap, isSwapPending, swapIn } from './swap.ts';

const LOCK_ATTEMPTS = 5;

export interface Obstacles {
  hubIsRunning: boolean;
  newer: Difference[];
}

/** Resolves if the person lets the restore go on all the same, and rejects if not. */
export type Consent = (obstacles: Obstacles) => Promise<void>;

export interface Restored extends BackupCounts {
  about: Manifest;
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
export async function restore(home: string, source: BackupSource, consent: Consent): Promise<Restored> {
  const { locks, restoring } = homePaths(home);
  await mkdir(home, { recursive: true, mode: 0o700 });
  const lock = await lockHome(join(locks, 'restore'));
  if (!lock)
    throw new ApiError(409, 'restoring', {
      en: 'Another restore into this home is under way. Nothing was changed.',
      zh: '这个数据目录正在进行另一次恢复。没有做任何改动。',
    });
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
  const restored = restoredTables({ about, tables, home });
  const brokenSnapshots = await rebuildSnapshots(
    homePaths(staged.folder).snapshots,
    tables,
    relocator(about.home, home),
  );
  const stricter: string[] = [];
  const look = async () => {
    const current = await StoreView.read(data);
    stricter.push(
      ...(await keepStricterRows(home, current, restored)),
      ...(await keepStricterBrain(home, staged)),
    );
    return { current, ...(await compare({ home, current, staged, restored })) };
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
    await writeTables(staged, new Map([...restored, ...localTables(current)]));
    const keptAs = new Date().toISOString().replaceAll(':', '-');
    await swapIn(home, { places: [...STATE_PLACES, ...places], keptAs });
    return { kept: join(replaced, keptAs), places };
  });
  const counts = { sessions: tokensIn(tables).length, entries, files: staged.files.size };
  return {
    about,
    tables,
    ...counts,
    places,
    brokenSnapshots,
    stricter,
    kept: existsSync(kept) ? kept : undefined,
  };
}

function localTables({ tables }: StoreView): Tables {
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
  throw new ApiError(409, 'hub_running', {
    en: 'Something keeps starting the hub. Close your agent clients and try again. Nothing was changed.',
    zh: '有程序在不断启动 Hub。请关闭 Agent 客户端后重试。没有做任何改动。',
  });
}

// A backup may be from before the person tightened a safety setting, and restoring it must not undo that.

/** Changes `tables` wherever the home is stricter, and gives the names of those settings. */
export async function keepStricterRows(home: string, current: StoreView, tables: Tables): Promise<string[]> {
  const stored = SAFETY_TABLES.flatMap((table) =>
    [...(current.tables.get(table) ?? [])].flatMap(([key, row]) => safetySettingsIn([table, key], row)),
  );
  const tableOf = (name: string): Map<string, unknown> => {
    const rows = tables.get(name) ?? new Map<string, unknown>();
    tables.set(name, rows);
    return rows;
  };
  return tighten(tableOf, [...stored, ...((await readSafetyFile(home)) ?? [])]);
}

/** The same for the brain's settings, which are a file. */
export async function keepStricterBrain(home: string, { folder, files }: Staged): Promise<string[]> {
  if (!files.has(BRAIN_SETTINGS) || !existsSync(join(home, BRAIN_SETTINGS))) return [];
  const [ours, theirs] = await Promise.all(
    [home, folder].map((each) => readSettings(each).catch(() => undefined)),
  );
  if (!ours || !theirs) return [];
  const stricter = {
    skipApprovals: ours.skipApprovals && theirs.skipApprovals,
    allowedOrigins: theirs.allowedOrigins.filter((origin) => ours.allowedOrigins.includes(origin)),
    passEnv: theirs.passEnv.filter((name) => ours.passEnv.includes(name)),
    maxConcurrent: Math.min(ours.maxConcurrent, theirs.maxConcurrent),
  };
  await writeFileAtomically(
    join(folder, BRAIN_SETTINGS),
    `${JSON.stringify({ ...theirs, ...stricter }, null, 2)}\n`,
  );
  return Object.entries(stricter)
    .filter(([name, value]) => !isDeepStrictEqual(value, theirs[name as keyof typeof stricter]))
    .map(([name, value]) => `brain ${name}=${JSON.stringify(value)}`);
}
