import { isRecord, parseOrUndefined } from '../../core/json.ts';
import { type AppendFile, type Disk, FileGone, readWhole } from './disk.ts';
import { HEADER_LINE, isCounter, refuseNewerFormat } from './format.ts';
import type { HistoryEntry } from './history.ts';
import { rowsIn } from './table.ts';

/** By name, the rows of each by key. */
export type Tables = Map<string, Map<string, unknown>>;

/** What the store holds in memory. */
export interface LiveState {
  tables: Tables;
  /** History that so far is only in the journal. */
  recent: Map<string, HistoryEntry[]>;
  /** For each log, the `seq` up to which it is removed, until a compaction takes that out of its file. */
  removed: Map<string, number>;
  /** How long each log's file is known to be, so that a loss shows without reading it. */
  logBytes: Map<string, number>;
  historySeq: number;
}

/** One line: changes that happen together or not at all. */
export interface JournalLine {
  patches: Patch[];
  history: [log: string, entry: HistoryEntry][];
  /** Each log loses its entries up to and including that `seq`. */
  removed?: [log: string, through: number][];
}

export function journalName(generation: number): string {
  return `journal-${generation}.jsonl`;
}

export async function listGenerations(disk: Disk): Promise<number[]> {
  const numbers = (await disk.list()).map((name) => Number(/^journal-(\d+)\.jsonl$/.exec(name)?.[1]));
  return numbers.filter((number) => !Number.isNaN(number)).sort((a, b) => a - b);
}

/** How many lines of each generation have been synced. A journal that has fewer has lost some. */
export type Acknowledged = Map<number, number>;

const ACKNOWLEDGED_FILE = 'acknowledged.json';

/** It is written after the lines and never synced, so it may be behind them, and is never ahead. */
export function writeAcknowledged(disk: Disk, acknowledged: Acknowledged): void {
  disk.overwriteNow(ACKNOWLEDGED_FILE, `${JSON.stringify([...acknowledged]).padEnd(127)}\n`);
}

export async function readAcknowledged(disk: Disk): Promise<Acknowledged> {
  const [first = ''] = String((await readWhole(disk, ACKNOWLEDGED_FILE)) ?? '').split('\n');
  const pairs = parseOrUndefined(first);
  const isPair = (pair: unknown): boolean => Array.isArray(pair) && isCounter(pair[0]) && isCounter(pair[1]);
  return new Map(Array.isArray(pairs) && pairs.every(isPair) ? pairs : []);
}

function isJournalLine(value: unknown): value is JournalLine {
  if (!isRecord(value) || !Array.isArray(value.patches) || !Array.isArray(value.history)) return false;
  const { removed = [] } = value;
  return (
    Array.isArray(removed) &&
    removed.every((item) => typeof item?.[0] === 'string' && typeof item[1] === 'number') &&
    value.patches.every(
      (patch) => Array.isArray(patch?.[0]) && patch[0].every((step) => typeof step === 'string'),
    ) &&
    value.history.every((item) => typeof item?.[0] === 'string' && isCounter(item[1]?.seq))
  );
}

/** A torn last line that was not `acknowledged` was being written at a crash, and is dropped. */
export async function readJournal(
  disk: Disk,
  generation: number,
  acknowledged = 0,
): Promise<{ lines: JournalLine[]; damaged: boolean }> {
  const name = journalName(generation);
  const values = ((await readWhole(disk, name))?.toString() ?? '').split('\n').map(parseOrUndefined);
  const unended = values.pop();
  const [first] = values;
  if (isRecord(first) && 'format' in first) {
    refuseNewerFormat(name, first.format);
    values.shift();
  }
  if (values.length < acknowledged) values.push(unended);
  const lines = values.filter(isJournalLine);
  return { lines, damaged: lines.length < Math.max(values.length, acknowledged) };
}

/** Appends to one generation. Each start begins a new one, so nothing is ever written after a torn line. */
export class JournalWriter {
  readonly generation: number;
  bytes = 0;
  lines = 0;
  readonly #disk: Disk;
  #file: AppendFile | undefined;
  #hasLeftovers = false;

