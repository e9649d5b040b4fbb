// A backup catches work in flight. Restored, none of it may go on until the person says so.
import { join } from 'node:path';
import { isRecord } from '../../core/json.ts';
import { isFromPerson, pendingMessages } from '../../core/session/message.ts';
import { doubtOutgoing } from '../../core/session/receipts.ts';
import { type Session, session } from '../../core/session/session.ts';
import { isOccupied } from '../../core/session/state.ts';
import { BACKUP_WORDS } from '../../core/wording/backup.ts';
import { chooseLanguage } from '../../host/language.ts';
import type { HistoryEntry } from '../store/history.ts';
import type { Tables } from '../store/recover.ts';
import { type Manifest, withRetiredRows } from './contents.ts';

/** What is being restored, and where to. */
interface Restoring {
  about: Manifest;
  tables: Tables;
  home: string;
}

/** Gives a function that points the worktree paths in a value at the home that is being restored. */
export function relocator(from: string, to: string): <Value>(value: Value) => Value {
  const inJson = (path: string): string => JSON.stringify(path).slice(1, -1);
  const old = inJson(`${from}${from.startsWith('/') ? '/' : '\\'}worktrees`);
  return (value) => JSON.parse(JSON.stringify(value).replaceAll(old, () => inJson(join(to, 'worktrees'))));
}

/** It depends on nothing but its arguments, so that a second restore of one backup finds nothing changed. */
export function restoredTables(restoring: Restoring): Tables {
  const { tables } = restoring;
  const restored: Tables = new Map();
  for (const [table, rows] of tables) {
    const isRun = (key: string): boolean => !!tables.get('runs')?.has(key);
    restored.set(
      table,
      new Map([...rows].map(([key, row]) => [key, calm(table, row, isRun(key), restoring)])),
    );
  }
  restored.delete('webhookListener');
  return restored;
}

export function restoredEntry(log: string, entry: HistoryEntry, restoring: Restoring): HistoryEntry {
  return withRetiredRows(log, entry, (table, row, { runs }) => calm(table, row, !!runs, restoring));
}

/** A row that does not parse is left for the hub to set aside. */
function calm(table: string, row: unknown, isRun: boolean, { about, tables, home }: Restoring): unknown {
  const relocate = relocator(about.home, home);
  if (table === 'goals' || table === 'checklists') return relocate(row);
  if (table === 'triggers' && isRecord(row)) return { ...row, paused: true };
  // What needed the person before the backup is no news.
  if (table === 'alertChannels' && isRecord(row)) return { ...row, createdAt: about.createdAt + 1 };
  if (table === 'runs' && isRecord(row)) return relocate({ ...row, state: 'resting', lease: undefined });
  const found = table === 'sessions' && session.safeParse(row).data;
  if (!found) return row;
  const still = stopped({ ...found, workspace: relocate(found.workspace) }, about.createdAt);
  if (!isRun) return still;
  const settings = tables.get('settings')?.get('general');
  const language = chooseLanguage(isRecord(settings) ? `${settings.language}` : '');
  return held(still, BACKUP_WORDS[language].runHeld, about.createdAt);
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
    ...{
      paused: true,
      pausedWithAll: row.paused ? row.pausedWithAll : true,
      continueAsked: false,
      resumedBy: undefined,
      serverId: undefined,
      idleSince: undefined,
    },
    queue: Object.fromEntries(queue),
  };
}

/** The person's messages pass a pause, and would start a run's agent. They do not pass an open question. */
function held(row: Session, reason: string, since: number): Session {
  if (row.dialogueState === 'ENDED' || !pendingMessages(row).some(isFromPerson)) return row;
  const queue = Object.entries(row.queue).map(([key, entry]) => [key, { ...entry, answers: undefined }]);
  return {
    ...row,
    attention: { kind: 'question', cause: 'restore', reason, since },
    queue: Object.fromEntries(queue),
    outgoing: row.outgoing && { ...row.outgoing, answers: undefined, closed: undefined },
  };
}
