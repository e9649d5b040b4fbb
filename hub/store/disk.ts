import { readFileSync } from 'node:fs';
import { mkdir, open, readdir, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { codeOf } from '../../core/errors.ts';
import { syncFolder, writeFileAtomically } from '../../host/write-file.ts';

export interface AppendFile {
  /** Resolves once the text is on disk. After a failure, part of it may be. */
  append(text: string): Promise<void>;
  truncate(bytes: number): Promise<void>;
  close(): Promise<void>;
}

/** The store's folder. Passed in, so that a simulation can tear writes and fill the disk. */
export interface Disk {
  list(): Promise<string[]>;
  /** Undefined for a missing file. */
  size(name: string): Promise<number | undefined>;
  read(name: string, start: number, end: number): Promise<Buffer>;
  /** Blocks, so it is only for a small file that is seldom needed. */
  readNow(name: string): Buffer | undefined;
  replace(name: string, content: string | Buffer): Promise<void>;
  openForAppend(name: string): Promise<AppendFile>;
  remove(name: string): Promise<void>;
}

export async function readWhole(disk: Disk, name: string): Promise<Buffer | undefined> {
  const size = await disk.size(name);
  return size === undefined ? undefined : disk.read(name, 0, size);
}

export async function syncFile(disk: Disk, name: string): Promise<void> {
  const file = await disk.openForAppend(name);
  await file.append('').finally(() => file.close());
}

function unlessMissing<Fallback>(fallback: Fallback) {
  return (error: unknown): Fallback => {
    if (codeOf(error) !== 'ENOENT') throw error;
    return fallback;
  };
}

export function folderDisk(folder: string): Disk {
  return {
    list: () => readdir(folder).catch(unlessMissing([])),
    size: (name) => stat(join(folder, name)).then(({ size }) => size, unlessMissing(undefined)),
    replace: (name, content) => writeFileAtomically(join(folder, name), content),

    async remove(name) {
      const path = join(folder, name);
      await rm(path, { force: true });
      await syncFolder(dirname(path)).catch(unlessMissing(undefined));
    },

    readNow(name) {
      try {
        return readFileSync(join(folder, name));
      } catch (error) {
        return unlessMissing(undefined)(error);
      }
    },

    async read(name, start, end) {
      const file = await open(join(folder, name), 'r');
      const buffer = Buffer.allocUnsafe(end - start);
      const { bytesRead } = await file.read(buffer, 0, buffer.length, start).finally(() => file.close());
      return buffer.subarray(0, bytesRead);
    },

    async openForAppend(name) {
      const path = join(folder, name);
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      const file = await open(path, 'a', 0o600);
      await syncFolder(dirname(path));
      return {
        async append(text) {
          await file.appendFile(text);
          await file.datasync();
        },
        // Windows cannot truncate through a handle that is open for appending.
        async truncate(bytes) {
          const writable = await open(path, 'r+');
          await writable.truncate(bytes).finally(() => writable.close());
        },
        close: () => file.close(),
      };
    },
  };
}
