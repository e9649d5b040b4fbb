// A retired session has a row in the table `retired`, and its other rows in the one entry of a log of its own.
import { isRecord } from '../../core/json.ts';

/** The prefix of that log's name, before the token. */
export const RETIRED_LOG = 'retired-';
const CACHED_RECORDS = 16;

/** The rows in such an entry, by table. */
export function retiredRowsIn(entry: unknown): Record<string, unknown> {
  return isRecord(entry) && isRecord(entry.rows) ? entry.rows : {};
}

/** Reads those entries, and remembers the latest few. It gives undefined for a session that has not retired. */
export function retiredRowsReader(index: ReadonlyMap<string, unknown>, lastEntry: (log: string) => unknown) {
  /** By the row of `retired`, which is a new object each time that a session retires. */
  const cache = new Map<unknown, Record<string, unknown>>();
  return (token: string): Record<string, unknown> | undefined => {
    const row = index.get(token);
    if (row === undefined) return undefined;
    const rows = cache.get(row) ?? retiredRowsIn(lastEntry(RETIRED_LOG + token));
    if (cache.size >= CACHED_RECORDS) cache.clear();
    cache.set(row, rows);
    return rows;
  };
}
