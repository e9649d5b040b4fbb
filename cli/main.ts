import { fileURLToPath } from 'node:url';
import { Command, CommanderError } from 'commander';
import { setDistFolder } from '../host/program.ts';
import { languageFor, makeConsoleSafe, reportFailure } from './output.ts';
import { defineProgram } from './program.ts';

setDistFolder(fileURLToPath(import.meta.url));
makeConsoleSafe();

const words = process.argv.slice(2);
const wanted = [words[0] === 'help' ? words[1] : words[0]];
void main();

async function main(): Promise<void> {
  let program = await defineProgram(new Command(), 'en', wanted);
  // Finding the language may take a call to the hub, so a command that just runs is spared it.
  if (mayShowHelp(program) && (await languageFor({})) === 'zh')
    program = await (await import('./chinese/help.ts')).defineInChinese(wanted);
  let running = program;
  program.hook('preAction', (_, command) => {
    running = command;
  });
  try {
    // Named, because under the app's binary Commander would take the script for the first argument.
    await program.parseAsync(process.argv);
  } catch (error) {
    if (error instanceof CommanderError) await reportUsage(error);
    else await reportFailure(error, running);
  }
}

/** A command that lacks its subcommand shows its help too. */
function mayShowHelp(program: Command): boolean {
  const [first, second] = words;
  const hasSubcommands = program.commands.some((each) => each.name() === first && each.commands.length > 0);
  const subcommand = hasSubcommands ? second : first;
  return [undefined, 'help'].includes(subcommand) || words.some((word) => /^(-h|--help)$/.test(word));
}

async function reportUsage({ exitCode, code, message }: CommanderError): Promise<void> {
  process.exitCode = exitCode === 0 ? 0 : 2;
  // Commander has printed the help or the version.
  if (exitCode === 0 || code === 'commander.help') return;
  if ((await languageFor({ json: words.includes('--json') })) === 'en')
    return console.error(`${message}\nAdd --help for usage.`);
  const { translateUsageError } = await import('./chinese/usage-errors.ts');
  console.error(`pchat: ${translateUsageError(message)}\n加上 --help 可查看用法。`);
}
