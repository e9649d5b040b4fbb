import { watch } from 'node:fs';
import { open } from 'node:fs/promises';
import type { Cancel, Clock } from './clock.ts';

const TAIL_BYTES = 32_768;
const SETTLE_MS = 250;

type Entry = Record<string, unknown>;

async function lastEntries(path: string): Promise<Entry[]> {
  const file = await open(path);
  try {
    const position = Math.max(0, (await file.stat()).size - TAIL_BYTES);
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(TAIL_BYTES), position });
    const lines = buffer.toString('utf8', 0, bytesRead).split('\n');
    // The first may have lost its start, and the last may not have its end yet.
    return lines.slice(position > 0 ? 1 : 0, -1).map((line) => JSON.parse(line || '{}'));
  } finally {
    await file.close();
  }
}

/**
 * Gives a client's transcript's last entries, at the start and whenever it has grown, until it is cancelled.
 * Nothing, if the file is on another machine or not written yet.
 */
export function watchTranscript(
  path: string,
  clock: Clock,
  onEntries: (entries: Entry[]) => void,
): Cancel | undefined {
  let isWatching = true;
  let cancelRead: Cancel | undefined;
  const readSoon = (): void => {
    cancelRead ??= clock.after(SETTLE_MS, () => {
      cancelRead = undefined;
      // The format is the client's own, so one that we cannot read only means that we learn nothing.
      lastEntries(path)
        .then((entries) => isWatching && onEntries(entries))
        .catch(() => {});
    });
  };
  try {
    const watcher = watch(path, readSoon).on('error', () => {});
    readSoon();
    return () => {
      isWatching = false;
      watcher.close();
      cancelRead?.();
    };
  } catch {
    return undefined;
  }
}
