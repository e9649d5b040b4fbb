import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { homePaths } from '../../../host/home.ts';
import type { DataCatalog } from '../../data.ts';
import { entriesOf, listedFiles } from '../../retention/files.ts';
import { ifMissing } from '../../store/disk.ts';
import type { JournalLine, Tables } from '../../store/journal.ts';
import {
  entryForBackup,
  fileForBackup,
  globsOf,
  isOutdated,
  listFiles,
  manifestOf,
  type RowNow,
  rowForBackup,
  tablesForBackup,
} from '../contents.ts';
import type { StoreView } from '../store-view.ts';
import type { Copy } from './copy.ts';
import type { Extent, ItemName } from './documents.ts';

const ROWS_PER_SLICE = 100;
const COMMIT_FILES_AFTER_BYTES = 32 * 1024 * 1024;

const nameOf = (...name: ItemName): string => JSON.stringify(name);

/** Where to look. It holds names and no content, so it is never larger than the store's own index. */
export class Changes {
  readonly rows = new Set<string>();
  readonly logs = new Set<string>();
  /** Logs that have lost their oldest entries, or all. */
  readonly trimmed = new Set<string>();
  readonly #tables = new Set<string>();
  /** The tokens of sessions that may have new attachments. */
  readonly #tokens = new Set<string>();
  allFiles = false;

  note({ patches, history, removed = [] }: JournalLine): void {
    for (const [[table = '', key = '']] of patches) {
      this.rows.add(nameOf('row', table, key));
      this.#tables.add(table);
      if (table === 'sessions') this.#tokens.add(key);
      // Its row goes once a deleted session's files have.
      this.allFiles ||= table === 'deletions';
    }
    for (const [log] of history) this.logs.add(log);
    for (const [log] of removed) this.trimmed.add(log);
  }

