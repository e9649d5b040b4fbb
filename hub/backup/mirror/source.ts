// Reading the mirror, which needs no hub.
import { ApiError } from '../../../core/errors.ts';
import { incompleteBackup, tooBusy, unexpectedEntry, unknownCopy } from '../../../core/wording/backup.ts';
import type { HistoryEntry } from '../../store/history.ts';
import { type BackupSource, backupMatcher, type Chunk, inBatches, readManifest } from '../contents.ts';
import { readVersions } from './copy.ts';
import { Database } from './database.ts';
import { type Extent, type Head, type Item, type ItemName, wholes } from './documents.ts';

const ATTEMPTS = 10;

export interface CopyView {
  id: string;
  machine?: string;
  home?: string;
  sessions?: number;
  /** Absent for a copy that has never been whole. */
  syncedAt?: number;
}

type Held = Pick<Item, 'name' | 'version' | 'stamp' | 'rank'>;

export async function withDatabase<Result>(
  uri: string,
  work: (database: Database) => Promise<Result>,
): Promise<Result> {
  const database = new Database(uri);
  try {
    return await work(database);
  } catch (error) {
    if (error instanceof ApiError) throw error;
    throw new ApiError(502, 'mirror_failed', {
      en: `${database.place}: ${database.explain(error)}`,
      zh: `无法读取 ${database.place}：${database.explain(error)}`,
    });
  } finally {
    await database.close();
  }
}

/** The latest first. */
export async function listCopies({ heads }: Database): Promise<CopyView[]> {
  const all = await heads.find().sort({ 'about.createdAt': -1 }).toArray();
  return all.map(({ _id, machine, about }) => ({
    ...{ id: _id, machine, home: about?.home, sessions: about?.sessions },
    syncedAt: about?.createdAt,
  }));
}

/** The head goes last, so that a removal which is cut off can be seen and repeated. */
export async function forgetCopy({ heads, items, entries, place }: Database, id: string): Promise<void> {
  const { matchedCount } = await heads.updateOne(
    { _id: id },
    { $set: { claim: '', steps: [] }, $unset: { about: true } },
  );
  if (matchedCount === 0) throw unknownCopy(place);
  await entries.deleteMany({ copy: id });
  await items.deleteMany({ copy: id });
  await heads.deleteOne({ _id: id });
}

/** The last state that was committed to a copy, whatever was on its way when the mirror was cut. */
export function mirrorSource(database: Database, id: string): BackupSource {
  const incomplete = () => incompleteBackup(database.place);
  return async (catalog, takeWith) => {
    const isBackedUp = backupMatcher(catalog);
    const { head, about, held, rows } = await readState(database, id);
    const take = (chunk: Chunk) => takeWith(chunk, about);
    if (held.length !== head.items) throw incomplete();
    for (const item of held.sort((a, b) => a.rank - b.rank)) {
      const [kind, name, key = ''] = JSON.parse(item.name) as ItemName;
      if (kind === 'log') {
        for await (const entries of readLog(database, id, name, JSON.parse(item.stamp ?? '')))
          await take({ kind: 'entries', log: name, entries });
        continue;
      }
      const content = kind === 'row' ? rows.get(item.name) : await readFile(database, id, item);
      if (!content) throw incomplete();
      if (kind === 'row')
        await take({ kind: 'rows', table: name, rows: [[key, JSON.parse(String(content))]] });
      else if (isBackedUp(name)) await take({ kind, path: name, content });
      else throw unexpectedEntry(database.place, item.name);
    }
    return about;
  };
}

/** A hub that still writes the copy removes old versions, so this holds only if the head stood still. */
async function readState(database: Database, id: string) {
  const { heads, items, place } = database;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const head: Head | null = await heads.findOne({ _id: id });
    if (!head?.about) throw unknownCopy(place);
    const about = readManifest(place, head.about);
    const versions = await readVersions(database, head);
    const rows = new Map<string, Buffer>();
    const stored = items.find({ copy: id, name: /^\["row"/ }).sort({ name: 1, version: 1, part: 1 });
    for await (const [{ name, version }, content] of wholes(stored))
      if (versions.get(name)?.version === version) rows.set(name, content);
    if (`${(await heads.findOne({ _id: id }))?.steps}` !== `${head.steps}`) continue;
    const held: Held[] = [...versions].flatMap(([name, item]) =>
      item.stamp === null ? [] : { name, ...item },
    );
    return { head, about, held, rows };
  }
  throw tooBusy(place);
}

async function readFile({ items }: Database, copy: string, { name, version }: Held) {
  for await (const [, content] of wholes(items.find({ copy, name, version }).sort({ part: 1 })))
    return content;
  return undefined;
}

/** Rejects at its end if an entry is missing. */
async function* readLog({ entries, place }: Database, copy: string, log: string, extent: Extent) {
  const stored = entries
    .find({ copy, log, seq: { $gte: extent.first, $lte: extent.last } }, { batchSize: 1000 })
    .sort({ seq: 1, part: 1 });
  let count = 0;
  for await (const batch of inBatches(wholes(stored), ([, content]) => content.length)) {
    yield batch.map(([, json]): HistoryEntry => JSON.parse(String(json)));
    count += batch.length;
  }
  if (count !== extent.count) throw incompleteBackup(place);
}
