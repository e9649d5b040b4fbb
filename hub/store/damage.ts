import { createHash } from 'node:crypto';
import { type Disk, readWhole } from './disk.ts';

/** What the store found wrong. Files are named from its folder, and a `copy` keeps what was there. */
export type Damage =
  /** The state file was unreadable or missing, and was put together again with nothing lost. */
  | { kind: 'repaired'; file: string; copy?: string }
  /** Part of a state file or a journal is gone, so any record may be missing or out of date. */
  | { kind: 'state'; file: string; copy?: string }
  /** Some records could not be read. The others are as they were. */
  | { kind: 'records'; copy: string }
  /** Logs that have just been found missing or cut short. */
  | { kind: 'logs'; files: string[] }
  /** A log has a line that cannot be read. It stays there, so it is met at every reading. */
  | { kind: 'line'; file: string }
  /** Files went from under the open store, which writes what it has in memory again. */
  | { kind: 'removed' };

/** Keeps a copy for the person. It is named by content, so that the same damage is kept once. */
export async function setAside(disk: Disk, name: string, content: Buffer | string): Promise<string> {
  const copy = `damaged/${createHash('sha256').update(content).digest('hex').slice(0, 8)}-${name}`;
  await disk.replace(copy, content);
  return copy;
}

/**
 * Undefined if there was nothing to keep. An empty copy is left all the same, since it keeps sweeps away from
 * the files that have lost their owner.
 */
export async function setFileAside(disk: Disk, name: string): Promise<string | undefined> {
  const content = (await readWhole(disk, name)) ?? '';
  const copy = await setAside(disk, name, content);
  return content.length > 0 ? copy : undefined;
}
