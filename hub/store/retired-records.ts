// A retired session has a row in the table `retired`, and its other rows in the one entry of a log of its own.
import { isRecord } from '../../core/json.ts';

/** The prefix of that log's name, before the token. */
export const RETIRED_LOG = 'retired-';
const CACHED_RECORDS = 16;

/** The rows in such an entry, by table. */
export function retiredRowsIn(entry: unknown): Record<string, unknown> {
  return isRecord(entry) && isRecord(entry.rows) ? entry.rows : {};
}

/** Reads those entries, and remembers the latest few. */
export class RetiredRecords {
  /** By the row of `retired`, which is a new object each time that a session retires. */
  readonly #cache = new Map<unknown, Record<string, unknown>>();
  readonly #index: ReadonlyMap<string, unknown>;
  readonly #lastEntry: (log: string) => unknown;

  constructor(index: ReadonlyMap<string, unknown>, lastEntry: (log: string) => unknown) {
    this.#index = index;
    this.#lastEntry = lastEntry;
  }

  /** Undefined for a session that has not retired. */
  rowsOf(token: string): Record<string, unknown> | undefined {
    const row = this.#index.get(token);
    if (row === undefined) return undefined;
    const rows = this.#cache.get(row) ?? retiredRowsIn(this.#lastEntry(RETIRED_LOG + token));
    if (this.#cache.size >= CACHED_RECORDS) this.#cache.clear();
    this.#cache.set(row, rows);
    return rows;
  }
}
