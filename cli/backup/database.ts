import { type Command, Option } from 'commander';
import { ApiError } from '../../core/errors.ts';
import { inEachLanguage } from '../../core/language.ts';
import { BACKUP_WORDS, type BackupWords, unknownCopy } from '../../core/wording/backup.ts';
import { homeFolder } from '../../host/home.ts';
import { uriFile } from '../../hub/backup/mirror/routes.ts';
import type { CopyView } from '../../hub/backup/mirror/source.ts';
import { fromVariable } from '../options.ts';
import { oneLine } from '../output.ts';

export interface UriOption {
  uriEnv?: string;
}

export function withUriOption(command: Command): Command {
  return command.addOption(
    new Option('--uri-env <name>', 'the variable that holds the URI').argParser(fromVariable),
  );
}

/** The URI that was given, else this home's. */
export async function uriOf({ uriEnv }: UriOption): Promise<string> {
  const uri = uriEnv?.trim() ?? (await uriFile(homeFolder()).read());
  if (uri) return uri;
  throw new ApiError(409, 'no_mirror', {
    en: 'This home has no mirror. Name the variable that holds the URI with --uri-env. Nothing was changed.',
    zh: '这个数据目录没有设置镜像。请用 --uri-env 指定存放 URI 的环境变量。没有做任何改动。',
  });
}

export function copiesText(copies: CopyView[], words: BackupWords): string {
  const lineOf = ({ id, machine, home, sessions = 0, syncedAt }: CopyView): string =>
    syncedAt
      ? `${id}  ${words.copy(sessions, new Date(syncedAt).toLocaleString())}  ${oneLine(`${machine}:${home}`)}`
      : `${id}  ${words.unfinishedCopy}`;
  return copies.map(lineOf).join('\n');
}

/** The one copy that has any sessions. A choice among several is the person's. */
export function onlyCopy(copies: CopyView[], place: string): string {
  const [only, another] = copies.filter(({ sessions }) => sessions);
  if (only && !another) return only.id;
  if (copies.length === 0) throw unknownCopy(place);
  const said = inEachLanguage(BACKUP_WORDS, (words) => `${copiesText(copies, words)}\n${words.chooseCopy}`);
  throw new ApiError(409, 'which_copy', said);
}
