// What a backup holds, in a file or in the mirror, and what it must not.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import picomatch from 'picomatch';
import { glob } from 'tinyglobby';
import * as z from 'zod';
import { readSettings } from '../../addons/brain/hub/settings.ts';
import { isRecord } from '../../core/json.ts';
import { VERSION } from '../../core/version.ts';
import { backupError } from '../../core/wording/backup.ts';
import { FORMAT, isCounter } from '../store/format.ts';
import type { HistoryEntry } from '../store/history.ts';
import { type Cut, ifMissing, type Tables } from './cut.ts';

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
export type About = z.infer<typeof about>;

export type Piece =
  | { kind: 'rows'; table: string; rows: [key: string, row: unknown][] }
  | { kind: 'entries'; log: string; entries: HistoryEntry[] }
  | { kind: 'file'; path: string; content: Buffer };

/** Gives each piece of a backup to `take`, in order. It rejects unless the backup was whole. */
export type Source = (take: (piece: Piece, about: About) => Promise<void>) => Promise<About>;

export function aboutCut(home: string, { historySeq, tables }: Cut): About {
  const versions = { layout: LAYOUT, format: FORMAT, version: VERSION };
  return { ...versions, createdAt: Date.now(), home, historySeq, sessions: tokensIn(tables).length };
}

export function readAbout(name: string, given: unknown): About {
  const { layout, format } = isRecord(given) ? given : { layout: 0, format: 0 };
  if (Number(layout) > LAYOUT || Number(format) > FORMAT)
    throw backupError('newer_format', (words) => words.newerRelease(name));
  return about.parse(given);
}

const matchesCarried = picomatch(Object.values(CARRIED_FILES));
const ODD_STEP = process.platform === 'win32' ? /^\.|^$|[\0\\:]/ : /^\.|^$|\0/;

/** Also what keeps a restore inside the home. */
export function isCarried(path: string): boolean {
  return !path.split('/').some((step) => ODD_STEP.test(step)) && matchesCarried(path);
}

export async function listFiles(home: string, globs = Object.values(CARRIED_FILES)): Promise<string[]> {
  const options = { cwd: home, expandDirectories: false };
  // One by one, since only then does each search start in its own folder.
  const found: string[][] = [];
  for (const each of globs) found.push(await glob(each, options));
  return found.flat().filter(isCarried).sort();
}

/** Undefined for a file that has gone. */
export async function carriedContent(home: string, path: string): Promise<Buffer | undefined> {
  if (path !== BRAIN_SETTINGS) return readFile(join(home, path)).catch(ifMissing);
  // Only the settings, since a comment or a stray field may hold a key. And off, so that it spends nothing.
  const settings = await readSettings(home).catch(() => undefined);
  return settings && Buffer.from(`${JSON.stringify({ ...settings, enabled: false }, null, 2)}\n`);
}

/** A row without the secrets that it may have picked up. */
export function carriedRow(table: string, row: unknown): unknown {
  if (table === 'goals' && isRecord(row) && isRecord(row.survey)) {
    return { ...row, survey: { ...row.survey, diff: '' } };
  }
  if (table !== 'triggers' && table !== 'runs') return row;
  return JSON.parse(JSON.stringify(row).replace(/(?<=:\/\/)[^\s/"\\]+@/g, hideCredentials));
}

export function carriedEntry(log: string, entry: HistoryEntry): HistoryEntry {
  return withRetiredRows(log, entry, carriedRow);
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

export function carriedTables({ tables }: Cut): [string, Map<string, unknown>][] {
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
