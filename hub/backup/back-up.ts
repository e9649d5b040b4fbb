import { existsSync } from 'node:fs';
import { realpath, rm, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative } from 'node:path';
import { ApiError, codeOf } from '../../core/errors.ts';
import { type BackupCounts, explainWrite, tooBusy } from '../../core/wording/backup.ts';
import { homePaths } from '../../host/home.ts';
import type { DataCatalog } from '../data.ts';
import { digestOf } from '../lib/digest.ts';
import { isLossDismissed } from '../recovery/damage-notices.ts';
import { listedFiles } from '../retention/files.ts';
import { fileOf } from '../store/history.ts';
import { type Entry, writeArchive } from './archive.ts';
import {
  entryForBackup,
  fileForBackup,
  inBatches,
  isOutdated,
  listFiles,
  manifestOf,
  rowForBackup,
  tablesForBackup,
} from './contents.ts';
import { holdsMore, keepPrevious, manifestOfPrevious } from './previous-backup.ts';
import { StoreView } from './store-view.ts';
import { isSwapPending } from './swap.ts';

const ATTEMPTS = 5;

export interface BackedUp extends BackupCounts {
  /** False if it lacks something, unless the person has dismissed the notice of that loss. */
  ok: boolean;
  file: string;
  bytes: number;
  /** Files that are missing, or could not be read. */
  skipped: string[];
  /** Files of which only a part is left in the home, and so in the backup. */
  damaged: string[];
  /** Where the backup that it replaced is now, if that holds something more. */
  kept?: string;
}

/** Writes the home as it is now to one file. It only reads the home, so a hub may run or not. */
export async function backUp(
  catalog: DataCatalog,
  home: string,
  file: string,
  signal?: AbortSignal,
): Promise<BackedUp> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await writeOnce(catalog, home, file, signal);
    } catch (error) {
      if (codeOf(error) !== 'too_busy' || attempt === ATTEMPTS) throw explainWrite(file, error);
    }
  }
}

async function viewOf(home: string): Promise<StoreView> {
  if (isSwapPending(home))
    throw new ApiError(409, 'restoring', {
      en: 'A restore has not finished. Start the hub, which finishes it. Nothing was changed.',
      zh: '上一次恢复还没完成。启动 Hub 即可完成它。没有做任何改动。',
    });
  if (!existsSync(homePaths(home).data))
    throw new ApiError(409, 'no_data', {
      en: `There is nothing to back up in ${home}. Nothing was changed.`,
      zh: `${home} 里没有可备份的数据。没有做任何改动。`,
    });
  const view = await StoreView.read(homePaths(home).data);
  if (view.isDamaged)
    throw new ApiError(409, 'home_damaged', {
      en: `Some data in ${home} is damaged. Restart the hub, which sets that aside. Nothing was changed.`,
      zh: `${home} 里有损坏的数据。请重启 Hub，它会把损坏的部分另行存放。没有做任何改动。`,
    });
  return view;
}

async function writeOnce(
  catalog: DataCatalog,
  home: string,
  file: string,
  signal: AbortSignal | undefined,
): Promise<BackedUp> {
  const view = await viewOf(home);
  const about = manifestOf(home, view);
  await refuseInside(home, file);
  const previous = await manifestOfPrevious(file, home);
  const counts: Omit<BackedUp, 'file' | 'bytes'> = {
    ok: true,
    sessions: about.sessions,
    entries: 0,
    files: 0,
    skipped: [],
    damaged: [],
  };

  async function* body(): AsyncGenerator<Entry> {
    for (const [table, rows] of tablesForBackup(catalog, view))
      yield* partsOf('tables', table, rows, ([key, row]) => [key, rowForBackup(catalog, table, row)]);
    for (const log of await view.logs()) {
      yield* partsOf('logs', log, view.entries(log), (entry) => {
        counts.entries += 1;
        return entryForBackup(catalog, log, entry);
      });
    }
    // After the view, since a file is written before the record that names it.
    const paths = await listFiles(catalog, home);
    for (const path of paths) {
      const content = await fileForBackup(catalog, home, path);
      if (content) {
        counts.files += 1;
        if (isAltered(path, content)) counts.damaged.push(path);
        yield { name: `files/${path}`, content };
      } else if (existsSync(join(home, path))) counts.skipped.push(path);
    }
    const now = await viewOf(home);
    if (isOutdated(catalog, view, (table, key) => now.tables.get(table)?.get(key))) throw tooBusy(home);
    counts.skipped.push(...missingAttachments([view, now], new Set(paths)));
    const short = await now.shortLogs();
    for (const log of new Set([...view.damagedLogs, ...short])) counts.damaged.push(`data/${fileOf(log)}`);
    // No hub has seen that a log is short, or it would have noted the new length.
    counts.ok =
      short.length === 0 &&
      [...counts.skipped, ...counts.damaged].every((path) => isLossDismissed(now.tables, path));
    // Last, so that whatever has gone from the home meanwhile counts as lacking.
    if (previous && (await holdsMore(catalog, file, home, view)))
      counts.kept = await keepPrevious(file, previous);
  }

  const before = await stat(file).catch(() => undefined);
  await writeArchive(file, about, body(), signal).catch(async (error: unknown) => {
    const isUntouched = before?.ino === (await stat(file).catch(() => undefined))?.ino;
    if (counts.kept && isUntouched) await rm(counts.kept);
    throw error;
  });
  return { file, bytes: (await stat(file)).size, ...counts };
}

/** An attachment is named by its content. */
function isAltered(path: string, content: Buffer): boolean {
  const digest = /^attachments\/[^/]+\/([0-9a-f]{24})\./.exec(path)?.[1];
  return digest !== undefined && digest !== digestOf(content);
}

/** Those that the store named both before and after the files were listed. */
function missingAttachments(views: StoreView[], present: Set<string>): string[] {
  const [before = [], after = []] = views.map(({ tables }) =>
    [...(tables.get('attachments') ?? [])].flatMap(([token, row]) =>
      listedFiles(row).map((file) => `attachments/${token}/${file}`),
    ),
  );
  return before.filter((path) => !present.has(path) && after.includes(path));
}

async function refuseInside(home: string, file: string): Promise<void> {
  const way = relative(await realpath(home), await withoutLinks(file));
  if (!/^\.\.([\\/]|$)/.test(way) && !isAbsolute(way))
    throw new ApiError(409, 'inside_home', {
      en: `${file} is inside the home, and would be lost with it. Put it elsewhere. Nothing was changed.`,
      zh: `${file} 在数据目录里面，会随它一起丢失。请放到别处。没有做任何改动。`,
    });
}

/** Also for a path whose end does not exist yet. */
function withoutLinks(path: string): Promise<string> {
  return realpath(path).catch(async () =>
    dirname(path) === path ? path : join(await withoutLinks(dirname(path)), basename(path)),
  );
}

async function* partsOf<Item>(
  folder: 'tables' | 'logs',
  name: string,
  items: Iterable<Item> | AsyncIterable<Item>,
  recordOf: (item: Item) => unknown,
): AsyncGenerator<Entry> {
  async function* lines(): AsyncGenerator<string> {
    for await (const item of items) yield `${JSON.stringify(recordOf(item))}\n`;
  }
  let part = 0;
  for await (const batch of inBatches(lines(), (line) => line.length)) {
    const number = String(++part).padStart(6, '0');
    yield { name: `${folder}/${encodeURIComponent(name)}/${number}.jsonl`, content: batch.join('') };
  }
}
