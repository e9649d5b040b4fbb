import { resolve } from 'node:path';
import type { Command } from 'commander';
import { ApiError } from '../../core/errors.ts';
import { inEachLanguage } from '../../core/language.ts';
import { BACKUP_WORDS, type BackupWords, cancelled } from '../../core/wording/backup.ts';
import { homeFolder } from '../../host/home.ts';
import { archiveSource } from '../../hub/backup/archive.ts';
import type { BackupSource } from '../../hub/backup/contents.ts';
import { type Obstacles, type Restored, restore } from '../../hub/backup/restore.ts';
import { CATALOG } from '../../hub/capabilities.ts';
import { onlyCopy, type UriOption, uriOf, withUriOption } from '../backup/database.ts';
import { obstaclesText, restoredText, stepsAfter } from '../backup/restore-text.ts';
import { personsLanguage } from '../language.ts';
import { usage } from '../options.ts';
import { JSON_FLAG, type JsonOption, tell } from '../output.ts';

interface Options extends JsonOption, UriOption {
  mirror?: string | true;
  force?: boolean;
}

async function consent(obstacles: Obstacles, { force, json }: Options): Promise<void> {
  if (force) return;
  if (json || !process.stdin.isTTY || !process.stdout.isTTY) {
    const code = obstacles.newer.length > 0 ? 'newer_data' : 'hub_running';
    const text = (words: BackupWords) => `${obstaclesText(obstacles, words)}\n${words.useForce}`;
    throw new ApiError(409, code, inEachLanguage(BACKUP_WORDS, text));
  }
  const words = BACKUP_WORDS[await personsLanguage()];
  console.log(obstaclesText(obstacles, words));
  const { confirm } = await import('@clack/prompts');
  if ((await confirm({ message: words.confirm, initialValue: false })) !== true) throw cancelled();
}

async function restoreFrom(file: string | undefined, options: Options): Promise<Restored> {
  const from = (source: BackupSource) =>
    restore(CATALOG, homeFolder(), source, (obstacles) => consent(obstacles, options));
  const { mirror, uriEnv } = options;
  // A URI in the place of a file would be quoted in the error, password and all.
  if (!file === !mirror || (file && (uriEnv || /^mongodb(\+srv)?:/i.test(file))))
    usage({
      en: "Give a file, or --mirror. For a mirror that is not this home's, add --uri-env NAME.",
      zh: '请给出文件，或用 --mirror。如果不是这个数据目录的镜像，请加上 --uri-env NAME。',
    });
  if (file) return from(archiveSource(resolve(file)));
  const { withDatabase, listCopies, mirrorSource } = await import('../../hub/backup/mirror/source.ts');
  return withDatabase(await uriOf(options), async (database) => {
    const copy = typeof mirror === 'string' ? mirror : onlyCopy(await listCopies(database), database.place);
    return from(mirrorSource(database, copy));
  });
}

export function define(command: Command): void {
  withUriOption(command)
    .description("Replaces this home's data with a backup's. Chats and triggers come back paused.")
    .argument('[file]', 'made by "pchat backup"')
    .option('--mirror [copy]', 'restore from the MongoDB mirror, and not from a file')
    .option('--force', 'stop a running hub, and replace newer data; that is kept in the home')
    .option(...JSON_FLAG)
    .action(async (file: string | undefined, options: Options) => {
      const done = await restoreFrom(file, options);
      const { about, sessions, entries, files, kept } = done;
      const steps = stepsAfter(done, 'en');
      const result = { createdAt: about.createdAt, sessions, entries, files, kept, steps };
      await tell(options, result, { en: restoredText(done, 'en'), zh: restoredText(done, 'zh') });
    });
}
