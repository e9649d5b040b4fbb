import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { lstatSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';

const MAX_FILES = 200_000;
const MAX_FILES_OUTSIDE_GIT = 20_000;
/** About a millisecond of work, after which replies get their turn. */
const FILES_PER_SLICE = 200;
const SKIPPED_FOLDERS = /^(node_modules|__pycache__|\.(git|venv|cache|next))$/;

/**
 * Changes whenever the workspace's commit or one of its files does. It does not run `git status`, which would
 * run whatever filters the repository configures, outside the agent's sandbox.
 */
export async function fingerprintOf(workspace: string): Promise<string | null> {
  try {
    const listed = await git(workspace, 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
    const files = listed
      ? listed.split('\0', MAX_FILES).filter((file) => file && file !== './')
      : await walk(workspace);
    const hash = createHash('sha256').update(listed && (await git(workspace, 'rev-parse', 'HEAD')));
    for (const [index, file] of files.entries()) {
      if (index % FILES_PER_SLICE === 0) await yieldToEventLoop();
      const path = join(workspace, file);
      // Git lists a submodule, or a repository inside this one, as a bare folder.
      hash.update(`${file}\0${stampOf(path) ?? (await fingerprintOf(path))}\0`);
    }
    return hash.digest('hex').slice(0, 24);
  } catch {
    return null;
  }
}

/** Undefined for a folder. */
function stampOf(path: string): string | undefined {
  try {
    // A sparse checkout lacks most of its files, and an error for each is slow to make.
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats) return 'gone';
    return stats.isDirectory() ? undefined : `${stats.size} ${stats.mtimeMs}`;
  } catch {
    return 'gone';
  }
}

/** Empty outside a repository, or without git. */
function git(folder: string, ...args: string[]): Promise<string> {
  const options = { timeout: 20_000, maxBuffer: 64 * 1024 * 1024, windowsHide: true };
  return new Promise((resolve) => {
    execFile('git', ['-C', folder, '-c', 'core.fsmonitor=false', ...args], options, (error, stdout) =>
      resolve(error ? '' : stdout),
    );
  });
}

/** Breadth first, so that in a huge folder it is the deepest files that go unseen. */
async function walk(root: string): Promise<string[]> {
  const files: string[] = [];
  const folders = [''];
  for (const folder of folders) {
    if (files.length + folders.length > MAX_FILES_OUTSIDE_GIT) break;
    const listing = readdir(join(root, folder), { withFileTypes: true });
    for (const entry of await (folder ? listing.catch(() => []) : listing)) {
      if (!entry.isDirectory()) files.push(join(folder, entry.name));
      else if (!SKIPPED_FOLDERS.test(entry.name)) folders.push(join(folder, entry.name));
    }
  }
  return files.sort();
}
