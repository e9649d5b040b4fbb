import { isDeepStrictEqual } from 'node:util';
import { snapshotOf } from '../retention/retired.ts';
import type { Cut } from './cut.ts';

/** A row as the store has it now. */
export type RowNow = (table: string, key: string) => unknown;

/**
 * Whether a log or a snapshot that the cut names may have gone before it was read: a session was deleted or
 * left retirement, or a goal ended. The hub removes them only once that change is on disk.
 */
export function isOvertaken({ tables }: Cut, now: RowNow): boolean {
  const rowsOf = (table: string) => [...(tables.get(table) ?? [])];
  return (
    rowsOf('sessions').some(([token]) => !now('sessions', token) && !now('retired', token)) ||
    rowsOf('retired').some(([token, row]) => !isDeepStrictEqual(row, now('retired', token))) ||
    rowsOf('goals').some(
      ([token, row]) => snapshotOf(row) && snapshotOf(row) !== snapshotOf(now('goals', token)),
    )
  );
}
