import { type Command, InvalidArgumentError } from 'commander';
import { hub } from '../../../cli/hub.ts';
import { count } from '../../../cli/options.ts';
import { messageOf } from '../../../core/errors.ts';
import { ensureHub } from '../../../host/start-hub.ts';
import * as actions from './actions.ts';

const EXAMPLES = `
Examples:
  pchat term create --name dev --background
  pchat term exec --name dev --cmd 'npm run dev' --timeout 2
  pchat term read --name dev --wait 'ready in' --timeout 60
  pchat term send --name dev --press Ctrl+C`;

export function define(command: Command): void {
  command.description('Terminals that stay open between turns. Each command prints one JSON object.');
  command.addHelpText('after', EXAMPLES);
  const add = <Options>(name: string, summary: string, action: actions.Action<Options>): Command =>
    command
      .command(name)
      .description(summary)
      .option('--json', 'accepted, since the answer is always JSON')
      .action(answering(action));
  const named = <Options>(name: string, summary: string, action: actions.Action<Options>): Command =>
    add(name, summary, action).requiredOption('--name <name>', 'the terminal');

  named('create', 'open a terminal', actions.create)
    .option('--shell <shell>', 'a name or a path (default: bash, or cmd on Windows)')
    .option('--cwd <folder>', 'where it starts (default: here)')
    .option('--background', 'open no window')
    .option('--token <token>', 'the chat that it belongs to');
  named('attach', 'watch a terminal and type in it; Ctrl+] leaves', actions.attach);
  named('exec', 'run a command, and get its output and exit code', actions.exec)
    .requiredOption('--cmd <command>', 'the command, or - to read it from standard input')
    .option('--timeout <seconds>', 'how long to wait; the command goes on after that', amount, 10)
    .option('--nested', 'run it in the shell that is waiting inside the terminal, as after ssh')
    .option('--max-chars <count>', 'keep only the end; 0 keeps all', count, 0)
    .option('--output <file>', 'write the output to a file');
  named('read', 'get the last lines, or what is new', actions.read)
    .option('--lines <count>', 'how many; 0 gives all', count, 30)
    .option('--max-chars <count>', 'keep only the end; 0 keeps all', count, 2000)
    .option('--new', 'only what came since the last exec or read')
    .option('--wait <pattern>', 'first wait for this regular expression')
    .option('--until-done', 'first wait for the running command to end')
    .option('--timeout <seconds>', 'how long to wait', amount, 10)
    .option('--output <file>', 'write the output to a file');
  named('send', 'type a line or press keys, whatever is running', actions.send)
    .option('--text <text>', 'what to type, followed by Enter')
    .option('--config <file>', 'take the text from this JSON file')
    .option('--key <path>', 'its path in that file, such as servers.db.password')
    .option('--press <keys...>', 'keys to press, such as Ctrl+C, Tab, Up or Enter')
    .option('--no-enter', 'press no Enter after the text');
  add('list', 'list the open terminals', actions.list);
  named('close', 'close a terminal, and end what runs in it', actions.close);
  add('close-all', 'close every terminal of this home', actions.closeAll).option(
    '--token <token>',
    'only those of this chat',
  );
}

function answering<Options>(action: actions.Action<Options>): (options: Options) => Promise<void> {
  const print = (answer: object): void => console.log(JSON.stringify(answer, null, 2));
  return async (options) => {
    try {
      await ensureHub(hub);
      const answer = await action(options);
      if (answer) print({ success: true, ...answer });
    } catch (error) {
      print({ success: false, error: messageOf(error) });
      process.exitCode = 1;
    }
  };
}

function amount(text: string): number {
  if (/^\d+(\.\d+)?$/.test(text.trim())) return Number(text);
  throw new InvalidArgumentError('Give a number, 0 or more.');
}
