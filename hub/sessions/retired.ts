import * as z from 'zod';
import { isRecord } from '../../core/json.ts';
import type { Session } from '../../core/session/session.ts';
import type { Store } from '../store/store.ts';
import { type Table, TokenIndex } from '../store/table.ts';

/** The tables whose key is a session's token. Their rows retire, and are deleted, with the session. */
export const SESSION_TABLES = ['sessions', 'goals', 'checklists', 'runs'];
const CACHED_RECORDS = 16;

/** What it takes to list, search and find a retired session without reading its record. */
const retiredRow = z.object({
  token: z.string(),
  title: z.string(),
  lastContactAt: z.number(),
  activeAt: z.number(),
  archivedByAge: z.boolean().optional(),
  conversationId: z.string().optional(),
  /** The snapshot that its open goal still needs. */
  snapshot: z.string().optional(),
});
type RetiredRow = z.infer<typeof retiredRow>;

const recordLog = (token: string): string => `retired-${token}`;

/** When a session's agent, or the person by ending, restoring or writing to it, last did anything. */
export function activeAt({ lastContactAt, stateSince, revivedAt = 0, queue }: Session): number {
  return Math.max(
    lastContactAt,
    stateSince,
    revivedAt,
    ...Object.values(queue).map(({ message }) => message.at),
  );
}

/** The name of the snapshot that a stored goal still needs. */
export function snapshotOf(goal: unknown): string | undefined {
  return isRecord(goal) && !goal.end && typeof goal.id === 'string' ? goal.id : undefined;
}

/** The names of the snapshots that these rows of `goals` and of `retired` still need. */
export function neededSnapshots(
  goals: Iterable<unknown> = [],
  retired: Iterable<unknown> = [],
): Set<unknown> {
  return new Set([
    ...[...goals].map(snapshotOf),
    ...[...retired].map((row) => isRecord(row) && row.snapshot),
  ]);
}

/**
 * Sessions whose rows have moved out of the live state, into one entry of a log of their own. A table's `get`
 * still finds them there, so code that is given a token need not know whether it has retired.
 */
export class RetiredSessions {
  readonly #store: Store;
  readonly #rows: Table<RetiredRow>;
  readonly #cache = new Map<string, Record<string, unknown>>();
  readonly #byConversation = new TokenIndex<RetiredRow>(({ conversationId }) => conversationId);

  static async open(store: Store): Promise<RetiredSessions> {
    return new RetiredSessions(store, await store.table('retired', retiredRow));
  }

  private constructor(store: Store, rows: Table<RetiredRow>) {
    this.#store = store;
    this.#rows = rows;
    store.retiredRow = (table, key) =>
      rows.has(key) && SESSION_TABLES.includes(table) ? this.#recordOf(key)[table] : undefined;
    this.#reindex();
    store.rolledBack.subscribe(() => this.#reindex());
  }

  all(): RetiredRow[] {
    return [...this.#rows.values()];
  }

  get(token: string): RetiredRow | undefined {
    return this.#rows.get(token);
  }

  tokensOf(conversationId: string): string[] {
    return this.#byConversation.tokens(conversationId);
  }

  add(session: Session): void {
    const { token, title, lastContactAt, archivedByAge, conversation } = session;
    const rows: Record<string, unknown> = {};
    for (const name of SESSION_TABLES) {
      const table = this.#store.uncheckedTable(name);
      rows[name] = table.get(token);
      table.delete(token);
    }
    this.#store.append(recordLog(token), { at: activeAt(session), rows: { ...rows, sessions: session } });
    const row = {
      ...{ token, title, lastContactAt, activeAt: activeAt(session), archivedByAge },
      conversationId: conversation?.id,
      snapshot: snapshotOf(rows.goals),
    };
    this.#rows.set(token, row);
    this.#byConversation.update(undefined, row);
  }

  /** Puts a session's rows back in their tables. False if it was not retired. */
  revive(token: string): boolean {
    if (!this.#rows.has(token)) return false;
    const record = this.#recordOf(token);
    let isWhole = record.sessions !== undefined;
    for (const name of SESSION_TABLES) {
      const table = this.#store.uncheckedTable(name);
      table.set(token, table.get(token));
      if (record[name] !== undefined && !table.has(token)) isWhole = false;
    }
    // What cannot be read may hold messages that were never delivered.
    if (isWhole) this.#store.removeLog(recordLog(token));
    else this.#store.setLogAside(recordLog(token));
    this.#forget(token);
    return true;
  }

  /** Deletes a session's rows and logs, whether it has retired or not. */
  erase(token: string): void {
    for (const name of [...SESSION_TABLES, 'attachments']) this.#store.uncheckedTable(name).delete(token);
    for (const log of [token, `run-${token}`, recordLog(token)]) this.#store.removeLog(log);
    this.#forget(token);
  }

  #forget(token: string): void {
    this.#byConversation.update(this.#rows.get(token), undefined);
    this.#rows.delete(token);
    this.#cache.delete(token);
  }

  #recordOf(token: string): Record<string, unknown> {
    const known = this.#cache.get(token);
    if (known) return known;
    const entry: unknown = this.#store.lastEntry(recordLog(token));
    const rows = isRecord(entry) && isRecord(entry.rows) ? entry.rows : {};
    if (this.#cache.size >= CACHED_RECORDS) this.#cache.clear();
    this.#cache.set(token, rows);
    return rows;
  }

  #reindex(): void {
    this.#cache.clear();
    this.#byConversation.clear();
    for (const row of this.#rows.values()) this.#byConversation.update(undefined, row);
  }
}
