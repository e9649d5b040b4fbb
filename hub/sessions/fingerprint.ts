import { createHash } from 'node:crypto';
import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf } from '../../core/errors.ts';
import { periodicYield } from '../lib/yield.ts';
import type { Notices } from '../notices.ts';

const MAX_FILES = 200_000;
const MAX_FILES_OUTSIDE_GIT = 20_000;
const GIT_LIMIT_MS = 20_000;
const LISTING_BYTES = 64 * 1024 * 1024;
const SKIPPED_FOLDERS = /^(node_modules|__pycache__|\.(git|venv|cache|next))$/;

/** Changes whenever the workspace's commit or one of its files does. Null when that cannot be told. */
export async function fingerprintOf(workspace: string, notices?: Notices): Promise<string | null> {
  try {
    const listing = await listWithGit(workspace, notices);
    const files = listing?.files ?? (await walk(workspace));
    const hash = createHash('sha256').update(listing?.head ?? '');
    const yieldIfDue = periodicYield();
    for (const file of files) {
      await yieldIfDue();
      const path = join(workspace, file);
      // Git lists a submodule, or a repository inside this one, as a bare folder.
      hash.update(`${file}\0${stampOf(path) ?? (await fingerprintOf(path, notices))}\0`);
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

/** Undefined for a plain folder. In a repository only git knows what is ignored, so nothing stands in for it. */
async function listWithGit(workspace: string, notices?: Notices) {
  if (!isInRepository(realpathSync(workspace))) return undefined;
  const { Git } = await import('../../host/git.ts');
  const git = new Git({ cwd: workspace, timeoutMs: GIT_LIMIT_MS });
  const listed = await git
    .list(['ls-files', '--cached', '--others', '--exclude-standard'], { clipBytes: LISTING_BYTES })
    .catch((error: unknown) => {
      notices?.add('stall-check', {
        en: `The stall check cannot see which files change, and compares only the reports: ${messageOf(error)}`,
        zh: `停滞检查看不到哪些文件有变化，只能比较汇报内容：${messageOf(error)}`,
      });
      throw error;
    });
  // A folder that its repository ignores as a whole is a plain folder.
  if (listed.length === 0) return undefined;
  const files = listed.slice(0, MAX_FILES).filter((file) => file !== './');
  return { files, head: await git.output(['rev-parse', 'HEAD']).catch(() => '') };
}

/** In a worktree or a submodule, `.git` is a file. */
function isInRepository(folder: string): boolean {
  const mark = join(folder, '.git');
  if (existsSync(join(mark, 'HEAD')) || lstatSync(mark, { throwIfNoEntry: false })?.isFile()) return true;
  return dirname(folder) !== folder && isInRepository(dirname(folder));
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
