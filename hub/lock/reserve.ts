import { randomBytes } from 'node:crypto';
import { rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { storageError } from '../store/store.ts';

const RESERVE_BYTES = 64 * 1024;

function isDiskFull(error: unknown): boolean {
  return storageError(error).code === 'disk_full';
}

/**
 * Runs one of the small writes that a hub cannot start without, on a full disk in the room of a file kept in
 * `folder` for that. A hub that is up can tell the person what is wrong.
 */
export async function withReserve<Result>(folder: string, write: () => Promise<Result>): Promise<Result> {
  const reserve = join(folder, 'reserve');
  try {
    return await write().catch(async (error: unknown) => {
      if (!isDiskFull(error)) throw error;
      await rm(reserve, { force: true });
      return write();
    });
  } catch (error) {
    throw isDiskFull(error) ? storageError(error) : error;
  } finally {
    const { size } = await stat(reserve).catch(() => ({ size: 0 }));
    // Random, since some file systems store zeros in no space. As much as fits will do.
    if (size < RESERVE_BYTES)
      await writeFile(reserve, randomBytes(RESERVE_BYTES), { mode: 0o600 }).catch(() => {});
  }
}
