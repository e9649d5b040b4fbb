import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { backupRefusal, type Tally } from '../../core/wording/backup.ts';
import { homePaths } from '../../host/home.ts';
import { type Entry, isArchive, writeArchive } from './archive.ts';
import {
  aboutCut,
  carriedContent,
  carriedRow,
  carriedTables,
  inBatches,
  listFiles,
  sessionCount,
} from './contents.ts';
import { Cut, ifMissing } from './cut.ts';
import { isSwapPending } from './swap.ts';

export interface BackedUp extends Tally {
  file: string;
  bytes: number;
  /** Files that could not be read, or were deleted meanwhile. */
  skipped: string[];
}

/** Writes the home as it is now to one file. It only reads the home, so a hub may run or not. */
export async function backUp(home: string, file: string): Promise<BackedUp> {
  await checkPlaces(home, file);
  const cut = await Cut.read(homePaths(home).data);
  if (cut.isDamaged) throw backupRefusal('home_damaged', (words) => words.homeDamaged(home));
  const tally = { sessions: sessionCount(cut.tables), entries: 0, files: 0, skipped: [] as string[] };

  async function* body(): AsyncGenerator<Entry> {
    for (const [table, rows] of carriedTables(cut))
      yield* partsOf('tables', table, rows, ([key, row]) => [key, carriedRow(table, row)]);
    for (const log of await cut.logs()) {
      yield* partsOf('logs', log, cut.entries(log), (entry) => {
        tally.entries += 1;
        return entry;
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
  }

  await writeArchive(file, aboutCut(home, cut), body());
  return { file, bytes: (await stat(file)).size, ...tally };
}

async function checkPlaces(home: string, file: string): Promise<void> {
  if (isSwapPending(home)) throw backupRefusal('restoring', (words) => words.swapPending);
  if (!existsSync(homePaths(home).data)) throw backupRefusal('no_data', (words) => words.noData(home));
  const existing = await stat(file).catch(ifMissing);
  if (existing && !(existing.isFile() && (existing.size === 0 || (await isArchive(file))))) {
    throw backupRefusal('file_exists', (words) => words.fileExists(file));
  }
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
