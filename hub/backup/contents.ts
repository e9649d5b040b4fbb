// What a backup holds, in a file or in the mirror, and what it must not.

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import picomatch from 'picomatch';
import { glob } from 'tinyglobby';
import * as z from 'zod';
import { ApiError } from '../../core/errors.ts';
import { isRecord } from '../../core/json.ts';
import { VERSION } from '../../core/version.ts';
import { type DataCatalog, type FileData, folderName } from '../data.ts';
import { ifMissing } from '../store/disk.ts';
import { FORMAT, isCounter } from '../store/format.ts';
import type { HistoryEntry } from '../store/history.ts';
import type { Tables } from '../store/journal.ts';
import { RETIRED_LOG } from '../store/retired-records.ts';
import type { StoreView } from './store-view.ts';

/** Raised whenever an older release would misread a backup. The store's `format` covers the records in it. */
const LAYOUT = 1;
const BATCH_CHARS = 256 * 1024;

const manifest = z.object({
  layout: z.number(),
  format: z.number(),
  version: z.string(),
  createdAt: z.number(),
  home: z.string().min(1),
  historySeq: z.number().refine(isCounter),
  sessions: z.number().default(0),
});
export type Manifest = z.infer<typeof manifest>;

export type Chunk =
  | { kind: 'rows'; table: string; rows: [key: string, row: unknown][] }
  | { kind: 'entries'; log: string; entries: HistoryEntry[] }
  | { kind: 'file'; path: string; content: Buffer };

/** Gives each chunk of a backup to `take`, in order. It rejects unless the backup was whole. */
export type BackupSource = (
  catalog: DataCatalog,
  take: (chunk: Chunk, about: Manifest) => Promise<void>,
) => Promise<Manifest>;

export function manifestOf(home: string, { historySeq, tables }: StoreView): Manifest {
  const versions = { layout: LAYOUT, format: FORMAT, version: VERSION };
  return { ...versions, createdAt: Date.now(), home, historySeq, sessions: tokensIn(tables).length };
}

export function readManifest(name: string, given: unknown): Manifest {
  const { layout, format } = isRecord(given) ? given : { layout: 0, format: 0 };
  if (Number(layout) > LAYOUT || Number(format) > FORMAT)
    throw new ApiError(409, 'newer_format', {
      en: `${name} is from a newer release. Upgrade Persistent Chat. Nothing was changed.`,
      zh: `${name} 来自更新的版本，请先升级可持续对话。没有做任何改动。`,
    });
  return manifest.parse(given);
}

const ODD_STEP = process.platform === 'win32' ? /^\.|^$|[\0\\:]/ : /^\.|^$|\0/;

export function globsOf(files: FileData[]): string[] {
  return files.flatMap(({ backup }) => backup ?? []);
}

/** Tells whether a backup may hold a path, which is also what keeps a restore inside the home. */
export function backupMatcher({ files }: DataCatalog): (path: string) => boolean {
  const matches = picomatch(globsOf(files));
  return (path) => !path.split('/').some((step) => ODD_STEP.test(step)) && matches(path);
}

export async function listFiles(
  catalog: DataCatalog,
  home: string,
  globs = globsOf(catalog.files),
): Promise<string[]> {
  const options = { cwd: home, expandDirectories: false };
  // One by one, since only then does each search start in its own folder.
  const found: string[][] = [];
  for (const each of globs) found.push(await glob(each, options));
  return found.flat().filter(backupMatcher(catalog)).sort();
}

/** Undefined for a file that has gone. */
export function fileForBackup(catalog: DataCatalog, home: string, path: string): Promise<Buffer | undefined> {
  return catalog.placeOf(path)?.read?.(home) ?? readFile(join(home, path)).catch(ifMissing);
}

export function tablesForBackup(catalog: DataCatalog, { tables }: StoreView): Tables {
  return new Map([...tables].filter(([name]) => !catalog.table(name).local));
}

export function rowForBackup(catalog: DataCatalog, table: string, row: unknown): unknown {
  const { onBackup } = catalog.table(table);
  return onBackup && isRecord(row) ? onBackup(row) : row;
}

export function entryForBackup(catalog: DataCatalog, log: string, entry: HistoryEntry): HistoryEntry {
  return withRetiredRows(log, entry, (table, row) => rowForBackup(catalog, table, row));
}

/** A retired session's rows are in a log, and whatever is done to the rows of a table is done to them too. */
export function withRetiredRows(
  log: string,
  entry: HistoryEntry & { rows?: unknown },
  edit: (table: string, row: unknown) => unknown,
): HistoryEntry & { rows?: unknown } {
  if (!log.startsWith(RETIRED_LOG) || !isRecord(entry.rows)) return entry;
  const edited = Object.entries(entry.rows).map(([table, row]) => [table, row && edit(table, row)]);
  return { ...entry, rows: Object.fromEntries(edited) };
}

/** Of every session, retired or not. */
export function tokensIn(tables: Tables): string[] {
  return ['sessions', 'retired'].flatMap((name) => [...(tables.get(name)?.keys() ?? [])]);
}

/** Groups items, so that no step holds much in memory or runs for long. */
export async function* inBatches<Item>(
  items: Iterable<Item> | AsyncIterable<Item>,
  charsOf: (item: Item) => number,
): AsyncGenerator<Item[]> {
  let batch: Item[] = [];
  let chars = 0;
  for await (const item of items) {
    batch.push(item);
    chars += charsOf(item);
    if (chars < BATCH_CHARS) continue;
    yield batch;
    [batch, chars] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/** A row as the store has it now. */
export type RowNow = (table: string, key: string) => unknown;

/**
 * Whether a log or a folder that the view names may have gone before it was read: a session was deleted or
 * left retirement, or a row gave up its folder. The hub removes them only once that change is on disk.
 */
export function isOutdated({ folders }: DataCatalog, { tables }: StoreView, now: RowNow): boolean {
  const rowsOf = (table: string) => [...(tables.get(table) ?? [])];
  return (
    rowsOf('sessions').some(([token]) => !now('sessions', token) && !now('retired', token)) ||
    rowsOf('retired').some(([token, row]) => !isDeepStrictEqual(row, now('retired', token))) ||
    folders.some((folder) =>
      rowsOf(folder.table).some(([token, row]) => {
        const name = folderName(folder, row);
        return name && name !== folderName(folder, now(folder.table, token));
      }),
    )
  );
}
