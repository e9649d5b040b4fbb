import { isUtf8 } from 'node:buffer';
import { constants, lstatSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { access, readFile, stat } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { codeOf } from '../../core/errors.ts';
import { UnusableFileError } from './formats/format.ts';

/** One of the person's files, as it is on disk. */
export interface UserFile {
  /** Past any symbolic link, so that writing keeps the link. */
  target: string;
  /** Null when there is no such file. */
  text: string | null;
  mode?: number;
  isWritable: boolean;
  hasHardLinks?: boolean;
}

/** Where a path leads, whether or not a file is there yet. One that cannot be followed fails when it is read. */
export function targetOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (codeOf(error) !== 'ENOENT' || dirname(path) === path) return path;
    const here = resolve(targetOf(dirname(path)), basename(path));
    const isLink = lstatSync(here, { throwIfNoEntry: false })?.isSymbolicLink();
    return isLink ? targetOf(resolve(dirname(here), readlinkSync(here))) : here;
  }
}

/** The same for every path to one file, through symbolic links or hard ones. */
export function identityOf(path: string): string {
  try {
    const { dev, ino, nlink } = statSync(path, { bigint: true });
    return nlink > 1n ? `${dev}:${ino}` : targetOf(path);
  } catch {
    return targetOf(path);
  }
}

/** With its byte order mark, since it is written back. No client reads its files as UTF-16. */
function decode(bytes: Buffer): string {
  // UTF-16 with no mark can be valid UTF-8 that is full of zeros.
  if (isUtf8(bytes) && !bytes.includes(0)) return bytes.toString();
  throw new UnusableFileError({ en: 'it is not saved as UTF-8', zh: '文件不是 UTF-8 编码' });
}

export async function readUserFile(path: string): Promise<UserFile> {
  const target = targetOf(path);
  const stats = await stat(target).catch((error: unknown) => {
    if (codeOf(error) !== 'ENOENT') throw error;
  });
  if (!stats) return { target, text: null, isWritable: true };
  const mayWrite = await access(target, constants.W_OK).then(
    () => true,
    () => false,
  );
  const mode = stats.mode & 0o777;
  const isWritable = mayWrite && (mode & 0o200) !== 0;
  return { target, text: decode(await readFile(target)), mode, isWritable, hasHardLinks: stats.nlink > 1 };
}
