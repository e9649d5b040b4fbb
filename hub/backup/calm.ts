// A backup catches work in flight. Restored, none of it may go on until the person says so.
import { join } from 'node:path';
import type * as z from 'zod';
import { alertChannel } from '../../core/api/alerts.ts';
import type { Language } from '../../core/language.ts';
import { run } from '../../core/runs/run.ts';
import { isOccupied } from '../../core/session/liveness.ts';
import { isFromPerson } from '../../core/session/message.ts';
import { pendingMessages } from '../../core/session/queue.ts';
import { doubtOutgoing } from '../../core/session/receipts.ts';
import { type Session, session } from '../../core/session/session.ts';
import { trigger } from '../../core/triggers/trigger.ts';
import { BACKUP_WORDS } from '../../core/wording/backup.ts';
import type { About } from './contents.ts';
import type { Tables } from './cut.ts';

/** Their rows may name a run's worktree, which is inside the home. */
const TABLES_WITH_PATHS = ['goals', 'checklists', 'runs'];

/** Gives a function that points the worktree paths in a value at the home that is being restored. */
export function relocator(from: string, to: string): <Value>(value: Value) => Value {
  const inJson = (path: string): string => JSON.stringify(path).slice(1, -1);
  const old = inJson(`${from}${from.startsWith('/') ? '/' : '\\'}worktrees`);
  return (value) => JSON.parse(JSON.stringify(value).replaceAll(old, () => inJson(join(to, 'worktrees'))));
}

/** It depends on nothing but its arguments, so that a second restore of one backup finds nothing changed. */
export function calm(stored: Tables, about: About, home: string, language: Language): Tables {
  const tables: Tables = new Map([...stored].map(([name, rows]) => [name, new Map(rows)]));
  const relocate = relocator(about.home, home);
  /** A row that does not parse is left for the hub to set aside. */
  function change<Row>(name: string, schema: z.ZodType<Row>, edit: (row: Row) => Row): void {
    const rows = tables.get(name) ?? new Map<string, unknown>();
    for (const [key, row] of rows) {
      const { data } = schema.safeParse(row);
      if (data !== undefined) rows.set(key, edit(data));
    }
  }

  for (const rows of TABLES_WITH_PATHS.map((name) => tables.get(name)))
    for (const [key, row] of rows ?? []) rows?.set(key, relocate(row));
  tables.delete('webhookListener');
  change('triggers', trigger, (row) => ({ ...row, paused: true }));
  // What needed the person before the backup is no news.
  change('alertChannels', alertChannel, (row) => ({ ...row, createdAt: about.createdAt + 1 }));

  const headless = new Set<string>();
  change('runs', run, (row) => {
    headless.add(row.token);
    return { ...row, state: 'resting' as const, lease: undefined };
  });
  change('sessions', session, (row) => {
    const still = stopped({ ...row, workspace: relocate(row.workspace) }, about.createdAt);
    return headless.has(row.token) ? held(still, BACKUP_WORDS[language].runHeld, about.createdAt) : still;
  });
  return tables;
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
    ...{ paused: true, continueAsked: false, serverId: undefined, idleSince: undefined },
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
