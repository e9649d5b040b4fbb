import { isRecord, parseOrUndefined } from '../../core/json.ts';
import { type AppendFile, type Disk, readWhole } from './disk.ts';
import { HEADER_LINE, isCounter, refuseNewerFormat } from './format.ts';
import type { HistoryEntry } from './history.ts';
import type { Patch } from './patch.ts';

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

/** Whatever follows the last line end was being written at a crash, was never acknowledged, and is dropped. */
export async function readJournal(
  disk: Disk,
  generation: number,
): Promise<{ lines: JournalLine[]; damaged: boolean }> {
  const name = journalName(generation);
  const texts = (await readWhole(disk, name))?.toString().split('\n').slice(0, -1) ?? [];
  const values = texts.map(parseOrUndefined);
  const [first] = values;
  if (isRecord(first) && 'format' in first) {
    refuseNewerFormat(name, first.format);
    values.shift();
  }
  const lines = values.filter(isJournalLine);
  return { lines, damaged: lines.length < values.length };
}

/** Appends to one generation. Each start begins a new one, so nothing is ever written after a torn line. */
export class JournalWriter {
  readonly generation: number;
  bytes = 0;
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
    } catch (error) {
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
