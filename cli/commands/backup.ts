import { resolve } from 'node:path';
import type { Command } from 'commander';
import { inEachLanguage } from '../../core/language.ts';
import { BACKUP_WORDS } from '../../core/wording/backup.ts';
import { homeFolder } from '../../host/home.ts';
import { backUp } from '../../hub/backup/back-up.ts';
import { CATALOG } from '../../hub/capabilities.ts';
import { JSON_FLAG, type JsonOption, tell } from '../output.ts';

export function define(command: Command): void {
  command
    .description('Writes every chat, goal, trigger and setting to one file, without the secrets.')
    .argument('<file>', 'a new file, or an earlier backup to replace; it is a .tar.gz')
    .option(...JSON_FLAG)
    .action(async (given: string, options: JsonOption) => {
      // So that it takes its half-written file with it.
      const stop = new AbortController();
      for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => stop.abort());
      const done = await backUp(CATALOG, homeFolder(), resolve(given), stop.signal);
      const { file, bytes, skipped, damaged, kept } = done;
      const said = inEachLanguage(BACKUP_WORDS, (words) =>
        [
          words.wrote(file, Math.ceil(bytes / 1024), words.holds(done)),
          ...skipped.map(words.skipped),
          ...damaged.map(words.partlyLost),
          ...(kept ? [words.earlierKept(kept)] : []),
        ].join('\n'),
      );
      // Nobody reads the output of a backup that runs by the clock.
      if (!done.ok) process.exitCode = 1;
      await tell(options, done, said);
    });
}
