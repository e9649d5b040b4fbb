import type { Command } from 'commander';
import { thisMachine } from '../../clients/install/installer.ts';
import { runChecks } from '../../hub/setup/doctor/checks.ts';
import { hub } from '../hub.ts';
import { personsLanguage } from '../language.ts';
import { JSON_FLAG, type JsonOption } from '../output.ts';
import { loopChecks } from '../setup/loop-checks.ts';
import { reportChecks } from '../setup/report.ts';

export function define(command: Command): void {
  command
    .argument('[token]', "also check this chat's link")
    .option('--loop', 'also run queueing, autocontinue and the optimize steps on a scratch hub')
    .option(...JSON_FLAG)
    .action(async (token: string | undefined, options: JsonOption & { loop?: boolean }) => {
      const machine = thisMachine(await personsLanguage());
      const checks = await runChecks({ machine, hub, token }, options.loop ? [loopChecks] : []);
      reportChecks(options, checks, machine.language);
    });
}
