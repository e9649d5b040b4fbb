import { fileURLToPath } from 'node:url';
import { Command, CommanderError } from 'commander';
import { visibleText } from '../core/text/visible.ts';
import { VERSION } from '../core/version.ts';
import { setDistFolder } from '../host/program.ts';
import { COMMANDS, type CommandName, SUMMARIES } from './commands.ts';
import { languageFor, makeConsoleSafe, reportFailure } from './output.ts';

setDistFolder(fileURLToPath(import.meta.url));
makeConsoleSafe();

const program = new Command('pchat')
  .description(
    'Persistent Chat keeps coding agents going, in one panel, and keeps your messages through crashes.',
  )
  .version(VERSION)
  .showHelpAfterError('Add --help for usage.')
  .configureOutput({ outputError: (text, write) => write(visibleText(text)) })
  .exitOverride();

const asksForHelp =
  [undefined, 'help'].includes(process.argv[2]) || process.argv.some((word) => /^(-h|--help)$/.test(word));
const language = asksForHelp ? await languageFor({}) : 'en';
const wanted = process.argv[2] === 'help' ? process.argv[3] : process.argv[2];
for (const name of Object.keys(COMMANDS) as CommandName[]) {
  const command = program.command(name).summary(SUMMARIES[name][language]).description(SUMMARIES[name].en);
  if (name === wanted) (await COMMANDS[name]())(command);
}
if (language === 'zh') (await import('./chinese-help.ts')).putHelpInChinese(program);

let running = program;
program.hook('preAction', (_, command) => {
  running = command;
});

try {
  // Named, because under the app's binary Commander would take the script for the first argument.
  await program.parseAsync(process.argv);
} catch (error) {
  // Commander has already printed its own errors, and those are all wrong usage.
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else await reportFailure(error, running);
}
