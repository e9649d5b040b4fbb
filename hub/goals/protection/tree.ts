import { realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { readTextFile } from '../../../host/text.ts';
import { pathWithin } from '../globs.ts';

/** A project's files at one moment: in a folder, a snapshot or a commit. */
export interface Tree {
  /** All that git does not ignore. */
  paths(): Promise<string[]>;
  /** Undefined when there is no such text file. */
  read(path: string): Promise<string | undefined>;
  /** Where a file or folder really is, behind any links. Undefined when it is absent, or outside the project. */
  resolve(path: string): Promise<string | undefined>;
}

export function folderTree(root: string, paths: string[] = []): Tree {
  return {
    paths: async () => paths,
    read: (path) => readTextFile(join(root, path)).catch(() => undefined),
    resolve: (path) =>
      Promise.all([realpath(root), realpath(join(root, path))]).then(
        ([top, target]) => pathWithin(top, target),
        () => undefined,
      ),
  };
}
