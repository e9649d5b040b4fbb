import { type FileHandle, open, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { tooBusy } from '../../core/wording/backup.ts';
import { LineSplitter } from '../../host/lines.ts';
import { folderDisk, ifMissing } from '../store/disk.ts';
import { fileOf, type HistoryEntry, logOf, parseEntry } from '../store/history.ts';
import type { LiveState, Tables } from '../store/journal.ts';
import { recover } from '../store/recover.ts';
import { STATE_FILE, StateFileAdapter } from '../store/state-file.ts';

const PROBE_BYTES = 64 * 1024;
const ATTEMPTS = 20;

/** The store at one moment. Its logs are read later, and leave out whatever has been added since. */
export class StoreView {
  readonly tables: Tables;
  readonly historySeq: number;
  /** Part of the store could not be read, and no hub has set that aside yet. */
  isDamaged = false;
  /** Logs in which `entries` has met a line that cannot be read. */
  readonly damagedLogs = new Set<string>();
  readonly #state: LiveState;
  readonly #folder: string;

  /** Only reads, so it needs no hub and is no concern of one that runs. */
  static async read(folder: string): Promise<StoreView> {
    const disk = folderDisk(folder);
    const stateFileStamp = async (): Promise<string> => {
      const found = await stat(join(folder, STATE_FILE)).catch(ifMissing);
      return `${found?.ino} ${found?.mtimeMs}`;
    };
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const before = await stateFileStamp();
      const recovered = await recover(disk, new StateFileAdapter(disk)).catch(ifMissing);
      // A hub removes a journal only after it has replaced the state file.
      if (!recovered || before !== (await stateFileStamp())) continue;
      const isDamaged = [...recovered.damaged.values()].includes('state');
      // Damage stays, where a read that met a write half-way does not.
      if (!isDamaged || attempt > 0)
        return Object.assign(new StoreView(folder, recovered.state), { isDamaged });
    }
    throw tooBusy(folder);
  }

  constructor(folder: string, state: LiveState) {
    this.tables = state.tables;
    this.historySeq = state.historySeq;
    this.#state = state;
    this.#folder = folder;
  }

  /** Some may turn out to be empty. */
  async logs(): Promise<string[]> {
    const files = await folderDisk(this.#folder).list('history');
    const stored = files.flatMap((file) => logOf(file) ?? []);
    return [...new Set([...stored, ...this.#state.recent.keys()])];
  }

  /** Whether its file is missing or shorter than it was, or has been found damaged. */
  async hasLostPartOf(log: string): Promise<boolean> {
    if (this.#state.removed.has(log)) return false;
    const size = (await stat(join(this.#folder, fileOf(log))).catch(ifMissing))?.size ?? 0;
    return this.damagedLogs.has(log) || size < (this.#state.logBytes.get(log) ?? 0);
  }

  async shortLogs(): Promise<string[]> {
    const short: string[] = [];
    for (const log of this.#state.logBytes.keys()) if (await this.hasLostPartOf(log)) short.push(log);
    return short;
  }

  /** Those with a `seq` above `after`, oldest first. */
  async *entries(log: string, after = 0): AsyncGenerator<HistoryEntry> {
    let last = Math.max(after, this.#state.removed.get(log) ?? 0);
    const recent = this.#state.recent.get(log) ?? [];
    const firstRecent = recent[0]?.seq ?? this.historySeq + 1;
    if (last + 1 < firstRecent) {
      for await (const entry of this.#stored(log, last)) {
        if (entry.seq >= firstRecent) break;
        if (entry.seq <= last) continue;
        last = entry.seq;
        yield entry;
      }
    }
    yield* recent.filter(({ seq }) => seq > last);
  }

  /** Through one handle, since the hub may replace the file meanwhile. */
  async *#stored(log: string, after: number): AsyncGenerator<HistoryEntry> {
    const file = await open(join(this.#folder, fileOf(log))).catch(ifMissing);
    if (!file) return;
    try {
      const start = after && (await offsetBefore(file, after));
      const lines = new LineSplitter(Number.POSITIVE_INFINITY);
      let end = start;
      for await (const chunk of file.createReadStream({ start, autoClose: false })) {
        end += chunk.length;
        for (const { bytes } of lines.push(chunk)) {
          const entry = parseEntry(String(bytes), () => this.damagedLogs.add(log));
          if (entry) yield entry;
        }
      }
      // Only past the length on record can an unfinished line be one that the hub is writing.
      if (lines.takeRest().length > 0 && end === this.#state.logBytes.get(log)) this.damagedLogs.add(log);
    } finally {
      await file.close();
    }
  }
}

/** The start of a line, near the end if possible, that comes before every entry above `seq`. */
async function offsetBefore(file: FileHandle, seq: number): Promise<number> {
  const { size } = await file.stat();
  const probe = Buffer.allocUnsafe(PROBE_BYTES);
  for (let back = PROBE_BYTES; back < size; back *= 2) {
    const { bytesRead } = await file.read(probe, 0, PROBE_BYTES, size - back);
    const line = /\n\{"seq":(\d+),/.exec(probe.toString('latin1', 0, bytesRead));
    if (line && Number(line[1]) <= seq) return size - back + line.index + 1;
  }
  return 0;
}