  constructor(disk: Disk, generation: number) {
    this.#disk = disk;
    this.generation = generation;
  }

  async append(line: JournalLine): Promise<void> {
    const text = `${this.bytes === 0 ? HEADER_LINE : ''}${JSON.stringify(line)}\n`;
    this.#file ??= await this.#disk.openForAppend(journalName(this.generation));
    if (this.#hasLeftovers) await this.#removeLeftovers();
    try {
      await this.#file.append(text);
      this.bytes += Buffer.byteLength(text);
      this.lines += 1;
    } catch (error) {
      if (error instanceof FileGone) throw error;
      // The change is being refused, so it must not come back at the next start.
      this.#hasLeftovers = true;
      await this.#removeLeftovers().catch(() => {});
      throw error;
    }
  }

  async close(): Promise<void> {
    await this.#file?.close();
    this.#file = undefined;
  }

  async #removeLeftovers(): Promise<void> {
    await this.#file?.truncate(this.bytes);
    this.#hasLeftovers = false;
  }
}

/** The changes that go to disk in one write. */
export class WriteBatch {
  readonly line: JournalLine = { patches: [], history: [] };
  readonly undo: ((state: LiveState) => void)[] = [];
  resolve: () => void = () => {};
  reject: (error: unknown) => void = () => {};
  readonly saved = new Promise<void>((resolve, reject) => Object.assign(this, { resolve, reject }));

  constructor() {
    this.saved.catch(() => {}); // Not every change has someone waiting for it.
  }

  rollBack(state: LiveState): void {
    for (const undo of this.undo.toReversed()) undo(state);
  }
}

/** Sets the value at a path. With no value, removes it. */
export type Patch = [path: string[], value?: unknown];

/** The patches that turn `before` into `after`. An array changes as a whole; `undefined` is absence. */
export function diff(path: string[], before: unknown, after: unknown, patches: Patch[] = []): Patch[] {
  if (before === after) return patches;
  if (isRecord(before) && isRecord(after)) {
    for (const key of Object.keys(after)) {
      if (before[key] !== after[key]) diff([...path, key], before[key], after[key], patches);
    }
    for (const key of Object.keys(before)) {
      if (before[key] !== undefined && !(key in after)) patches.push([[...path, key]]);
    }
  } else if (after === undefined) {
    patches.push([path]);
  } else if (!Array.isArray(after) || JSON.stringify(before) !== JSON.stringify(after)) {
    patches.push([path, after]);
  }
  return patches;
}

/** Applies a patch whose path starts with a table and a key. False if what it changes is not there. */
export function applyPatch(tables: Tables, [path, value]: Patch): boolean {
  const [name = '', key = '', ...inner] = path;
  const rows = rowsIn(tables, name);
  const field = inner.pop();
  if (field === undefined) {
    if (value === undefined) rows.delete(key);
    else rows.set(key, value);
    return true;
  }
  const parent = inner.reduce(
    (node, step) => (isRecord(node) && Object.hasOwn(node, step) ? node[step] : undefined),
    rows.get(key),
  );
  if (!isRecord(parent)) return false;
  if (value === undefined) delete parent[field];
  else parent[field] = value;
  return true;
}

export function addRemoval(state: LiveState, log: string, through: number): void {
  state.removed.set(log, Math.max(through, state.removed.get(log) ?? 0));
  state.historySeq = Math.max(state.historySeq, through);
}

export function addRecent(state: LiveState, log: string, entry: HistoryEntry): void {
  const entries = state.recent.get(log) ?? [];
  state.recent.set(log, entries);
  entries.push(entry);
  state.historySeq = Math.max(state.historySeq, entry.seq);
}

/** Each field is named by a key such as `budget.maxRounds`, or `''` for the whole row. */
export type FieldsByTable = Record<string, Record<string, unknown>>;

export function mayChange(patches: Patch[], fields: FieldsByTable): boolean {
  return patches.some(([[table = '', , name]]) =>
    Object.keys(fields[table] ?? {}).some((field) => !name || !field || field.split('.')[0] === name),
  );
}
