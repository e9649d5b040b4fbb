/** Records by key, in order of creation. A record is replaced, never changed in place. */
export interface Table<Row> extends Pick<ReadonlyMap<string, Row>, 'size' | 'has' | 'values' | 'entries'> {
  /** Also finds a retired record, which nothing else here counts or lists. */
  get(key: string): Row | undefined;
  set(key: string, row: Row): void;
  delete(key: string): void;
}

/** The rows of a table, which is added if it is not there. */
export function rowsIn(tables: Map<string, Map<string, unknown>>, name: string): Map<string, unknown> {
  const rows = tables.get(name) ?? new Map<string, unknown>();
  tables.set(name, rows);
  return rows;
}

/** Tokens by some value that their records have. */
export class TokenIndex<Row extends { token: string }> {
  readonly #tokens = new Map<string, Set<string>>();
  readonly #keyOf: (row: Row) => string | undefined;

  constructor(keyOf: (row: Row) => string | undefined) {
    this.#keyOf = keyOf;
  }

  tokens(key: string): string[] {
    return [...(this.#tokens.get(key) ?? [])];
  }

  update(before: Row | undefined, after: Row | undefined): void {
    const [from, to] = [before && this.#keyOf(before), after && this.#keyOf(after)];
    if (from === to) return;
    if (before && from && this.#tokens.get(from)?.delete(before.token) && !this.#tokens.get(from)?.size)
      this.#tokens.delete(from);
    if (after && to) this.#tokens.set(to, (this.#tokens.get(to) ?? new Set()).add(after.token));
  }

  clear(): void {
    this.#tokens.clear();
  }
}
