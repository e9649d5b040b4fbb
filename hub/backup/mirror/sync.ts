import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { homePaths } from '../../../host/home.ts';
import { listedFiles } from '../../recovery/lost-attachments.ts';
import { entriesOf } from '../../retention/files.ts';
import type { JournalLine } from '../../store/journal.ts';
import {
  BRAIN_SETTINGS,
  CARRIED_FILES,
  entryForBackup,
  fileForBackup,
  isOutdated,
  listFiles,
  manifestOf,
  type RowNow,
  rowForBackup,
  tablesForBackup,
} from '../contents.ts';
import { ifMissing, type StoreView } from '../store-view.ts';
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
  /** The person's own files are few, and are looked at in every round. */
  readonly folders = new Set([CARRIED_FILES.playbooks, CARRIED_FILES.modes, BRAIN_SETTINGS]);
  allFiles = false;

  note({ patches, history, removed = [] }: JournalLine): void {
    for (const [[table = '', key = '']] of patches) {
      this.rows.add(nameOf('row', table, key));
      if (table === 'sessions' && /^\w+$/.test(key)) this.folders.add(`attachments/${key}/*`);
      if (table === 'goals') this.folders.add(CARRIED_FILES.snapshots);
      // Its row goes once a deleted session's files have.
      this.allFiles ||= table === 'deletions';
    }
    for (const [log] of history) {
      this.logs.add(log);
      if (/^\w+$/.test(log)) this.folders.add(`attachments/${log}/*`);
    }
    for (const [log] of removed) this.trimmed.add(log);
  }
}

/** Differs after a change to the files that the store does not tell of: an edit, or an image's removal. */
export async function filesStamp(home: string): Promise<string> {
  const { attachments, ...others } = CARRIED_FILES;
  // An attachment never changes, so its folder's time says enough.
  const folders = (await entriesOf(homePaths(home).attachments)).map(({ name }) => `attachments/${name}`);
  const hash = createHash('sha256');
  for (const path of [...folders, ...(await listFiles(home, Object.values(others)))])
    hash.update(`${path} ${await stampOf(join(home, path))}\n`);
  return hash.digest('hex');
}

async function stampOf(path: string): Promise<string | undefined> {
  const found = await stat(path).catch(ifMissing);
  return found && `${found.size} ${found.mtimeMs}`;
}

interface Round {
  /** Without them, everything is compared. */
  changes?: Changes;
  /** The store, if it goes on meanwhile. */
  now?: RowNow;
}

/** Brings the copy to the state of `view`. False if that was overtaken, and the copy must then be opened anew. */
export async function sync(
  home: string,
  copy: Copy,
  view: StoreView,
  { changes, now }: Round = {},
): Promise<boolean> {
  const held =
    changes && !changes.allFiles ? [] : [...copy.held.keys()].map((name): ItemName => JSON.parse(name));
  const heldOf = (kind: ItemName[0]): ItemName[] => held.filter((name) => name[0] === kind);

  // Files first, since a record must never name one that the mirror lacks.
  const paths = await listFiles(home, changes?.allFiles === false ? [...changes.folders] : undefined);
  await addFiles(home, copy, paths);
  const present = new Set(paths);
  for (const [, path] of heldOf('file'))
    if (!present.has(path) && !isLost(home, view, path)) await copy.drop(nameOf('file', path));

  const tables = new Map(tablesForBackup(view));
  const allRows = (): string[] => [
    ...[...tables].flatMap(([table, rows]) => [...rows.keys()].map((key) => nameOf('row', table, key))),
    ...heldOf('row').map((name) => nameOf(...name)),
  ];
  await syncRows(copy, tables, changes?.rows ?? new Set(allRows()));

  const logs = changes
    ? [...changes.logs, ...changes.trimmed]
    : [...(await view.logs()), ...copy.spans.keys(), ...heldOf('log').map(([, log]) => log)];
  const firsts = new Map<string, number>();
  for (const log of new Set(logs)) firsts.set(log, await syncLog(copy, view, log, changes));

  if (now && isOutdated(view, now)) return false;
  await copy.commit(manifestOf(home, view));
  for (const [log, first] of firsts) await copy.removeEntries(log, first);
  return true;
}

/** As against removed on purpose. The mirror may then have the only copy. */
function isLost(home: string, { tables }: StoreView, path: string): boolean {
  const [place = '', token = '', file = ''] = path.split('/');
  if (place === 'attachments') return listedFiles(tables.get('attachments')?.get(token)).includes(file);
  return (place === 'playbooks' || place === 'modes') && !existsSync(join(home, place));
}

async function addFiles(home: string, copy: Copy, paths: string[]): Promise<void> {
  let bytes = 0;
  for (const path of paths) {
    const name = nameOf('file', path);
    const known = copy.held.get(name)?.stamp;
    // An attachment is named by its content.
    if (known && path.startsWith('attachments/')) continue;
    const stamp = await stampOf(join(home, path));
    const content = stamp !== known && (await fileForBackup(home, path));
    if (!stamp || !content) continue;
    await copy.put(name, stamp, content);
    bytes += content.length;
    if (bytes < COMMIT_FILES_AFTER_BYTES) continue;
    // So that a connection which keeps breaking still gets through them all.
    await copy.commit();
    bytes = 0;
  }
}

async function syncRows(copy: Copy, tables: StoreView['tables'], names: Set<string>): Promise<void> {
  let count = 0;
  for (const name of names) {
    if (++count % ROWS_PER_SLICE === 0) await yieldToEventLoop();
    const [, table, key = ''] = JSON.parse(name) as ItemName;
    const row = tables.get(table)?.get(key);
    if (row === undefined) {
      await copy.drop(name);
      continue;
    }
    const json = JSON.stringify(rowForBackup(table, row));
    const stamp = createHash('sha256').update(json).digest('base64url').slice(0, 22);
    if (stamp !== copy.held.get(name)?.stamp) await copy.put(name, stamp, json);
  }
}

/** Gives the `seq` below which the log has nothing. */
async function syncLog(
  copy: Copy,
  view: StoreView,
  log: string,
  changes: Changes | undefined,
): Promise<number> {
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
    await copy.addEntry(log, entry.seq, JSON.stringify(entryForBackup(log, entry)));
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
