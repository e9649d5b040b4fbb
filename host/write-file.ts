import { randomBytes } from 'node:crypto';
import { access, constants, mkdir, open, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../core/errors.ts';

const BUSY_DELAYS_MS = [20, 80, 200, 700, 2000];

type Content = string | Uint8Array | AsyncIterable<Uint8Array>;

/**
 * The one way to write a whole file: after a crash it holds the old content or the new, never a mix.
 * The file and any missing folders are private unless `mode` says otherwise.
 */
export async function writeFileAtomically(
  path: string,
  content: Content,
  { mode = 0o600 }: { mode?: number } = {},
): Promise<void> {
  const folder = dirname(path);
  const temporary = join(folder, `.${basename(path)}.${randomBytes(4).toString('hex')}.tmp`);
  await mkdir(folder, { recursive: true, mode: mode & 0o044 ? 0o755 : 0o700 });
  try {
    const file = await open(temporary, 'wx', mode);
    try {
      await file.chmod(mode); // `open` applies the umask
      await writeFile(file, content);
      await file.sync();
    } finally {
      await file.close();
    }
    await moveFile(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
  await syncFolder(folder);
}

/**
 * Writes a file that the person has named. An earlier one stays until the new one is whole, and passes on its
 * mode unless one is given. A link is followed, and a pipe or a device such as `/dev/stdout` is written to as it is.
 */
export async function writeNamedFile(
  path: string,
  content: Content,
  { mode }: { mode?: number } = {},
): Promise<void> {
  const earlier = await stat(path).catch(() => undefined);
  if (!earlier) return writeFileAtomically(path, content, { mode });
  if (!earlier.isFile() || /^\/dev\/(std|fd\/)/.test(path)) return writeFile(path, content, { flag: 'a' });
  await access(path, constants.W_OK);
  await writeFileAtomically(await realpath(path), content, { mode: mode ?? earlier.mode & 0o777 });
}

/** Renames a file or a folder. Windows refuses for as long as a virus scanner or an indexer has either open. */
export async function moveFile(from: string, to: string): Promise<void> {
  for (const delayMs of process.platform === 'win32' ? BUSY_DELAYS_MS : []) {
    try {
      return await rename(from, to);
    } catch (error) {
      if (!['EPERM', 'EACCES', 'EBUSY'].includes(codeOf(error) ?? '')) throw error;
      await sleep(delayMs);
    }
  }
  await rename(from, to);
}

/** Makes a new name in a folder durable. Windows has no such call, and needs none. */
export async function syncFolder(path: string): Promise<void> {
  if (process.platform === 'win32') return;
  const folder = await open(path, 'r');
  await folder.sync().finally(() => folder.close());
}
