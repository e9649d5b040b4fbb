import { type AddHelpTextContext, type AddHelpTextPosition, Command, Help } from 'commander';
import { defineProgram } from '../program.ts';
import { HELP_TEXTS } from './help-texts.ts';

const TITLES: Record<string, string> = {
  'Usage:': '用法：',
  'Arguments:': '参数：',
  'Options:': '选项：',
  'Commands:': '命令：',
};

/** The program, with all of its help in Chinese. */
export async function defineInChinese(wanted: (string | undefined)[]): Promise<Command> {
  const program = await defineProgram(new ChineseCommand(), 'zh', wanted);
  translate(program);
  return program;
}

/** A command that translates what cannot be changed once it is defined. */
class ChineseCommand extends Command {
  override createCommand(name: string): Command {
    return new ChineseCommand(name);
  }

  override createHelp(): Help {
    return Object.assign(new Help(), {
      styleTitle: (title: string) => TITLES[title] ?? title,
      styleDescriptionText: (text: string) =>
        text.replace(/(\(|, )choices: /, '$1可选：').replace(/(\(|, )default: /, '$1默认：'),
    });
  }

  /** The examples are the same in any language. */
  override addHelpText(
    position: AddHelpTextPosition,
    text: string | ((context: AddHelpTextContext) => string),
  ): this {
    if (typeof text !== 'string') return super.addHelpText(position, text);
    const [notes, examples] = text.split(/^Examples?:/m);
    const translated = notes?.trim() && (textsOf(this).notes ?? notes);
    const parts = [translated, examples && `示例：${examples}`].filter(Boolean);
    return super.addHelpText(position, `\n${parts.join('\n\n')}`);
  }
}

/** A command with no description of its own keeps its summary. */
function translate(command: Command, inherited: Record<string, string> = {}): void {
  const own = textsOf(command);
  const texts = { ...inherited, ...own };
  command.description(own.about ?? command.description()).helpOption('-h, --help', '显示帮助');
  for (const argument of command.registeredArguments)
    argument.description &&= texts[argument.name()] ?? argument.description;
  for (const option of command.options) option.description &&= texts[option.long ?? ''] ?? option.description;
  if (command.commands.length > 0) command.helpCommand('help [command]', '显示某个命令的帮助');
  for (const subcommand of command.commands) translate(subcommand, texts);
}

function textsOf(command: Command): Record<string, string> {
  const name = command.parent?.parent ? `${command.parent.name()} ${command.name()}` : command.name();
  return HELP_TEXTS[name] ?? {};
}
