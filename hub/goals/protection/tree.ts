import { readFile, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { LIMITS } from '../../../core/limits.ts';
import { pathWithin } from '../globs.ts';

/** A project's files at one moment: in a folder, a snapshot or a commit. */
export interface Tree {
  /** All that git does not ignore. */
  paths(): Promise<string[]>;
  /** Undefined when there is no such file, or it is too large. */
  read(path: string): Promise<string | undefined>;
  /** Where a file or folder really is, behind any links. Undefined when it is absent, or outside the project. */
  resolve(path: string): Promise<string | undefined>;
}

/** A shell runs a script whatever its comments are written in, so no encoding is a reason to look away. */
async function readScript(path: string): Promise<string | undefined> {
  const found = await stat(path);
  return found.isFile() && found.size <= LIMITS.textBytes
    ? new TextDecoder().decode(await readFile(path))
    : undefined;
}

export function folderTree(root: string, paths: string[] = []): Tree {
  return {
    paths: async () => paths,
    read: (path) => readScript(join(root, path)).catch(() => undefined),
    resolve: (path) =>
      Promise.all([realpath(root), realpath(join(root, path))]).then(
        ([top, target]) => pathWithin(top, target),
        () => undefined,
      ),
  };
}
