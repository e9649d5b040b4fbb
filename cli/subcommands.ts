import type { Command } from 'commander';
import { JSON_FLAG } from './output.ts';

/** Gives a function that adds a subcommand with `--json`. The one named `byDefault` may be left unnamed. */
export function subcommandsOf(parent: Command, byDefault?: string) {
  // Commander would pass a mistyped name to the default, and complain of too many arguments for that.
  parent.hook('preSubcommand', ({ args: [word = '-'] }, chosen) => {
    if (word !== chosen.name() && !word.startsWith('-') && chosen.registeredArguments.length === 0)
      parent.error(`error: unknown command '${word}'`);
  });
  return (usage: string, description: string): Command =>
    parent
      .command(usage, { isDefault: usage === byDefault })
      .description(description)
      .option(...JSON_FLAG);
}
