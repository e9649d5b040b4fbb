import { existsSync } from 'node:fs';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ApiError } from '../../core/errors.ts';
import { safetySettingsIn, tighten } from '../../core/safety-settings.ts';
import { type BackupCounts, type Difference, explainWrite } from '../../core/wording/backup.ts';
import { homePaths } from '../../host/home.ts';
import { type DataCatalog, foldersInUse, type RestoredData, type Restoring } from '../data.ts';
import { isHomeLocked, lockHome, stopHubOf } from '../lock/lock.ts';
import { readSafetyFile } from '../recovery/safety-file.ts';
import { rowsIn } from '../store/table.ts';
import { type BackupSource, type Manifest, tokensIn } from './contents.ts';
import { type Comparison, compare } from './newer-data.ts';
import { restoredTables, restoringTo } from './restore-rows.ts';
import { keepOtherFiles, type Staged, stage, statePlaces, writeTables } from './stage.ts';
import { StoreView } from './store-view.ts';
import { finishSwap, isSwapPending, swapIn } from './swap.ts';

const LOCK_ATTEMPTS = 5;

export interface Obstacles {
  hubIsRunning: boolean;
  newer: Difference[];
}

/** Resolves if the person lets the restore go on all the same, and rejects if not. */
export type Consent = (obstacles: Obstacles) => Promise<void>;

export interface Restored extends BackupCounts, RestoredData {
  about: Manifest;
  /** The safety settings that stay as the home had them. */
  stricter: string[];
  /** Where the data that was replaced is now. */
  kept?: string;
}

/** Replaces the home's data with a backup's: all of it, or after a refusal or a crash, none. */
export async function restore(
  catalog: DataCatalog,
  home: string,
  source: BackupSource,
  consent: Consent,
): Promise<Restored> {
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
    return await replaceWith(home, await stage(catalog, home, source), consent);
  } catch (error) {
    throw isSwapPending(home) ? error : explainWrite(home, error);
  } finally {
    if (!isSwapPending(home)) await rm(restoring, { recursive: true, force: true });
    lock.release();
  }
}

async function replaceWith(home: string, staged: Staged, consent: Consent): Promise<Restored> {
  const { catalog, about, tables, entries } = staged;
  const { data, locks, replaced } = homePaths(home);
  const restoring = restoringTo(catalog, home, about, tables);
  const restored = restoredTables(tables, restoring);
  const brokenFolders = await rebuildFolders(staged, restoring);
  const stricter: string[] = [];
  const look = async () => {
    const current = await StoreView.read(data);
    const comparison = { home, current, staged, restored };
    stricter.push(...(await keepStricter(comparison)));
    return { current, ...(await compare(comparison)) };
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
    const local = new Map([...current.tables].filter(([name]) => catalog.table(name).local));
    await writeTables(staged, new Map([...restored, ...restoredTables(local, restoring)]));
    const keptAs = new Date().toISOString().replaceAll(':', '-');
    await swapIn(home, { places: [...statePlaces(catalog), ...places], keptAs });
    return { kept: join(replaced, keptAs), places };
  });
  const counts = { sessions: tokensIn(tables).length, entries, files: staged.files.size };
  const keptAt = existsSync(kept) ? kept : undefined;
  return { ...counts, about, tables, places, brokenFolders, stricter, kept: keptAt };
}

/** Gives the number that failed. A backup may also have caught half a folder that no row has yet. */
async function rebuildFolders({ catalog, folder, tables }: Staged, restoring: Restoring): Promise<number> {
  let failed = 0;
  for (const each of catalog.folders) {
    const needed = foldersInUse(each, tables.get(each.table)?.values(), tables.get('retired')?.values());
    for (const name of await readdir(join(folder, each.parent)))
      if (needed.has(name))
        await each.rebuild?.(join(folder, each.parent, name), restoring).catch(() => failed++);
  }
  return failed;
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

/**
 * A backup may be from before the person tightened a safety setting, and restoring it must not undo that. Changes
 * `restored` and the staged files wherever the home is stricter, and gives the names of those settings.
 */
async function keepStricter({ home, staged, current, restored }: Comparison): Promise<string[]> {
  const { safety, files } = staged.catalog;
  const stored = [...current.tables].flatMap(([table, rows]) =>
    [...rows].flatMap(([key, row]) => safetySettingsIn(safety, [table, key], row)),
  );
  const tableOf = (name: string) => rowsIn(restored, name);
  const names = tighten(safety, tableOf, [...stored, ...((await readSafetyFile(home)) ?? [])]);
  for (const file of files) names.push(...((await file.keepStricter?.(home, staged.folder)) ?? []));
  return names;
}
