import pLimit from 'p-limit';
import { isRecord, parseOrUndefined } from '../../core/json.ts';
import type { Damage } from './damage.ts';
import { appendOnce, type Disk } from './disk.ts';
import { HEADER_LINE } from './format.ts';

/** `seq` comes first in a line and grows from line to line, so a page is found by bisection. */
export interface HistoryEntry {
  seq: number;
}

const CHUNK_BYTES = 64 * 1024;
const SCAN_BYTES = 256 * 1024;
const OVERLAP_BYTES = 1024;
const LINE_END = 0x0a;
const FILES_AT_ONCE = 16;

/** An append-only file for each log. Start-up looks at their lengths, and reads none. */
export class HistoryFiles {
  readonly #disk: Disk;
  readonly #onDamage: (damage: Damage) => void;
  readonly #bytes: Map<string, number>;
  /** The latest removal. It moves lines, so a reader that it overtakes finds its place again. */
  #removal: Promise<unknown> = Promise.resolve();

  /** It keeps `bytes`, the length of each log's file, up to date. */
  constructor(disk: Disk, onDamage: (damage: Damage) => void, bytes = new Map<string, number>()) {
    this.#disk = disk;
    this.#onDamage = onDamage;
    this.#bytes = bytes;
  }

  /**
   * For logs whose length is not on record. One that is empty or ends in the middle of a line has been longer,
   * unless it is among those that a crash may have caught being written.
   */
  async measure(unfinished: Set<string>): Promise<void> {
    const stored = (await this.#disk.list('history')).flatMap((file) => logOf(file) ?? []);
    const logs = stored.filter((log) => !unfinished.has(log));
    await pLimit(FILES_AT_ONCE).map(logs, async (log) => {
      const size = (await this.#disk.size(fileOf(log))) ?? 0;
      this.#bytes.set(log, (await this.#endsInLine(fileOf(log), size)) || size === 0 ? size + 1 : size);
    });
  }

  /** Reports, once, those that are missing or shorter than they were. */
  async check(logs: Iterable<string>): Promise<void> {
    const files: string[] = [];
    await pLimit(FILES_AT_ONCE).map(logs, async (log) => {
      const [name, expected] = [fileOf(log), this.#bytes.get(log)];
      if (!expected) return;
      const size = (await this.#disk.size(name)) ?? 0;
      if (size >= expected || this.#bytes.get(log) !== expected) return;
      this.#bytes.set(log, size);
      files.push(name);
      // What is left of the last line may be all of it, and must not be taken for a torn append.
      if (await this.#endsInLine(name, size)) await appendOnce(this.#disk, name, '\n').catch(() => {});
    });
    if (files.length > 0) this.#onDamage({ kind: 'logs', files: files.sort() });
  }

  /** Also finds an end that has been overwritten, which would pass for a torn append and be cut off. */
  async checkEnd(log: string): Promise<void> {
    await this.check([log]);
    const [name, expected] = [fileOf(log), this.#bytes.get(log)];
    if (!expected || expected !== (await this.#disk.size(name))) return;
    const isOverwritten = await this.#endsInLine(name, expected).catch(() => false);
    if (!isOverwritten || this.#bytes.get(log) !== expected) return;
    this.#onDamage({ kind: 'line', file: name });
    await appendOnce(this.#disk, name, '\n').catch(() => {});
  }

  async #endsInLine(name: string, size: number): Promise<boolean> {
    return size > 0 && (await this.#disk.read(name, size - 1, size))[0] !== LINE_END;
  }

  /** Entries with a `seq` below `before`, newest first. Damaged lines stay where they are and are skipped. */
  async *newestFirst(log: string, before: number): AsyncGenerator<HistoryEntry> {
    const name = fileOf(log);
    await this.checkEnd(log);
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
    const removal = this.#keepAfter(log, through);
    this.#removal = removal.catch(() => {});
    return removal;
  }

  async #keepAfter(log: string, through: number): Promise<void> {
    const name = fileOf(log);
    this.#bytes.delete(log);
    const size = await this.#disk.size(name);
    if (size === undefined) return;
    const kept: string[] = [];
    for await (const { text } of this.#linesBackwards(name, size)) {
      const seq = Number(/^\{"seq":(\d+),/.exec(text)?.[1]);
      if (seq <= through) break;
      if (seq) kept.push(`${text}\n`);
    }
    if (kept.length === 0) return this.#disk.remove(name);
    const content = Buffer.from(HEADER_LINE + kept.reverse().join(''));
    await this.#disk.replace(name, content);
    this.#bytes.set(log, content.length);
  }

  /** Safe to repeat: entries that the file already has are left out. */
  async append(log: string, entries: HistoryEntry[]): Promise<void> {
    const name = fileOf(log);
    await this.checkEnd(log);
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
    const text = (wholeBytes ? '' : HEADER_LINE) + lines.join('');
    const file = await this.#disk.openForAppend(name);
    try {
      if ((wholeBytes ?? 0) < size) await file.truncate(wholeBytes ?? 0);
      // Also when there is nothing to add: what an earlier attempt wrote may not have been synced.
      await file.append(text);
      this.#bytes.set(log, (wholeBytes ?? 0) + Buffer.byteLength(text));
    } finally {
      await file.close();
    }
  }

  #parse(file: string, text: string): HistoryEntry | undefined {
    return parseEntry(text, () => this.#onDamage({ kind: 'line', file }));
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

/** The log that a file in `history/` holds. Undefined for a file that is not ours. */
export function logOf(file: string): string | undefined {
  const encoded = /^((?:[\w.!~*'()-]|%[0-9A-F]{2})+)\.jsonl$/.exec(file)?.[1];
  return encoded && decodeURIComponent(encoded);
}

/** Undefined for the file's first line, and for a damaged one. */
export function parseEntry(text: string, onDamage: () => void): HistoryEntry | undefined {
  const value = parseOrUndefined(text);
  if (isRecord(value) && typeof value.seq === 'number') return { ...value, seq: value.seq };
  if (text.trim() && !(isRecord(value) && 'format' in value)) onDamage();
  return undefined;
}