  /** The files that no row names are few, and are looked at in every round. */
  globs({ files, folders }: DataCatalog): string[] {
    const tokens = [...new Set([...this.#tokens, ...this.logs])].filter((token) => /^\w+$/.test(token));
    const parents = folders.filter(({ table }) => this.#tables.has(table)).map(({ parent }) => parent);
    const others = files.filter(({ place, withTables }) => !withTables || parents.includes(place));
    return [...tokens.map((token) => `attachments/${token}/*`), ...globsOf(others)];
  }
}

/** Differs after a change to the files that the store does not tell of: an edit, or an image's removal. */
export async function filesStamp(catalog: DataCatalog, home: string): Promise<string> {
  const others = globsOf(catalog.files.filter(({ place }) => place !== 'attachments'));
  // An attachment never changes, so its folder's time says enough.
  const folders = (await entriesOf(homePaths(home).attachments)).map(({ name }) => `attachments/${name}`);
  const hash = createHash('sha256');
  for (const path of [...folders, ...(await listFiles(catalog, home, others))])
    hash.update(`${path} ${await stampOf(join(home, path))}\n`);
  return hash.digest('hex');
}

async function stampOf(path: string): Promise<string | undefined> {
  const found = await stat(path).catch(ifMissing);
  return found && `${found.size} ${found.mtimeMs}`;
}

interface Round {
  catalog: DataCatalog;
  home: string;
  copy: Copy;
  view: StoreView;
  /** Without them, everything is compared. */
  changes?: Changes;
  /** The store, if it goes on meanwhile. */
  now?: RowNow;
}

/** Brings the copy to the state of `view`. False if that went out of date meanwhile, and the copy must then be opened anew. */
export async function sync(round: Round): Promise<boolean> {
  const { catalog, home, copy, view, changes, now } = round;
  const held =
    changes && !changes.allFiles ? [] : [...copy.held.keys()].map((name): ItemName => JSON.parse(name));
  const heldOf = (kind: ItemName[0]): ItemName[] => held.filter((name) => name[0] === kind);

  // Files first, since a record must never name one that the mirror lacks.
  const globs = changes?.allFiles === false ? changes.globs(catalog) : undefined;
  const paths = await listFiles(catalog, home, globs);
  await addFiles(round, paths);
  const present = new Set(paths);
  for (const [, path] of heldOf('file'))
    if (!present.has(path) && !isLost(round, path)) await copy.drop(nameOf('file', path));

  const tables = tablesForBackup(catalog, view);
  const allRows = (): string[] => [
    ...[...tables].flatMap(([table, rows]) => [...rows.keys()].map((key) => nameOf('row', table, key))),
    ...heldOf('row').map((name) => nameOf(...name)),
  ];
  await syncRows(round, tables, changes?.rows ?? new Set(allRows()));

  const logs = changes
    ? [...changes.logs, ...changes.trimmed]
    : [...(await view.logs()), ...copy.spans.keys(), ...heldOf('log').map(([, log]) => log)];
  const firsts = new Map<string, number>();
  for (const log of new Set(logs)) firsts.set(log, await syncLog(round, log));

  if (now && isOutdated(catalog, view, now)) return false;
  await copy.commit(manifestOf(home, view));
  for (const [log, first] of firsts) await copy.removeEntries(log, first);
  return true;
}

/** As against removed on purpose. The mirror may then have the only copy. */
function isLost({ catalog, home, view }: Round, path: string): boolean {
  const [place = '', token = '', file = ''] = path.split('/');
  if (place === 'attachments') return listedFiles(view.tables.get('attachments')?.get(token)).includes(file);
  return !!catalog.placeOf(path)?.userMade && !existsSync(join(home, place));
}

async function addFiles({ catalog, home, copy }: Round, paths: string[]): Promise<void> {
  let bytes = 0;
  for (const path of paths) {
    const name = nameOf('file', path);
    const known = copy.held.get(name)?.stamp;
    // An attachment is named by its content.
    if (known && path.startsWith('attachments/')) continue;
    const stamp = await stampOf(join(home, path));
    const content = stamp !== known && (await fileForBackup(catalog, home, path));
    if (!stamp || !content) continue;
    await copy.put(name, stamp, content);
    bytes += content.length;
    if (bytes < COMMIT_FILES_AFTER_BYTES) continue;
    // So that a connection which keeps breaking still gets through them all.
    await copy.commit();
    bytes = 0;
  }
}

async function syncRows({ catalog, copy }: Round, tables: Tables, names: Set<string>): Promise<void> {
  let count = 0;
  for (const name of names) {
    if (++count % ROWS_PER_SLICE === 0) await yieldToEventLoop();
    const [, table, key = ''] = JSON.parse(name) as ItemName;
    const row = tables.get(table)?.get(key);
    if (row === undefined) {
      await copy.drop(name);
      continue;
    }
    const json = JSON.stringify(rowForBackup(catalog, table, row));
    const stamp = createHash('sha256').update(json).digest('base64url').slice(0, 22);
    if (stamp !== copy.held.get(name)?.stamp) await copy.put(name, stamp, json);
  }
}

/** Gives the `seq` below which the log has nothing. */
async function syncLog({ catalog, copy, view, changes }: Round, log: string): Promise<number> {
  const name = nameOf('log', log);
  const stamp = copy.held.get(name)?.stamp;
  let extent: Extent | undefined = stamp ? JSON.parse(stamp) : undefined;
  const span = copy.spans.get(log);
  if (extent && !changes && (span?.count ?? 0) < extent.count) {
    // Someone has deleted entries from the database.
    if (span) span.max = 0;
    extent = undefined;
  }
  const mayBeTrimmed = extent && (!changes || changes.trimmed.has(log));
  if (mayBeTrimmed && (await firstSeq(view, log)) !== extent?.first && !(await view.hasLostPartOf(log)))
    extent = undefined;

  for await (const entry of view.entries(log, extent?.last)) {
    await copy.addEntry(log, entry.seq, JSON.stringify(entryForBackup(catalog, log, entry)));
    extent = { first: extent?.first ?? entry.seq, last: entry.seq, count: (extent?.count ?? 0) + 1 };
  }
  if (!extent) await copy.drop(name);
  else if (JSON.stringify(extent) !== stamp) await copy.put(name, JSON.stringify(extent));
  return extent?.first ?? view.historySeq + 1;
}

async function firstSeq(view: StoreView, log: string): Promise<number | undefined> {
  for await (const { seq } of view.entries(log)) return seq;
  return undefined;
}
