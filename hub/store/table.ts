/** Records by key, in order of creation. A record is replaced, never changed in place. */
export class Table<Row> {
  readonly #rows: ReadonlyMap<string, Row>;
  readonly #write: (key: string, row: Row | undefined) => void;
  readonly #retired: (key: string) => Row | undefined;

  constructor(
    rows: ReadonlyMap<string, Row>,
    write: (key: string, row: Row | undefined) => void,
    retired: (key: string) => Row | undefined = () => undefined,
  ) {
    this.#rows = rows;
    this.#write = write;
    this.#retired = retired;
  }

  get size(): number {
    return this.#rows.size;
  }

  /** Also finds a retired record, which nothing else here counts or lists. */
  get(key: string): Row | undefined {
    return this.#rows.get(key) ?? this.#retired(key);
  }

  has(key: string): boolean {
    return this.#rows.has(key);
  }

  values(): IterableIterator<Row> {
    return this.#rows.values();
  }

  entries(): IterableIterator<[string, Row]> {
    return this.#rows.entries();
  }

  set(key: string, row: Row): void {
    this.#write(key, row);
  }

  delete(key: string): void {
    this.#write(key, undefined);
  }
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
