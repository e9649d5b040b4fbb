import { closeSync, constants, existsSync, openSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { mkdir, open, readdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { codeOf } from '../../core/errors.ts';
import { syncFolder, writeFileAtomically } from '../../host/write-file.ts';

export interface AppendFile {
  /**
   * Resolves once the text is on disk. After a failure, part of it may be. Rejects with `FileGone` if the file
   * has been removed, moved or cut since it was opened.
   */
  append(text: string): Promise<void>;
  truncate(bytes: number): Promise<void>;
  close(): Promise<void>;
}

export class FileGone extends Error {}

/** The store's folder. Passed in, so that a simulation can tear writes and fill the disk. */
export interface Disk {
  list(subfolder?: string): Promise<string[]>;
  has(name: string): boolean;
  /** Undefined for a missing file. */
  size(name: string): Promise<number | undefined>;
  read(name: string, start: number, end: number): Promise<Buffer>;
  /** Blocks, so it is only for a small file that is seldom needed. */
  readNow(name: string): Buffer | undefined;
  replace(name: string, content: string | Buffer): Promise<void>;
  /** Writes over the start of a small file, with no sync. It never fails, and may have done nothing. */
  overwriteNow(name: string, text: string): void;
  openForAppend(name: string): Promise<AppendFile>;
  remove(name: string): Promise<void>;
}

export async function readWhole(disk: Disk, name: string): Promise<Buffer | undefined> {
  const size = await disk.size(name);
  return size === undefined ? undefined : disk.read(name, 0, size);
}

/** With no text, it only syncs the file. */
export async function appendOnce(disk: Disk, name: string, text = ''): Promise<void> {
  const file = await disk.openForAppend(name);
  await file.append(text).finally(() => file.close());
}

/** For a `catch`: what is deleted while it is being read counts as absent. */
export function ifMissing(error: unknown): undefined {
  if (codeOf(error) !== 'ENOENT') throw error;
}

/** The `lock` is checked around every change, since without it the folder may be another hub's. */
export function folderDisk(folder: string, lock?: { isHeld(): boolean; onLost(): never }): Disk {
  const checkOwner = (): void => {
    if (lock && !lock.isHeld()) lock.onLost();
  };
  return {
    list: async (subfolder = '') => (await readdir(join(folder, subfolder)).catch(ifMissing)) ?? [],
    has: (name) => existsSync(join(folder, name)),
    // A start asks this of every log, and a trip to the thread pool costs ten times the call itself.
    size: async (name) => statSync(join(folder, name), { throwIfNoEntry: false })?.size,

    async replace(name, content) {
      checkOwner();
      await writeFileAtomically(join(folder, name), content);
    },

    overwriteNow(name, text) {
      try {
        const file = openSync(join(folder, name), constants.O_WRONLY | constants.O_CREAT, 0o600);
        try {
          writeFileSync(file, text);
        } finally {
          closeSync(file);
        }
      } catch {
        // A full disk must not undo the write that this only counts.
      }
    },

    async remove(name) {
      checkOwner();
      const path = join(folder, name);
      await rm(path, { force: true });
      await syncFolder(dirname(path)).catch(ifMissing);
    },

    readNow(name) {
      try {
        return readFileSync(join(folder, name));
      } catch (error) {
        return ifMissing(error);
      }
    },

    async read(name, start, end) {
      const file = await open(join(folder, name), 'r');
      const buffer = Buffer.allocUnsafe(end - start);
      const { bytesRead } = await file.read(buffer, 0, buffer.length, start).finally(() => file.close());
      return buffer.subarray(0, bytesRead);
    },

    async openForAppend(name) {
      checkOwner();
      const path = join(folder, name);
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      const file = await open(path, 'a', 0o600);
      await syncFolder(dirname(path));
      let { size } = await file.stat();
      return {
        async append(text) {
          await file.appendFile(text);
          size += Buffer.byteLength(text);
          await file.datasync();
          // Afterwards, so that a hub which takes over later is sure to read the text.
          checkOwner();
          if (statSync(path, { throwIfNoEntry: false })?.size !== size) throw new FileGone(name);
        },
        // Windows cannot truncate through a handle that is open for appending.
        async truncate(bytes) {
          checkOwner();
          const writable = await open(path, 'r+');
          await writable.truncate(bytes).finally(() => writable.close());
          size = bytes;
        },
        close: () => file.close(),
      };
    },
  };
}
