// What a backup holds, in a file or in the mirror, and what it must not.

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import picomatch from 'picomatch';
import { glob } from 'tinyglobby';
import * as z from 'zod';
import { readSettings } from '../../addons/brain/hub/settings.ts';
import { ApiError } from '../../core/errors.ts';
import { isRecord } from '../../core/json.ts';
import { VERSION } from '../../core/version.ts';
import { snapshotOf } from '../sessions/retired.ts';
import { FORMAT, isCounter } from '../store/format.ts';
import type { HistoryEntry } from '../store/history.ts';
import type { Tables } from '../store/recover.ts';
import { ifMissing, type StoreView } from './store-view.ts';

/** Raised whenever an older release would misread a backup. The store's `format` covers the records in it. */
const LAYOUT = 1;
const BATCH_CHARS = 256 * 1024;

export const BRAIN_SETTINGS = 'brain/settings.json';

/** By the place in the home that they make up. No hidden file matches. */
export const CARRIED_FILES = {
  attachments: 'attachments/!(received)/*',
  // Names and hashes. Its objects are copies of the workspace's files, a `.env` perhaps among them.
  snapshots: 'snapshots/*/{index,facts.json,info/exclude}',
  playbooks: 'playbooks/**/*.[mM][dD]?([cC])',
  modes: 'modes/**/*.[mM][dD]?([cC])',
  [BRAIN_SETTINGS]: BRAIN_SETTINGS,
};

/** They describe this machine's shells, connections and files, so a restore leaves them as it finds them. */
export const LOCAL_TABLES = ['terminals', 'mirror', 'notices'];

const about = z.object({
  layout: z.number(),
  format: z.number(),
  version: z.string(),
  createdAt: z.number(),
  home: z.string().min(1),
  historySeq: z.number().refine(isCounter),
  sessions: z.number().default(0),
});
export type Manifest = z.infer<typeof about>;

export type Chunk =
  | { kind: 'rows'; table: string; rows: [key: string, row: unknown][] }
  | { kind: 'entries'; log: string; entries: HistoryEntry[] }
  | { kind: 'file'; path: string; content: Buffer };

/** Gives each chunk of a backup to `take`, in order. It rejects unless the backup was whole. */
export type BackupSource = (take: (chunk: Chunk, about: Manifest) => Promise<void>) => Promise<Manifest>;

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
  return about.parse(given);
}

const matchesCarried = picomatch(Object.values(CARRIED_FILES));
const ODD_STEP = process.platform === 'win32' ? /^\.|^$|[\0\\:]/ : /^\.|^$|\0/;

/** Also what keeps a restore inside the home. */
export function isBackedUp(path: string): boolean {
  return !path.split('/').some((step) => ODD_STEP.test(step)) && matchesCarried(path);
}

export async function listFiles(home: string, globs = Object.values(CARRIED_FILES)): Promise<string[]> {
  const options = { cwd: home, expandDirectories: false };
  // One by one, since only then does each search start in its own folder.
  const found: string[][] = [];
  for (const each of globs) found.push(await glob(each, options));
  return found.flat().filter(isBackedUp).sort();
}

/** Undefined for a file that has gone. */
export async function fileForBackup(home: string, path: string): Promise<Buffer | undefined> {
  if (path !== BRAIN_SETTINGS) return readFile(join(home, path)).catch(ifMissing);
  // Only the settings, since a comment or a stray field may hold a key. And off, so that it spends nothing.
  const settings = await readSettings(home).catch(() => undefined);
  return settings && Buffer.from(`${JSON.stringify({ ...settings, enabled: false }, null, 2)}\n`);
}

/** A row without the secrets that it may have picked up. */
export function rowForBackup(table: string, row: unknown): unknown {
  if (table === 'goals' && isRecord(row) && isRecord(row.survey)) {
    return { ...row, survey: { ...row.survey, diff: '' } };
  }
  if (table !== 'triggers' && table !== 'runs') return row;
  return JSON.parse(JSON.stringify(row).replace(/(?<=:\/\/)[^\s/"\\]+@/g, hideCredentials));
}

export function entryForBackup(log: string, entry: HistoryEntry): HistoryEntry {
  return withRetiredRows(log, entry, rowForBackup);
}

/** A retired session's rows are in a log, and whatever is done to the rows of a table is done to them too. */
export function withRetiredRows(
  log: string,
  entry: HistoryEntry & { rows?: unknown },
  edit: (table: string, row: unknown, rows: Record<string, unknown>) => unknown,
): HistoryEntry & { rows?: unknown } {
  const { rows } = entry;
  if (!log.startsWith('retired-') || !isRecord(rows)) return entry;
  const edited = Object.entries(rows).map(([table, row]) => [table, row && edit(table, row, rows)]);
  return { ...entry, rows: Object.fromEntries(edited) };
}

/** `git@` names an account, where a long name alone is a token. */
function hideCredentials(userInfo: string): string {
  return userInfo.includes(':') || userInfo.length > 20 ? 'REMOVED@' : userInfo;
}

export function tablesForBackup({ tables }: StoreView): [string, Map<string, unknown>][] {
  return [...tables].filter(([name]) => !LOCAL_TABLES.includes(name));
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
 * Whether a log or a snapshot that the view names may have gone before it was read: a session was deleted or
 * left retirement, or a goal ended. The hub removes them only once that change is on disk.
 */
export function isOutdated({ tables }: StoreView, now: RowNow): boolean {
  const rowsOf = (table: string) => [...(tables.get(table) ?? [])];
  return (
    rowsOf('sessions').some(([token]) => !now('sessions', token) && !now('retired', token)) ||
    rowsOf('retired').some(([token, row]) => !isDeepStrictEqual(row, now('retired', token))) ||
    rowsOf('goals').some(
      ([token, row]) => snapshotOf(row) && snapshotOf(row) !== snapshotOf(now('goals', token)),
    )
  );
}
