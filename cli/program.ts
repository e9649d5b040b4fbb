import type { Command } from 'commander';
import type { Language } from '../core/language.ts';
import { VERSION } from '../core/version.ts';
import { COMMANDS, type CommandName, SUMMARIES } from './commands.ts';

/** Loads the `wanted` commands into `program`, or with none of them lists all. Wrong usage is thrown, and not printed. */
export async function defineProgram(
  program: Command,
  language: Language,
  wanted: (string | undefined)[],
): Promise<Command> {
  program
    .name('pchat')
    .description(
      'Persistent Chat keeps coding agents going, in one panel, and keeps your messages through crashes.',
    )
    .version(VERSION)
    .configureOutput({ outputError: () => {} })
    .exitOverride();
  const all = Object.keys(COMMANDS) as CommandName[];
  const chosen = all.filter((name) => wanted.includes(name));
  for (const name of chosen.length > 0 ? chosen : all) {
    const summary = SUMMARIES[name][language];
    const command = program.command(name).summary(summary).description(summary);
    if (chosen.length > 0) (await COMMANDS[name]())(command);
  }
  return program;
}
