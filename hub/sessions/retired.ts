import * as z from 'zod';
import type { Session } from '../../core/session/session.ts';
import type { DataCatalog } from '../data.ts';
import { RETIRED_LOG } from '../store/retired-records.ts';
import type { Store } from '../store/store.ts';
import { type Table, TokenIndex } from '../store/table.ts';

/** What it takes to list, search and find a retired session without reading its record, and its rows' folders. */
const retiredRow = z.looseObject({
  token: z.string(),
  title: z.string(),
  lastContactAt: z.number(),
  activeAt: z.number(),
  archivedByAge: z.boolean().optional(),
  conversationId: z.string().optional(),
});
type RetiredRow = z.infer<typeof retiredRow>;

/** When a session's agent, or the person by ending, restoring or writing to it, last did anything. */
export function activeAt({ lastContactAt, stateSince, revivedAt = 0, queue }: Session): number {
  return Math.max(
    lastContactAt,
    stateSince,
    revivedAt,
    ...Object.values(queue).map(({ message }) => message.at),
  );
}

/**
 * Sessions whose rows have moved out of the live state, into one entry of a log of their own. A table's `get`
 * still finds them there, so code that is given a token need not know whether it has retired.
 */
export class RetiredSessions {
  readonly #store: Store;
  readonly #rows: Table<RetiredRow>;
  readonly #catalog: DataCatalog;
  readonly #byConversation = new TokenIndex<RetiredRow>(({ conversationId }) => conversationId);

  static async open(store: Store, catalog: DataCatalog): Promise<RetiredSessions> {
    return new RetiredSessions(store, catalog, await store.table('retired', retiredRow));
  }

  private constructor(store: Store, catalog: DataCatalog, rows: Table<RetiredRow>) {
    this.#store = store;
    this.#rows = rows;
    this.#catalog = catalog;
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
    for (const name of this.#catalog.sessionTables) {
      const table = this.#store.uncheckedTable(name);
      rows[name] = table.get(token);
      table.delete(token);
    }
    this.#store.append(RETIRED_LOG + token, { at: activeAt(session), rows: { ...rows, sessions: session } });
    const row = {
      ...{ token, title, lastContactAt, activeAt: activeAt(session), archivedByAge },
      conversationId: conversation?.id,
      ...this.#catalog.foldersOf((table) => rows[table]),
    };
    this.#rows.set(token, row);
    this.#byConversation.update(undefined, row);
  }

  /** Puts a session's rows back in their tables. False if it was not retired. */
  revive(token: string): boolean {
    const record = this.#store.retiredRowsOf(token);
    if (!record) return false;
    let isWhole = record.sessions !== undefined;
    for (const name of this.#catalog.sessionTables) {
      const table = this.#store.uncheckedTable(name);
      table.set(token, table.get(token));
      if (record[name] !== undefined && !table.has(token)) isWhole = false;
    }
    // What cannot be read may hold messages that were never delivered.
    if (isWhole) this.#store.removeLog(RETIRED_LOG + token);
    else this.#store.setLogAside(RETIRED_LOG + token);
    this.#forget(token);
    return true;
  }

  /** Deletes a session's rows and logs, whether it has retired or not. */
  erase(token: string): void {
    for (const name of [...this.#catalog.sessionTables, 'attachments'])
      this.#store.uncheckedTable(name).delete(token);
    for (const prefix of this.#catalog.sessionLogs) this.#store.removeLog(prefix + token);
    this.#forget(token);
  }

  #forget(token: string): void {
    this.#byConversation.update(this.#rows.get(token), undefined);
    this.#rows.delete(token);
  }

  #reindex(): void {
    this.#byConversation.clear();
    for (const row of this.#rows.values()) this.#byConversation.update(undefined, row);
  }
}
