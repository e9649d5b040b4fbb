import type { Command } from 'commander';
import type { Language } from '../core/language.ts';
import { VERSION } from '../core/version.ts';
import { COMMANDS, type CommandName, SUMMARIES } from './commands.ts';

/** Lists every command in `program`, and loads the `wanted` ones. Wrong usage is thrown, and not printed. */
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
  for (const name of Object.keys(COMMANDS) as CommandName[]) {
    const summary = SUMMARIES[name][language];
    const command = program.command(name).summary(summary).description(summary);
    if (wanted.includes(name)) (await COMMANDS[name]())(command);
  }
  return program;
}
