// The hub knows its own files by their names. Whatever else is in the home is never removed.
import { existsSync } from 'node:fs';
import { lstat, readdir, rm, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import { isRecord } from '../../core/json.ts';
import { homePaths } from '../../host/home.ts';
import type { Hub } from '../hub.ts';

/** As `writeFileAtomically` names them. */
const TEMPORARY = /^\..+\.[0-9a-f]{8}\.tmp$/;
/** As `Attachments` names them. */
const ATTACHMENT = /^[0-9a-f]{24}\.\w+$/;

/** Until the person removes what was set aside. */
export const hasDamage = (home: string): boolean => existsSync(join(homePaths(home).data, 'damaged'));

export const entriesOf = (folder: string) => readdir(folder, { withFileTypes: true }).catch(() => []);

/** Of a stored row of `attachments`. */
export function listedFiles(row: unknown): string[] {
  return isRecord(row) ? Object.keys(row) : [];
}

/** Takes files off a session's list: they are being removed on purpose, or their loss has been told of. */
export function unlistFiles({ store }: Pick<Hub, 'store'>, token: string, files: string[]): void {
  const lists = store.uncheckedTable('attachments');
  const left = listedFiles(lists.get(token)).filter((file) => !files.includes(file));
  if (left.length > 0) lists.set(token, Object.fromEntries(left.map((file) => [file, true])));
  else lists.delete(token);
}

export async function attachmentsIn(folder: string): Promise<string[]> {
  const entries = await entriesOf(folder);
  return entries.filter((entry) => entry.isFile() && ATTACHMENT.test(entry.name)).map(({ name }) => name);
}

/** The folder goes too, unless someone else has put something in it or made it a link. */
export async function removeAttachments(folder: string): Promise<void> {
  for (const file of await attachmentsIn(folder)) await remove(join(folder, file));
  await removeTemporaries(folder, 0, Number.POSITIVE_INFINITY);
  await rmdir(folder).catch(() => {});
}

export async function removeTemporaries(folder: string, depth: number, before: number): Promise<void> {
  for (const entry of await entriesOf(folder)) {
    const path = join(folder, entry.name);
    if (entry.isFile() && TEMPORARY.test(entry.name)) await removeIfOlder(path, before);
    else if (entry.isDirectory() && depth > 0) await removeTemporaries(path, depth - 1, before);
  }
}

export async function removeIfOlder(path: string, before: number): Promise<void> {
  const stats = await lstat(path).catch(() => undefined);
  if (stats && stats.mtimeMs < before) await remove(path);
}

export function remove(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true, maxRetries: 3 });
}
