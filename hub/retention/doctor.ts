import { existsSync } from 'node:fs';
import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Localized } from '../../core/language.ts';
import { homePaths } from '../../host/home.ts';
import { type Checker, check, warn } from '../lib/doctor-check.ts';
import { entriesOf } from './files.ts';

const fix = {
  en: 'It may hold the only copy of some chats, so nothing removes it. Delete the folder once you miss nothing.',
  zh: '其中可能有某些对话仅存的副本，因此不会自动清理。确认没有缺失后，可删除该文件夹。',
};

async function bytesUnder(path: string): Promise<number> {
  const stats = await lstat(path).catch(() => undefined);
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  const sizes = await Promise.all((await entriesOf(path)).map(({ name }) => bytesUnder(join(path, name))));
  return sizes.reduce((sum, bytes) => sum + bytes, 0);
}

function keptFolder(id: string, title: Localized, folderIn: (home: string) => string): Checker {
  return check({ id, title, fix }, async ({ machine }) => {
    const folder = folderIn(machine.home);
    if (!existsSync(folder)) return undefined;
    const bytes = await bytesUnder(folder);
    const size = bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
    return warn({ en: `${folder} holds ${size}.`, zh: `${folder} 占用 ${size}。` }, fix);
  });
}

/** The folders that only the person empties. */
export const keptFolderChecks = [
  keptFolder('damaged', { en: 'Damaged data', zh: '损坏的数据' }, (home) =>
    join(homePaths(home).data, 'damaged'),
  ),
  keptFolder('replaced', { en: 'Replaced data', zh: '被替换的数据' }, (home) => homePaths(home).replaced),
];
