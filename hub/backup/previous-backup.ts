// The file that a backup is about to replace, which may be the only copy of something.
import { createReadStream, existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import { ApiError } from '../../core/errors.ts';
import { plural } from '../../core/language.ts';
import { isReply, type Message, pendingMessages } from '../../core/session/message.ts';
import { session } from '../../core/session/session.ts';
import { writeFileAtomically } from '../../host/write-file.ts';
import type { DataCatalog } from '../data.ts';
import type { HistoryEntry } from '../store/history.ts';
import { RETIRED_LOG, retiredRowsIn } from '../store/retired-records.ts';
import { archiveSource, manifestOfArchive } from './archive.ts';
import { type Chunk, entryForBackup, fileForBackup, type Manifest, tokensIn } from './contents.ts';
import type { StoreView } from './store-view.ts';

/** Undefined if there is nothing to replace. Refuses a file that is not a backup of this home. */
export async function manifestOfPrevious(file: string, home: string): Promise<Manifest | undefined> {
  const existing = await stat(file).catch(() => undefined);
  if (!existing || (existing.isFile() && existing.size === 0)) return undefined;
  const previous = existing.isFile() && (await manifestOfArchive(file));
  if (!previous)
    throw new ApiError(409, 'file_exists', {
      en: `${file} exists and is not a backup. Give the name of a new file. Nothing was changed.`,
      zh: `${file} 已存在，而且不是备份。请换一个文件名。没有做任何改动。`,
    });
  // As when "backup" is typed for "restore" on a new machine.
  if (previous.home !== home)
    throw new ApiError(409, 'file_exists', {
      en: `${file} is a backup of other data: ${plural(previous.sessions, 'chat')} from ${previous.home}. Give the name of a new file. Nothing was changed.`,
      zh: `${file} 是另一份数据的备份：来自 ${previous.home} 的 ${previous.sessions} 个对话。请换一个文件名。没有做任何改动。`,
    });
  return previous;
}

/**
 * Whether the backup in `file` holds anything that `view` lacks, or cannot be read to its end. Refuses if none of
 * its sessions is left, as when a backup runs by the clock after the home was lost.
 */
export async function holdsMore(
  catalog: DataCatalog,
  file: string,
  home: string,
  view: StoreView,
): Promise<boolean> {
  const comparison = comparisonWith(catalog, home, view);
  const tokens = new Set(tokensIn(view.tables));
  let [hasFound, sessions, shared] = [false, 0, 0];
  try {
    await archiveSource(file)(catalog, async (chunk) => {
      if (chunk.kind === 'rows' && (chunk.table === 'sessions' || chunk.table === 'retired')) {
        sessions += chunk.rows.length;
        shared += chunk.rows.filter(([token]) => tokens.has(token)).length;
      }
      hasFound ||= shared < sessions || (await comparison.lacks(chunk));
    });
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    hasFound = true;
  } finally {
    await comparison.close();
  }
  if (sessions > 0 && shared === 0)
    throw new ApiError(409, 'file_exists', {
      en: `${file} holds ${plural(sessions, 'chat')}, and this home has none of them. To get them back, use "pchat restore". Else give the name of a new file. Nothing was changed.`,
      zh: `${file} 里有 ${sessions} 个对话，而现在的数据里一个也不剩。要找回它们，请用 "pchat restore"；否则请换一个文件名。没有做任何改动。`,
    });
  return hasFound;
}

/** Copies it to a name with its time in it, and gives that. */
export async function keepPrevious(file: string, { createdAt }: Manifest): Promise<string> {
  const time = new Date(createdAt).toISOString().slice(0, 19).replaceAll(':', '-');
  for (let count = 1; ; count++) {
    const kept = file.replace(/(\.tar\.gz|\.tgz)?$/i, `.${time}${count > 1 ? `-${count}` : ''}$1`);
    if (existsSync(kept)) continue;
    await writeFileAtomically(kept, createReadStream(file));
    return kept;
  }
}

/** Takes the chunks of a backup in order, and holds one of them and one entry of the home at a time. */
function comparisonWith(catalog: DataCatalog, home: string, view: StoreView) {
  let reading: { log: string; entries: AsyncGenerator<HistoryEntry>; reached?: HistoryEntry } | undefined;
  const close = () => reading?.entries.return(undefined);

  async function lacks(chunk: Chunk): Promise<boolean> {
    if (chunk.kind === 'rows') return lacksRows(chunk.table, chunk.rows);
    if (chunk.kind === 'entries') return lacksEntries(chunk.log, chunk.entries);
    if (!catalog.placeOf(chunk.path)?.userMade) return false;
    return !(await fileForBackup(catalog, home, chunk.path))?.equals(chunk.content);
  }

  async function lacksRows(table: string, rows: [string, unknown][]): Promise<boolean> {
    for (const [key, row] of rows) {
      if (table === 'sessions' && (await lacksQueued(key, row))) return true;
      if (catalog.table(table).userMade && (await rowNow(table, key)) === undefined) return true;
    }
    return false;
  }

  async function rowNow(table: string, key: string): Promise<unknown> {
    const { tables } = view;
    if (!tables.get('retired')?.has(key)) return tables.get(table)?.get(key);
    let row: unknown;
    for await (const entry of view.entries(RETIRED_LOG + key)) row = retiredRowsIn(entry)[table];
    return row;
  }

  /** A message that was queued is still queued, or has reached the history. */
  async function lacksQueued(token: string, previous: unknown): Promise<boolean> {
    const missing = queuedIds(previous);
    if (missing.size > 0) for (const id of queuedIds(await rowNow('sessions', token))) missing.delete(id);
    if (missing.size === 0) return false;
    for await (const entry of view.entries(token)) missing.delete((entry as Partial<Message>).id ?? '');
    return missing.size > 0;
  }

  async function lacksEntries(log: string, entries: HistoryEntry[]): Promise<boolean> {
    // The record goes when its session comes back.
    if (log.startsWith(RETIRED_LOG))
      return lacksQueued(log.slice(RETIRED_LOG.length), retiredRowsIn(entries.at(-1)).sessions);
    if (reading?.log !== log) {
      await close();
      reading = { log, entries: view.entries(log) };
    }
    const isBounded = catalog.rowLogs.some(({ prefix }) => log.startsWith(prefix));
    for (const entry of entries) {
      while ((reading.reached?.seq ?? 0) < entry.seq) {
        reading.reached = (await reading.entries.next()).value;
        if (!reading.reached) return true;
      }
      const ours = reading.reached && entryForBackup(catalog, log, reading.reached);
      // The oldest entries of a bounded log go by themselves.
      const wasTrimmed = isBounded && ours?.seq !== entry.seq;
      if (!wasTrimmed && !isDeepStrictEqual(JSON.parse(JSON.stringify(ours)), entry)) return true;
    }
    return false;
  }

  return { lacks, close };
}

function queuedIds(row: unknown): Set<string> {
  const found = session.safeParse(row).data;
  return new Set((found ? pendingMessages(found) : []).filter(isReply).map(({ id }) => id));
}
