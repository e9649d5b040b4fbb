import { readdir, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { Folder } from '../../core/api/panel.ts';
import { ApiError, codeOf, fieldError } from '../../core/errors.ts';
import { normalizeWorkspace } from '../../core/workspace.ts';
import { typedPath } from '../../host/home.ts';

const MAX_FOLDERS = 500;

export async function foldersIn(given = '') {
  const absolute = normalizeWorkspace(typedPath(given.trim() || '~'));
  if (!absolute) throw fieldError('path', { en: 'must be an absolute path', zh: '必须是绝对路径' });
  const path = resolve(absolute);
  const entries = await readdir(path, { withFileTypes: true }).catch((error: unknown) => {
    const missing = codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';
    throw missing
      ? new ApiError(404, 'no_such_folder', {
          en: `There is no folder ${path}.`,
          zh: `找不到文件夹 ${path}。`,
        })
      : new ApiError(400, 'unreadable_folder', {
          en: `The folder ${path} cannot be read (${codeOf(error)}).`,
          zh: `无法读取文件夹 ${path}（${codeOf(error)}）。`,
        });
  });
  // Made here, since a collator costs a hub that never lists a folder 2 MB.
  const byName = new Intl.Collator(undefined, { numeric: true }).compare;
  const names = entries
    .filter((entry) => (entry.isDirectory() || entry.isSymbolicLink()) && !entry.name.startsWith('.'))
    .map(({ name }) => name)
    .sort(byName);
  // One at a time: the journal's writes share the same few threads.
  const folders: Folder[] = [];
  for (const name of names.slice(0, MAX_FOLDERS)) {
    const child = join(path, name);
    if ((await statOf(child))?.isDirectory()) {
      folders.push({ name, path: child, isRepository: !!(await statOf(join(child, '.git'))) });
    }
  }
  return {
    path,
    parent: dirname(path) === path ? null : dirname(path),
    folders,
    hasMore: names.length > MAX_FOLDERS,
  };
}

function statOf(path: string) {
  return stat(path).catch(() => undefined);
}
