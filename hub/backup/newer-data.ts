// What a restore would take from the person.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '../../core/json.ts';
import { type Message, pendingMessages } from '../../core/session/message.ts';
import { session } from '../../core/session/session.ts';
import type { Difference } from '../../core/wording/backup.ts';
import { homePaths } from '../../host/home.ts';
import type { DataCatalog } from '../data.ts';
import type { HistoryEntry } from '../store/history.ts';
import type { Tables } from '../store/journal.ts';
import { fileForBackup, rowForBackup, tablesForBackup } from './contents.ts';
import type { Staged } from './stage.ts';
import { StoreView } from './store-view.ts';

export interface Comparison {
  home: string;
  current: StoreView;
  staged: Staged;
  /** The staged tables as they will be restored. */
  restored: Tables;
}

/** `places` are those of the person's own files that the backup would change. */
export async function compare(given: Comparison): Promise<{ newer: Difference[]; places: string[] }> {
  const files = await differingFiles(given);
  const damaged: Difference[] = given.current.isDamaged ? [{ subject: 'data', kind: 'damaged' }] : [];
  const newer = [...damaged, ...(await newerEntries(given)), ...newerRows(given), ...files.newer];
  return { newer, places: files.places };
}

function nameOf(table: string, key: string, row: unknown): string {
  const title = isRecord(row) && (row.title ?? row.name);
  return `${table === 'sessions' ? '' : `${table}/`}${key}${title ? ` "${title}"` : ''}`;
}

/** Not only those past the backup's last: two homes that began as one may each have gone on. */
async function* lacking(theirs: AsyncGenerator<HistoryEntry>, ours: AsyncGenerator<HistoryEntry>) {
  let reached = 0;
  for await (const entry of ours) {
    while (reached < entry.seq) reached = (await theirs.next()).value?.seq ?? Number.POSITIVE_INFINITY;
    if (reached > entry.seq) yield entry;
  }
  await theirs.return(undefined);
}

async function newerEntries({ current, staged }: Comparison): Promise<Difference[]> {
  const { folder, tables, about } = staged;
  const noJournal = { recent: new Map(), removed: new Map(), logBytes: new Map() };
  const backup = new StoreView(homePaths(folder).data, {
    ...noJournal,
    tables,
    historySeq: about.historySeq,
  });
  const found: Difference[] = [];
  for (const log of await current.logs()) {
    let [count, lastAt] = [0, 0];
    for await (const entry of lacking(backup.entries(log), current.entries(log))) {
      const { source, at = 0 } = entry as Partial<Message>;
      // Stopping the hub for the restore leaves such a note.
      if (source !== 'system') [count, lastAt] = [count + 1, at];
    }
    if (count === 0) continue;
    const owner = current.tables.get('sessions')?.get(log);
    const subject = owner ? nameOf('sessions', log, owner) : log;
    found.push({ subject, kind: owner ? 'messages' : 'entries', count, at: lastAt });
  }
  return found;
}

/** A row has no time of its own, so any that differs counts as newer. */
function newerRows({ current, staged, restored }: Comparison): Difference[] {
  const found: Difference[] = [];
  const { catalog } = staged;
  for (const [table, rows] of tablesForBackup(catalog, current)) {
    if (catalog.table(table).bookkeeping) continue;
    const substance = (row: unknown): unknown =>
      row === undefined ? row : JSON.parse(JSON.stringify(substanceOf(catalog, table, row)));
    for (const [key, row] of rows) {
      const subject = nameOf(table, key, row);
      const versions = [staged.tables, restored].map((tables) => tables.get(table)?.get(key));
      if (versions[0] === undefined) found.push({ subject, kind: 'absent' });
      else if (!versions.some((each) => isDeepStrictEqual(substance(each), substance(row)))) {
        const count = table === 'sessions' ? newlyQueued(row, versions[0]) : 0;
        found.push(count ? { subject, kind: 'queued', count } : { subject, kind: 'changed' });
      }
    }
  }
  return found;
}

/** A session without what an agent's coming and going changes. */
function substanceOf(catalog: DataCatalog, table: string, row: unknown): unknown {
  const parsed = table === 'sessions' ? session.safeParse(row).data : undefined;
  if (!parsed) return rowForBackup(catalog, table, row);
  const { title, config, budget, checkpoint, archived, dialogueState } = parsed;
  const pending = pendingMessages(parsed).map(({ id, text }) => [id, text]);
  return { title, config, budget, checkpoint, archived, pending, isEnded: dialogueState === 'ENDED' };
}

function newlyQueued(now: unknown, then: unknown): number {
  const [ours = [], theirs = []] = [now, then].map((row) => {
    const { data } = session.safeParse(row);
    return data ? pendingMessages(data).map(({ id }) => id) : [];
  });
  return ours.filter((id) => !theirs.includes(id)).length;
}

/** A place of which the backup has nothing, or nothing different, is left alone. */
async function differingFiles({ home, staged }: Comparison) {
  const [newer, places]: [Difference[], Set<string>] = [[], new Set()];
  for (const path of staged.files) {
    const declared = staged.catalog.placeOf(path);
    if (!declared || declared.withTables) continue;
    const ours = await fileForBackup(staged.catalog, home, path);
    if (ours?.equals(await readFile(join(staged.folder, path)))) continue;
    places.add(declared.place);
    if (existsSync(join(home, path))) newer.push({ subject: path, kind: 'changed' });
  }
  return { newer, places: [...places] };
}
