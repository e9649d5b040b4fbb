import type { Dirent } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';

const MAX_FOLDERS = 200;
/** Enough to keep the file threads busy, and few enough that a write of the journal gets its turn. */
const FOLDERS_AT_ONCE = 8;
const SKIPPED = /^(\..*|node_modules|__pycache__)$/;

/** The wanted files in `root` and down to `depth` folders below it, nearest first. A missing folder has none. */
export async function findFiles(
  root: string,
  depth: number,
  wanted: (name: string) => boolean,
): Promise<string[]> {
  const files: string[] = [];
  const folders = [{ path: root, level: 0 }];
  const listings: Promise<Dirent[]>[] = [];
  for (const [place, { path, level }] of folders.entries()) {
    for (const next of folders.slice(listings.length, place + FOLDERS_AT_ONCE))
      listings.push(entriesOf(next.path));
    for (const entry of (await listings[place]) ?? []) {
      if (SKIPPED.test(entry.name)) continue;
      if (!entry.isDirectory() && wanted(entry.name)) files.push(join(path, entry.name));
      else if (!entry.isFile() && level < depth && folders.length < MAX_FOLDERS)
        folders.push({ path: join(path, entry.name), level: level + 1 });
    }
  }
  return files;
}

async function entriesOf(folder: string): Promise<Dirent[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
}

export async function isFolder(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isDirectory() === true;
}
