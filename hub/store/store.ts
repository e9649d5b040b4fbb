import { basename } from 'node:path';
import type * as z from 'zod';
import { ApiError, codeOf, hubStopping, isOutOfSpace } from '../../core/errors.ts';
import type { Cancel } from '../lib/clock.ts';
import { Signal } from '../lib/signal.ts';
import { type Damage, setAside, setFileAside } from './damage.ts';
import { appendOnce, type Disk, FileGone } from './disk.ts';
import { FORMAT } from './format.ts';
import { fileOf, type HistoryEntry, HistoryFiles } from './history.ts';
import {
  type Acknowledged,
  addRecent,
  addRemoval,
  diff,
  type FieldsByTable,
  type JournalLine,
  JournalWriter,
  journalName,
  type LiveState,
  listGenerations,
  mayChange,
  type Patch,
  WriteBatch,
  writeAcknowledged,
} from './journal.ts';
import { type Recovered, recover } from './recover.ts';
import { retiredRowsReader } from './retired-records.ts';
import { SPARE_FILE, STATE_FILE, StateFileAdapter, stateDatabase } from './state-file.ts';
import { rowsIn, type Table } from './table.ts';

export interface StoreOptions {
  disk: Disk;
  /** There has been a store in this folder, so an empty one is a loss. */
  wasUsed?: boolean;
  /** The tables whose `get` also finds the row of a retired session. */
  sessionTables?: string[];
  onDamage(damage: Damage): void;
  onCompactionError(error: unknown): void;
  compactAfterBytes?: number;
}

/**
 * Tables of live state, and append-only logs of history. A change shows in memory at once. All changes made
 * before the next `await` reach the disk together or not at all, and `saved()` tells which.
 */
export class Store {
  /** A write failed, and memory is back at what the disk holds. */
  readonly rolledBack = new Signal<ApiError>();
  /** A line is on disk. A listener runs ahead of the next write, so it should only take note. */
  readonly committed = new Signal<JournalLine>();
  readonly retiredRowsOf: ReturnType<typeof retiredRowsReader>;
  /** Changes in the journal to records that have been lost. */
  readonly orphans: Patch[];
  readonly #options: StoreOptions;
  readonly #state: LiveState;
  readonly #adapter: StateFileAdapter;
  readonly #history: HistoryFiles;
  readonly #schemas = new Map<string, z.ZodType>();
  readonly #acknowledged: Acknowledged;
  #journal: JournalWriter;
  #gathering: WriteBatch | undefined;
  #writing: WriteBatch | undefined;
  #flushing: Promise<void> | undefined;
  #compacting: Promise<void> | undefined;
  #compactionAsked = false;
  /** The files hold a crash or damage that the next start would meet again. */
  #isCompactionOwed = false;
  /** Files have gone, and no change counts until a compaction has replaced them. */
  #isOnlyInMemory = false;
  #hasStateFile = false;
  #closed = false;

  static async open(options: StoreOptions): Promise<Store> {
    const adapter = new StateFileAdapter(options.disk);
    const recovered = await recover(options.disk, adapter, options.wasUsed);
    const { state, damaged, replayed, knowsLogs } = recovered;
    const store = new Store(options, adapter, recovered);
    for (const [file, kind] of damaged)
      store.#report({ kind, file, copy: await setFileAside(options.disk, file) });
    if (!knowsLogs) await store.#history.measure(new Set([...state.recent.keys(), ...state.removed.keys()]));
    await store.#history.check(state.logBytes.keys());
    if (adapter.found === 'nothing' && damaged.size === 0) await store.#startCompaction();
    else if (replayed) await store.#syncReplayed();
    else store.#isCompactionOwed ||= !knowsLogs || (await options.disk.size(SPARE_FILE)) !== adapter.bytes;
    store.#hasStateFile = options.disk.has(STATE_FILE);
    return store;
  }

