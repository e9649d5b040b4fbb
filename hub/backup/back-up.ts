import { existsSync } from 'node:fs';
import { realpath, rm, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative } from 'node:path';
import { codeOf } from '../../core/errors.ts';
import { backupError, type Tally } from '../../core/wording/backup.ts';
import { homePaths } from '../../host/home.ts';
import { listedFiles } from '../recovery/lost-attachments.ts';
import { digestOf } from '../sessions/digest.ts';
import { fileOf } from '../store/history.ts';
import { type Entry, writeArchive } from './archive.ts';
import {
  aboutCut,
  carriedContent,
  carriedEntry,
  carriedRow,
  carriedTables,
  inBatches,
  listFiles,
} from './contents.ts';
import { Cut } from './cut.ts';
import { aboutEarlier, holdsMore, keepEarlier } from './earlier.ts';
import { isOvertaken } from './overtaken.ts';
import { isSwapPending } from './swap.ts';
import { explainWrite } from './write-errors.ts';

const ATTEMPTS = 5;

export interface BackedUp extends Tally {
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
export async function backUp(home: string, file: string, signal?: AbortSignal): Promise<BackedUp> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await writeOnce(home, file, signal);
    } catch (error) {
      if (codeOf(error) !== 'too_busy' || attempt === ATTEMPTS) throw explainWrite(file, error);
    }
  }
}

async function cutOf(home: string): Promise<Cut> {
  if (isSwapPending(home)) throw backupError('restoring', (words) => words.swapPending);
  if (!existsSync(homePaths(home).data)) throw backupError('no_data', (words) => words.noData(home));
  const cut = await Cut.read(homePaths(home).data);
  if (cut.isDamaged) throw backupError('home_damaged', (words) => words.homeDamaged(home));
  return cut;
}

async function writeOnce(home: string, file: string, signal: AbortSignal | undefined): Promise<BackedUp> {
  const cut = await cutOf(home);
  const about = aboutCut(home, cut);
  await refuseInside(home, file);
  const earlier = await aboutEarlier(file, home);
  const tally: Omit<BackedUp, 'file' | 'bytes'> = {
    sessions: about.sessions,
    entries: 0,
    files: 0,
    skipped: [],
    damaged: [],
  };

  async function* body(): AsyncGenerator<Entry> {
    for (const [table, rows] of carriedTables(cut))
      yield* partsOf('tables', table, rows, ([key, row]) => [key, carriedRow(table, row)]);
    for (const log of await cut.logs()) {
      yield* partsOf('logs', log, cut.entries(log), (entry) => {
        tally.entries += 1;
        return carriedEntry(log, entry);
      });
    }
    // After the cut, since a file is written before the record that names it.
    const paths = await listFiles(home);
    for (const path of paths) {
      const content = await carriedContent(home, path);
      if (content) {
        tally.files += 1;
        if (isAltered(path, content)) tally.damaged.push(path);
        yield { name: `files/${path}`, content };
      } else if (existsSync(join(home, path))) tally.skipped.push(path);
    }
    const now = await cutOf(home);
    if (isOvertaken(cut, (table, key) => now.tables.get(table)?.get(key)))
      throw backupError('too_busy', (words) => words.busy(home));
    tally.skipped.push(...missingAttachments([cut, now], new Set(paths)));
    for (const log of new Set([...cut.damagedLogs, ...(await now.shortLogs())]))
      tally.damaged.push(`data/${fileOf(log)}`);
    // Last, so that whatever has gone from the home meanwhile counts as lacking.
    if (earlier && (await holdsMore(file, home, cut))) tally.kept = await keepEarlier(file, earlier);
  }

  const before = await stat(file).catch(() => undefined);
  await writeArchive(file, about, body(), signal).catch(async (error: unknown) => {
    const isUntouched = before?.ino === (await stat(file).catch(() => undefined))?.ino;
    if (tally.kept && isUntouched) await rm(tally.kept);
    throw error;
  });
  return { file, bytes: (await stat(file)).size, ...tally };
}

/** An attachment is named by its content. */
function isAltered(path: string, content: Buffer): boolean {
  const digest = /^attachments\/[^/]+\/([0-9a-f]{24})\./.exec(path)?.[1];
  return digest !== undefined && digest !== digestOf(content);
}

/** Those that the store named both before and after the files were listed. */
function missingAttachments(cuts: Cut[], present: Set<string>): string[] {
  const [before = [], after = []] = cuts.map(({ tables }) =>
    [...(tables.get('attachments') ?? [])].flatMap(([token, row]) =>
      listedFiles(row).map((file) => `attachments/${token}/${file}`),
    ),
  );
  return before.filter((path) => !present.has(path) && after.includes(path));
}

async function refuseInside(home: string, file: string): Promise<void> {
  const way = relative(await realpath(home), await withoutLinks(file));
  if (!/^\.\.([\\/]|$)/.test(way) && !isAbsolute(way))
    throw backupError('inside_home', (words) => words.insideHome(file));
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
