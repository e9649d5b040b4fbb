import { isRecord, parseOrUndefined } from '../../core/json.ts';
import type { Disk } from './disk.ts';
import { HEADER_LINE } from './format.ts';

/** `seq` comes first in a line and grows from line to line, so a page is found by bisection. */
export interface HistoryEntry {
  seq: number;
}

const CHUNK_BYTES = 64 * 1024;
const SCAN_BYTES = 256 * 1024;
const OVERLAP_BYTES = 1024;
const LINE_END = 0x0a;

/** An append-only file for each log. Nothing here is read at start-up. */
export class HistoryFiles {
  readonly #disk: Disk;
  readonly #onDamage: (name: string) => void;
  /** The latest removal. It moves lines, so a reader that it overtakes finds its place again. */
  #removal: Promise<unknown> = Promise.resolve();

  constructor(disk: Disk, onDamage: (name: string) => void) {
    this.#disk = disk;
    this.#onDamage = onDamage;
  }

  /** Entries with a `seq` below `before`, newest first. Damaged lines stay where they are and are skipped. */
  async *newestFirst(log: string, before: number): AsyncGenerator<HistoryEntry> {
    const name = fileOf(log);
    let below = before;
    for (let known: Promise<unknown> | undefined; known !== this.#removal; ) {
      known = this.#removal;
      await known;
      const ceiling = below;
      try {
        for await (const { text } of this.#linesBackwards(name, await this.#offsetAfter(name, below))) {
          if (known !== this.#removal) break;
          const entry = this.#parse(name, text);
          if (!entry || entry.seq >= ceiling) continue;
          below = entry.seq;
          yield entry;
        }
      } catch (error) {
        if (known === this.#removal) throw error;
      }
    }
  }

  /** Many times quicker than reading the entries, as nothing is decoded. A match must fit in `OVERLAP_BYTES`. */
  async matches(log: string, bytes: RegExp): Promise<boolean> {
    const [name, known] = [fileOf(log), this.#removal];
    await known;
    for (let end = (await this.#disk.size(name)) ?? 0; end > 0; end -= SCAN_BYTES) {
      const start = Math.max(0, end - SCAN_BYTES - OVERLAP_BYTES);
      const chunk = await this.#disk.read(name, start, end).catch(() => undefined);
      if (!chunk || known !== this.#removal || bytes.test(chunk.toString('latin1'))) return true;
    }
    return false;
  }

  /** Reads the whole file, and blocks meanwhile. */
  lastNow(log: string): HistoryEntry | undefined {
    const name = fileOf(log);
    const last = this.#disk.readNow(name)?.toString().split('\n').at(-2);
    return last === undefined ? undefined : this.#parse(name, last);
  }

  /** Takes out the entries up to `through`, and the file if that is all of them. Safe to repeat. */
  remove(log: string, through: number): Promise<void> {
    const removal = this.#keepAfter(fileOf(log), through);
    this.#removal = removal.catch(() => {});
    return removal;
  }

  async #keepAfter(name: string, through: number): Promise<void> {
    const size = await this.#disk.size(name);
    if (size === undefined) return;
    const kept: string[] = [];
    for await (const { text } of this.#linesBackwards(name, size)) {
      const seq = Number(/^\{"seq":(\d+),/.exec(text)?.[1]);
      if (seq <= through) break;
      if (seq) kept.push(`${text}\n`);
    }
    if (kept.length === 0) await this.#disk.remove(name);
    else await this.#disk.replace(name, HEADER_LINE + kept.reverse().join(''));
  }

  /** Safe to repeat: entries that the file already has are left out. */
  async append(log: string, entries: HistoryEntry[]): Promise<void> {
    const name = fileOf(log);
    const size = (await this.#disk.size(name)) ?? 0;
    let wholeBytes: number | undefined;
    let lastSeq: number | undefined;
    for await (const { text, end } of this.#linesBackwards(name, size)) {
      wholeBytes ??= end;
      const seq = this.#parse(name, text)?.seq;
      // One that is ahead of all we have is damaged, and must not make the new entries look like old ones.
      if (seq !== undefined && seq <= (entries.at(-1)?.seq ?? seq)) lastSeq = seq;
      if (lastSeq !== undefined) break;
    }
    const lines = entries
      .filter(({ seq }) => seq > (lastSeq ?? 0))
      .map((entry) => `${JSON.stringify(entry)}\n`);
    const file = await this.#disk.openForAppend(name);
    try {
      if ((wholeBytes ?? 0) < size) await file.truncate(wholeBytes ?? 0);
      // Also when there is nothing to add: what an earlier attempt wrote may not have been synced.
      await file.append((wholeBytes ? '' : HEADER_LINE) + lines.join(''));
    } finally {
      await file.close();
    }
  }

  #parse(name: string, text: string): HistoryEntry | undefined {
    const value = parseOrUndefined(text);
    if (isRecord(value) && typeof value.seq === 'number') return { ...value, seq: value.seq };
    if (!isRecord(value) || !('format' in value)) this.#onDamage(name);
    return undefined;
  }

  /** An offset close behind the last line whose `seq` is below `before`. */
  async #offsetAfter(name: string, before: number): Promise<number> {
    let low = 0;
    let high = (await this.#disk.size(name)) ?? 0;
    while (Number.isFinite(before) && high - low > 2 * CHUNK_BYTES) {
      const middle = Math.floor((low + high) / 2);
      const line = await this.#firstLineIn(name, middle, high);
      if (line && line.seq >= before) high = line.start;
      else low = middle;
    }
    return high;
  }

  /** Reads on past a line that is longer than a chunk. */
  async #firstLineIn(name: string, from: number, to: number) {
    for (let offset = from; offset < to; offset += CHUNK_BYTES - OVERLAP_BYTES) {
      const chunk = await this.#disk.read(name, offset, Math.min(offset + CHUNK_BYTES, to));
      const line = /\n\{"seq":(\d+),/.exec(chunk.toString('latin1'));
      if (line) return { seq: Number(line[1]), start: offset + line.index + 1 };
    }
    return undefined;
  }

  /** The whole lines that end at or before `offset`, last first, each with the offset that follows it. */
  async *#linesBackwards(name: string, offset: number): AsyncGenerator<{ text: string; end: number }> {
    let start = offset;
    let buffer: Buffer = Buffer.alloc(0);
    while (start > 0) {
      const from = Math.max(0, start - CHUNK_BYTES);
      buffer = Buffer.concat([await this.#disk.read(name, from, start), buffer]);
      start = from;
      let end = buffer.lastIndexOf(LINE_END);
      while (end >= 0) {
        const previous = end === 0 ? -1 : buffer.lastIndexOf(LINE_END, end - 1);
        if (previous < 0 && start > 0) break;
        yield { text: buffer.toString('utf8', previous + 1, end), end: start + end + 1 };
        end = previous;
      }
      buffer = buffer.subarray(0, end + 1);
    }
  }
}

export function fileOf(log: string): string {
  return `history/${encodeURIComponent(log)}.jsonl`;
}
