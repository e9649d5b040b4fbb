import { realpath, stat } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ApiError, messageOf } from '../../core/errors.ts';
import { expandTilde } from '../../host/home.ts';
import { readTextFile } from '../../host/text.ts';
import { itemsAt, valueAt } from './formats/format.ts';
import { jsonc } from './formats/jsonc.ts';
import type { Machine } from './installer.ts';

const refuse = (en: string, zh: string): ApiError => new ApiError(400, 'bad_project', { en, zh });

/** The local folders of a VS Code or Cursor workspace file. */
async function workspaceFolders(file: string): Promise<string[]> {
  const workspace = await readTextFile(file)
    .then(jsonc.parse)
    .catch((error: unknown) => {
      throw refuse(`${file} cannot be read: ${messageOf(error)}`, `无法读取 ${file}：${messageOf(error)}`);
    });
  const folders = itemsAt(workspace, ['folders']).flatMap((folder) => {
    const [path, uri] = [valueAt(folder, ['path']), valueAt(folder, ['uri'])];
    if (typeof path === 'string') return resolve(dirname(file), path.replaceAll('\\', '/'));
    return typeof uri === 'string' && uri.startsWith('file:') ? fileURLToPath(uri) : [];
  });
  if (folders.length === 0)
    throw refuse(`${file} lists no folder on this machine.`, `${file} 没有列出本机的文件夹。`);
  return folders;
}

/** The folders that `--project` names. One in `known` may be gone by now, and can still be forgotten. */
export async function resolveProjects(
  machine: Machine,
  given: string[],
  known: string[] = [],
): Promise<string[]> {
  const folders = new Set<string>();
  for (const name of given) {
    if (name.trim() === '') throw refuse('A project needs the path of a folder.', '请给出项目文件夹的路径。');
    const path = resolve(expandTilde(name.trim(), machine.userHome));
    for (const folder of /\.code-workspace$/i.test(path) ? await workspaceFolders(path) : [path]) {
      const isFolder = (await stat(folder).catch(() => undefined))?.isDirectory();
      if (!isFolder && !known.includes(folder))
        throw refuse(`${folder} is not a folder.`, `${folder} 不是文件夹。`);
      folders.add(isFolder ? await realpath(folder) : folder);
    }
  }
  return [...folders];
}