  private constructor(options: StoreOptions, adapter: StateFileAdapter, recovered: Recovered) {
    this.#options = options;
    this.#adapter = adapter;
    this.#state = recovered.state;
    this.#acknowledged = recovered.acknowledged;
    this.orphans = recovered.orphans;
    const retired = rowsIn(this.#state.tables, 'retired');
    this.retiredRowsOf = retiredRowsReader(retired, (log) => this.lastEntry(log));
    this.#history = new HistoryFiles(options.disk, (damage) => this.#report(damage), this.#state.logBytes);
    this.#journal = new JournalWriter(options.disk, recovered.nextGeneration);
  }

  /** Opens a table, once. A field added to `schema` later must be optional or have a default. */
  async table<Row>(name: string, schema: z.ZodType<Row>): Promise<Table<Row>> {
    const rows = new Map<string, Row>();
    const invalid: [string, unknown][] = [];
    let spare: LiveState | undefined;
    for (const [key, stored] of this.#state.tables.get(name) ?? []) {
      let { data } = schema.safeParse(stored);
      if (data === undefined) {
        invalid.push([key, stored]);
        spare ??= await this.#readSpare();
        data = schema.safeParse(spare.tables.get(name)?.get(key)).data;
      }
      if (data !== undefined) rows.set(key, data);
    }
    if (invalid.length > 0) {
      const copy = await setAside(this.#options.disk, `${name}.json`, JSON.stringify(invalid));
      this.#report({ kind: 'records', copy });
    }
    // What parsing changed is journalled too, so that later patches find on disk what they found in memory.
    const stored = rowsIn(this.#state.tables, name);
    for (const key of [...stored.keys()]) this.#write(name, key, rows.get(key));
    this.#schemas.set(name, schema);
    return this.uncheckedTable(name) as Table<Row>;
  }

  /** A table as it is stored, opened or not: for moving and deleting records that are another's to read. */
  uncheckedTable(name: string): Table<unknown> {
    const retired = (key: string): unknown => {
      if (!this.#options.sessionTables?.includes(name)) return undefined;
      const [row, schema] = [this.retiredRowsOf(key)?.[name], this.#schemas.get(name)];
      return row !== undefined && schema ? schema.safeParse(row).data : row;
    };
    const rows = rowsIn(this.#state.tables, name);
    return {
      get size() {
        return rows.size;
      },
      get: (key) => rows.get(key) ?? retired(key),
      has: (key) => rows.has(key),
      values: () => rows.values(),
      entries: () => rows.entries(),
      set: (key, row) => this.#write(name, key, row),
      delete: (key) => this.#write(name, key, undefined),
    };
  }

  append<Entry extends { at: number }>(log: string, entry: Entry): HistoryEntry & Entry {
    const { line, undo } = this.#batch();
    // Never behind the clock, so that it still grows after a state file has been lost.
    const numbered = { seq: Math.max(this.#state.historySeq + 1, Math.floor(entry.at)), ...entry };
    addRecent(this.#state, log, numbered);
    line.history.push([log, numbered]);
    undo.push((state) => state.recent.get(log)?.pop());
    return numbered;
  }

  /** Removes a log's entries up to `through`, by default all so far. Their bytes go at the next compaction. */
  removeLog(log: string, through = this.#state.historySeq): void {
    const { line, undo } = this.#batch();
    const before = this.#state.removed.get(log);
    addRemoval(this.#state, log, through);
    line.removed ??= [];
    line.removed.push([log, through]);
    undo.push(({ removed }) => (before === undefined ? removed.delete(log) : removed.set(log, before)));
  }

  /** Reports a short log as damaged, and keeps a copy of its file. */
  setLogAside(log: string): void {
    const { disk } = this.#options;
    const file = fileOf(log);
    const content = disk.readNow(file);
    if (!content) return;
    setAside(disk, basename(file), content).then(
      (copy) => this.#report({ kind: 'records', copy }),
      () => this.#report({ kind: 'line', file }),
    );
  }

  /** The logs that have any entry. */
  logs(): string[] {
    const { logBytes, recent, removed } = this.#state;
    const stored = [...logBytes].flatMap(([log, bytes]) => (bytes > 0 ? log : []));
    return [...new Set([...stored, ...recent.keys()])].filter((log) => !removed.has(log));
  }

  /** The newest entry of a log that is only ever a few lines long. It may block to read them. */
  lastEntry(log: string): HistoryEntry | undefined {
    const entry = this.#state.recent.get(log)?.at(-1) ?? this.#history.lastNow(log);
    return entry && entry.seq > (this.#state.removed.get(log) ?? 0) ? entry : undefined;
  }

  /** A log's entries with a `seq` below `before`, newest first, as they stand at this call. */
  history<Entry>(log: string, before = Number.POSITIVE_INFINITY): AsyncGenerator<HistoryEntry & Entry> {
    const recent = this.#state.recent.get(log) ?? [];
    const newest = recent.slice(0, recent.findLastIndex(({ seq }) => seq < before) + 1);
    const older = this.#history.newestFirst(
      log,
      Math.min(before, recent[0]?.seq ?? this.#state.historySeq + 1),
    );
    const removedThrough = this.#state.removed.get(log) ?? 0;
    return (async function* () {
      yield* newest.filter(({ seq }) => seq > removedThrough).reverse();
      if (!removedThrough) return yield* older;
      for await (const entry of older) {
        if (entry.seq <= removedThrough) return;
        yield entry;
      }
    })() as AsyncGenerator<HistoryEntry & Entry>;
  }

  /** False only if no entry of the log matches. `bytes` is tried on JSON in UTF-8, a character for each byte. */
  async mayMatch(log: string, bytes: RegExp): Promise<boolean> {
    const recent = Buffer.from(JSON.stringify(this.#state.recent.get(log) ?? []));
    return bytes.test(recent.toString('latin1')) || this.#history.matches(log, bytes);
  }

  /** Like `committed`, for the lines that may have changed one of these fields. */
  watch(fields: FieldsByTable, listener: (patches: Patch[]) => void): Cancel {
    return this.committed.subscribe(({ patches }) => mayChange(patches, fields) && listener(patches));
  }

  /** Resolves when every change made so far is on disk. Rejects if they had to be undone. */
  saved(): Promise<void> {
    return (this.#gathering ?? this.#writing)?.saved ?? Promise.resolve();
  }

  /** Calls `listener` once every change so far is on disk or has been undone, so that it tells only what holds. */
  whenSettled(listener: () => void): void {
    this.saved().then(listener, listener);
  }

  /** A copy of what the disk holds now. Its rows are shared with the store, and never change. */
  savedState(): LiveState {
    const { tables, recent, removed, logBytes, historySeq } = this.#state;
    const saved: LiveState = {
      tables: new Map([...tables].map(([name, rows]) => [name, new Map(rows)])),
      recent: new Map([...recent].map(([log, entries]) => [log, [...entries]])),
      removed: new Map(removed),
      logBytes: new Map(logBytes),
      historySeq,
    };
    this.#gathering?.rollBack(saved);
    this.#writing?.rollBack(saved);
    return saved;
  }

  /** Compacts all changes so far, after which no file holds what they deleted. */
  async compact(): Promise<void> {
    await this.saved();
    const { generation } = this.#journal;
    this.#compactionAsked = true;
    while (this.#journal.generation === generation && !this.#closed)
      await (this.#compacting ?? this.#writing?.saved.catch(() => {}) ?? this.#startCompaction());
    await this.#compacting;
  }

  /**
   * Runs the compaction that a crash or damage has left to do. It syncs a file for each log, so nobody waits
   * for it. Damage is found again until then, so whatever tells of it should be saved first.
   */
  compactIfOwed(): void {
    if (!this.#isCompactionOwed) return;
    this.#compactionAsked = true;
    if (!this.#writing && !this.#compacting) void this.#startCompaction();
  }

  async close(): Promise<void> {
    // While a loss can still be stored.
    for (const log of [...this.#state.recent.keys()])
      await this.#history.checkEnd(log).catch(this.#options.onCompactionError);
    if (this.#hasLostStateFile()) this.#report({ kind: 'removed' });
    this.#closed = true;
    await this.#flushing;
    await this.#compacting;
    if (this.#journal.bytes > 0 || this.#isOnlyInMemory) await this.#startCompaction();
    await this.#journal.close();
  }

  /** After a crash, the last journal may have been written and not synced. */
  async #syncReplayed(): Promise<void> {
    const { disk, onCompactionError } = this.#options;
    const name = journalName(this.#journal.generation - 1);
    if (disk.has(name)) await appendOnce(disk, name).catch(onCompactionError);
    this.#isCompactionOwed = true;
  }

  #report(damage: Damage): void {
    this.#isCompactionOwed ||= damage.kind !== 'line';
    // Or the next start would find the same logs short, after the notice has been dismissed.
    this.#compactionAsked ||= damage.kind === 'logs' && this.#hasStateFile;
    this.#isOnlyInMemory ||= damage.kind === 'removed';
    this.#options.onDamage(damage);
  }

  /** The state as the other copy of the state file gives it. */
  async #readSpare(): Promise<LiveState> {
    const { disk } = this.#options;
    return (await recover(disk, new StateFileAdapter(disk, [SPARE_FILE]))).state;
  }

  #hasLostStateFile(): boolean {
    return this.#hasStateFile && !this.#isOnlyInMemory && !this.#options.disk.has(STATE_FILE);
  }

  /** A line counts only in a journal that the next start will find, after a state file that it will find. */
  async #appendToJournal(line: JournalLine): Promise<void> {
    if (this.#hasLostStateFile()) this.#report({ kind: 'removed' });
    if (this.#isOnlyInMemory) await this.#writeAllAgain();
    try {
      await this.#journal.append(line);
    } catch (error) {
      if (!(error instanceof FileGone)) throw error;
      this.#report({ kind: 'removed' });
      await this.#writeAllAgain();
      await this.#journal.append(line);
    }
    this.#acknowledged.set(this.#journal.generation, this.#journal.lines);
    writeAcknowledged(this.#options.disk, this.#acknowledged);
  }

  async #writeAllAgain(): Promise<void> {
    await this.#compacting;
    await this.#history.check(this.#state.logBytes.keys());
    this.#isOnlyInMemory = true;
    await this.#startCompaction();
    if (this.#isOnlyInMemory) throw new FileGone(STATE_FILE);
  }

  #write(table: string, key: string, row: unknown): void {
    const before = this.#state.tables.get(table)?.get(key);
    const patches = diff([table, key], before, row);
    if (patches.length === 0) return;
    const put = (state: LiveState, value: unknown): unknown =>
      value === undefined ? state.tables.get(table)?.delete(key) : state.tables.get(table)?.set(key, value);
    const { line, undo } = this.#batch();
    put(this.#state, row);
    for (const patch of patches) line.patches.push(patch);
    undo.push((state) => put(state, before));
  }

  #batch(): WriteBatch {
    if (this.#closed) throw hubStopping();
    this.#gathering ??= new WriteBatch();
    this.#flushing ??= Promise.resolve().then(() => this.#flush());
    return this.#gathering;
  }

  async #flush(): Promise<void> {
    for (let batch = this.#gathering; batch; batch = this.#gathering) {
      this.#gathering = undefined;
      this.#writing = batch;
      try {
        await this.#appendToJournal(batch.line);
        this.#writing = undefined;
        batch.resolve();
        this.committed.emit(batch.line);
        const dueBytes = this.#options.compactAfterBytes ?? Math.max(2 * 1024 * 1024, this.#adapter.bytes);
        const isDue = this.#compactionAsked || this.#journal.bytes > dueBytes;
        if (isDue && !this.#compacting) void this.#startCompaction();
      } catch (error) {
        this.#refuse(batch, error);
      }
    }
    this.#flushing = undefined;
  }

  /** Later changes were decided on top of the failed ones, so they go too. */
  #refuse(failed: WriteBatch, error: unknown): void {
    const batches = this.#gathering ? [this.#gathering, failed] : [failed];
    this.#gathering = undefined;
    this.#writing = undefined;
    for (const batch of batches) {
      batch.rollBack(this.#state);
      batch.reject(storageError(error));
    }
    this.rolledBack.emit(storageError(error));
  }

  /** Called only between writes. It starts a new journal at once, and saves the old state in the background. */
  #startCompaction(): Promise<void> {
    this.#compactionAsked = false;
    this.#isCompactionOwed = false;
    const saved = this.savedState();
    const finished = this.#journal;
    this.#journal = new JournalWriter(this.#options.disk, finished.generation + 1);
    this.#compacting = this.#writeCompacted(saved, finished)
      .catch(this.#options.onCompactionError) // The journals stay, so nothing is lost.
      .finally(() => {
        this.#compacting = undefined;
      });
    return this.#compacting;
  }

  async #writeCompacted(
    { tables, recent, removed, historySeq }: LiveState,
    finished: JournalWriter,
  ): Promise<void> {
    const { disk } = this.#options;
    await finished.close();
    // Each is tried, since on a full disk one that needs room must not hold up those that free it.
    const failures: unknown[] = [];
    for (const [log, through] of removed)
      await this.#history.remove(log, through).catch((error: unknown) => failures.push(error));
    if (failures.length > 0) throw failures[0];
    for (const [log, entries] of recent) {
      const kept = entries.filter(({ seq }) => seq > (removed.get(log) ?? 0));
      if (kept.length > 0) await this.#history.append(log, kept);
      const live = this.#state.recent.get(log) ?? [];
      live.splice(0, entries.length);
      if (live.length === 0) this.#state.recent.delete(log);
    }
    for (const [log, through] of removed)
      if (this.#state.removed.get(log) === through) this.#state.removed.delete(log);
    const database = stateDatabase(this.#adapter);
    const rows = Object.fromEntries([...tables].map(([name, table]) => [name, [...table]]));
    const logBytes = Object.fromEntries(this.#state.logBytes);
    database.data = { format: FORMAT, journal: finished.generation + 1, historySeq, logBytes, tables: rows };
    await database.write();
    this.#hasStateFile = true;
    this.#isOnlyInMemory = false;
    for (const generation of this.#acknowledged.keys())
      if (generation <= finished.generation) this.#acknowledged.delete(generation);
    for (const generation of await listGenerations(disk)) {
      if (generation <= finished.generation) await disk.remove(journalName(generation));
    }
  }
}

export function storageError(error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  const code = codeOf(error);
  return isOutOfSpace(error)
    ? new ApiError(507, 'disk_full', {
        en: 'The disk is full, so nothing was saved. Free some space and try again.',
        zh: '磁盘已满，内容没有保存。请清理空间后重试。',
      })
    : new ApiError(507, 'not_saved', {
        en: `Nothing was saved: the disk answered ${code ?? 'with an error'}.`,
        zh: `内容没有保存：磁盘返回了 ${code ?? '错误'}。`,
      });
}
