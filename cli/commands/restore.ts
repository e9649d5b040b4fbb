import { resolve } from 'node:path';
import type { Command } from 'commander';
import { BACKUP_WORDS, backupRefusal, inEachLanguage } from '../../core/wording/backup.ts';
import { homeFolder } from '../../host/home.ts';
import { archiveSource } from '../../hub/backup/archive.ts';
import { type Obstacles, restore } from '../../hub/backup/restore.ts';
import { obstaclesText, restoredText, stepsAfter } from '../backup/restore-text.ts';
import { personsLanguage } from '../language.ts';
import { JSON_FLAG, type JsonOption, tell } from '../output.ts';
import { keepHeapSmall } from '../run-hub.ts';

interface Options extends JsonOption {
  force?: boolean;
}

async function consent(obstacles: Obstacles, { force, json }: Options): Promise<void> {
  if (force) return;
  if (json || !process.stdin.isTTY || !process.stdout.isTTY) {
    const code = obstacles.newer.length > 0 ? 'newer_data' : 'hub_running';
    throw backupRefusal(code, (words) => `${obstaclesText(obstacles, words)}\n${words.useForce}`);
  }
  const words = BACKUP_WORDS[await personsLanguage()];
  console.log(obstaclesText(obstacles, words));
  const { confirm } = await import('@clack/prompts');
  if ((await confirm({ message: words.confirm, initialValue: false })) !== true)
    throw backupRefusal('cancelled', ({ cancelled }) => cancelled);
}

export function define(command: Command): void {
  command
    .description("Replaces this home's data with a backup's. Sessions and triggers come back paused.")
    .argument('<file>', 'made by "pchat backup"')
    .option('--force', 'stop a running hub, and replace newer data; that is kept in the home')
    .option(...JSON_FLAG)
    .action(async (file: string, options: Options) => {
      keepHeapSmall();
      const source = archiveSource(resolve(file));
      const done = await restore(homeFolder(), source, (obstacles) => consent(obstacles, options));
      const { about, entries, files, kept } = done;
      const result = {
        createdAt: about.createdAt,
        entries,
        files,
        kept,
        steps: stepsAfter(done, BACKUP_WORDS.en),
      };
      await tell(
        options,
        result,
        inEachLanguage((words) => restoredText(done, words)),
      );
    });
}
