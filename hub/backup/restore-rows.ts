// A backup catches work in flight. Restored, none of it may go on until the person says so.
import { join } from 'node:path';
import { isRecord } from '../../core/json.ts';
import { doubtOutgoing } from '../../core/session/receipts.ts';
import { type Session, session } from '../../core/session/session.ts';
import { isOccupied } from '../../core/session/state.ts';
import type { DataCatalog, Restoring } from '../data.ts';
import type { HistoryEntry } from '../store/history.ts';
import type { Tables } from '../store/journal.ts';
import { RETIRED_LOG, retiredRowsIn } from '../store/retired-records.ts';
import { type Manifest, withRetiredRows } from './contents.ts';

export function restoringTo(catalog: DataCatalog, home: string, about: Manifest, tables: Tables): Restoring {
  const inJson = (path: string): string => JSON.stringify(path).slice(1, -1);
  const separator = about.home.startsWith('/') ? '/' : '\\';
  const move = (json: string, { place }: { place: string }): string =>
    json.replaceAll(inJson(about.home + separator + place), () => inJson(join(home, place)));
  const places = catalog.files.filter(({ relocated }) => relocated);
  return {
    catalog,
    createdAt: about.createdAt,
    tables,
    relocate: (value) => JSON.parse(places.reduce(move, JSON.stringify(value))),
  };
}

/** It depends on nothing but its arguments, so that a second restore of one backup finds nothing changed. */
export function restoredTables(tables: Tables, restoring: Restoring): Tables {
  const restored: Tables = new Map();
  for (const [table, rows] of tables) {
    const kept = new Map<string, unknown>();
    for (const key of rows.keys()) {
      const row = restoredRow(table, key, (name) => tables.get(name)?.get(key), restoring);
      if (row !== undefined) kept.set(key, row);
    }
    restored.set(table, kept);
  }
  return restored;
}

export function restoredEntry(log: string, entry: HistoryEntry, restoring: Restoring): HistoryEntry {
  const token = log.slice(RETIRED_LOG.length);
  const rowOf = (table: string): unknown => retiredRowsIn(entry)[table];
  return withRetiredRows(log, entry, (table) => restoredRow(table, token, rowOf, restoring));
}

type RowOf = (table: string) => unknown;

/** `rowOf` gives each table's row for the key. One that does not parse is left for the hub to set aside. */
function restoredRow(table: string, key: string, rowOf: RowOf, restoring: Restoring): unknown {
  const { catalog } = restoring;
  const [row, { onRestore }] = [rowOf(table), catalog.table(table)];
  if (onRestore && isRecord(row)) return onRestore(row, restoring, key);
  const found = table === 'sessions' && session.safeParse(row).data;
  if (!found) return row;
  let restored = stopped({ ...found, workspace: restoring.relocate(found.workspace) }, restoring.createdAt);
  for (const [name, { onRestoreSession }] of catalog.tables)
    if (onRestoreSession && rowOf(name)) restored = onRestoreSession(restored, restoring);
  return restored;
}

function stopped(row: Session, at: number): Session {
  if (row.dialogueState === 'ENDED') return row;
  doubtOutgoing(row);
  // The agent may have been given these after the backup was made.
  const queue = Object.entries(row.queue).map(([key, entry]) => [
    key,
    { ...entry, message: { ...entry.message, repeat: true } },
  ]);
  return {
    ...row,
    ...(isOccupied(row) && { dialogueState: 'OFF', offReason: 'released', stateSince: at }),
    paused: true,
    pausedWithAll: row.paused ? row.pausedWithAll : true,
    continueAsked: false,
    resumedBy: undefined,
    serverId: undefined,
    idleSince: undefined,
    queue: Object.fromEntries(queue),
  };
}
