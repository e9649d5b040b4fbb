import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { isAbsolute, relative } from 'node:path';
import { codeOf } from '../../core/errors.ts';
import { backupRefusal, type Tally } from '../../core/wording/backup.ts';
import { homePaths } from '../../host/home.ts';
import { aboutArchive, type Entry, writeArchive } from './archive.ts';
import {
  type About,
  aboutCut,
  carriedContent,
  carriedEntry,
  carriedRow,
  carriedTables,
  inBatches,
  listFiles,
} from './contents.ts';
import { Cut } from './cut.ts';
import { isOvertaken } from './overtaken.ts';
import { isSwapPending } from './swap.ts';
import { explainWrite } from './write-errors.ts';

const ATTEMPTS = 5;

export interface BackedUp extends Tally {
  file: string;
  bytes: number;
  /** Files that could not be read, or were deleted meanwhile. */
  skipped: string[];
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
  if (isSwapPending(home)) throw backupRefusal('restoring', (words) => words.swapPending);
  if (!existsSync(homePaths(home).data)) throw backupRefusal('no_data', (words) => words.noData(home));
  const cut = await Cut.read(homePaths(home).data);
  if (cut.isDamaged) throw backupRefusal('home_damaged', (words) => words.homeDamaged(home));
  return cut;
}

async function writeOnce(home: string, file: string, signal: AbortSignal | undefined): Promise<BackedUp> {
  const cut = await cutOf(home);
  const about = aboutCut(home, cut);
  await checkTarget(file, about);
  const tally = { sessions: about.sessions, entries: 0, files: 0, skipped: [] as string[] };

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
    for (const path of await listFiles(home)) {
      const content = await carriedContent(home, path);
      if (content) {
        tally.files += 1;
        yield { name: `files/${path}`, content };
      } else tally.skipped.push(path);
    }
    const now = await cutOf(home);
    if (isOvertaken(cut, (table, key) => now.tables.get(table)?.get(key)))
      throw backupRefusal('too_busy', (words) => words.busy(home));
  }

  await writeArchive(file, about, body(), signal);
  return { file, bytes: (await stat(file)).size, ...tally };
}

async function checkTarget(file: string, { home, sessions }: About): Promise<void> {
  const way = relative(home, file);
  if (!/^\.\.([\\/]|$)/.test(way) && !isAbsolute(way))
    throw backupRefusal('inside_home', (words) => words.insideHome(file));
  const existing = await stat(file).catch(() => undefined);
  if (!existing || (existing.isFile() && existing.size === 0)) return;
  const earlier = existing.isFile() && (await aboutArchive(file));
  if (!earlier) throw backupRefusal('file_exists', (words) => words.fileExists(file));
  // As when "backup" is typed for "restore" on a new machine, or runs by the clock after the home was lost.
  if (earlier.home !== home)
    throw backupRefusal('file_exists', (words) => words.otherData(file, earlier.sessions, earlier.home));
  if (earlier.sessions > 0 && sessions === 0)
    throw backupRefusal('file_exists', (words) => words.nowEmpty(file, earlier.sessions));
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
