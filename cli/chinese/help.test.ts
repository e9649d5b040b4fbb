import { Command } from 'commander';
import { expect, test } from 'vitest';
import { COMMANDS } from '../commands.ts';
import { defineProgram } from '../program.ts';
import { defineInChinese } from './help.ts';
import { HELP_TEXTS } from './help-texts.ts';
import { translateUsageError } from './usage-errors.ts';

const ALL = Object.keys(COMMANDS);
const english = await defineProgram(new Command(), 'en', ALL);
const chinese = await defineInChinese(ALL);

const HAN = /\p{Script=Han}/u;
const ENGLISH =
  /\b(the|a|an|is|of|to|for|and|or|by|that|with|error|default|choices|Examples?|Usage|Give)\b[ :]/;

function commandsOf(command) {
  return [command, ...command.commands.flatMap(commandsOf)];
}

function pathOf(command) {
  return command.parent ? [...pathOf(command.parent), command.name()] : [];
}

/** What the help says, each under the name that its translation has. */
function textsOf(program): [string, string][] {
  return commandsOf(program).flatMap((command) =>
    [
      ['about', command.description()],
      ...command.registeredArguments.map((each) => [each.name(), each.description]),
      ...command.options.filter((each) => !each.hidden).map((each) => [each.long, each.description]),
    ].map(([name, text]) => [`${pathOf(command).join(' ')}: ${name}`, text]),
  );
}

function helpOf(command) {
  let help = '';
  command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  return help;
}

test('every command, argument and option is explained in Chinese, with the same figures', () => {
  const translations = new Map(textsOf(chinese));
  const figuresOf = (text) => text.match(/\d+/g)?.toSorted().join();
  const wrong = textsOf(english).filter(([name, text]) => {
    const translation = translations.get(name);
    return text && (!HAN.test(translation) || figuresOf(translation) !== figuresOf(text));
  });
  expect(wrong).toEqual([]);
});

test('no help has English left but its examples, and none lacks a setting or a variable', () => {
  const originals = commandsOf(english).map(helpOf);
  for (const [index, help] of commandsOf(chinese).map(helpOf).entries()) {
    const lines = help.split('\n').filter((line) => !/^ {2}(npm|pchat) /.test(line));
    expect.soft(lines.filter((line) => ENGLISH.test(line.replace(/--[\w-]+/g, '')))).toEqual([]);
    for (const name of originals[index].match(/\b[a-z]+[A-Z]\w+|PCHAT_\w+/g) ?? [])
      expect.soft(help).toContain(name);
  }
});

test('every translation is shown somewhere', () => {
  const shown = [...textsOf(chinese).map(([, text]) => text), ...commandsOf(chinese).map(helpOf)].join();
  const translations = Object.values(HELP_TEXTS).flatMap(Object.values);
  expect(translations.filter((text) => !shown.includes(text))).toEqual([]);
});

test('every parser refuses a value in Chinese', () => {
  const parsers = commandsOf(english).flatMap((each) => [...each.options, ...each.registeredArguments]);
  const refusals = parsers.flatMap((each) => {
    try {
      each.parseArg?.('?');
      return [];
    } catch (error) {
      return translateUsageError(error.message);
    }
  });
  expect(refusals.length).toBeGreaterThan(20);
  expect(refusals.filter((text) => !HAN.test(text) || ENGLISH.test(text))).toEqual([]);
});

test.each([
  ['staus', '没有“staus”这个命令。\n你要找的是不是 status？'],
  ['status --jsno', '没有“--jsno”这个选项。\n你要找的是不是 --json？'],
  ['trigger lsit', '没有“lsit”这个命令。'],
  ['end', '缺少参数 <token>。'],
  ['end a b', '参数太多：最多 1 个，给了 2 个。'],
  ['status --since', /^选项 --since <\w+> 缺少值。$/],
  ['term close', /^必须给出选项 --name <\w+>。$/],
  ['export ct_1 --json --format md', /^选项 --json 不能与 .+ 同时使用。$/],
  ['trigger add a --in soon', /^“soon”不能用作 --in <\w+> 的值。请给出时长，如 30s/],
  ['answer rq_1 maybe', /^“maybe”不能用作 <decision> 的值。可选的有：allow/],
])('"pchat %s" is refused in Chinese', async (line, expected) => {
  const program = await defineProgram(new Command(), 'en', ALL);
  const { message } = await program.parseAsync(line.split(' '), { from: 'user' }).catch((error) => error);
  expect(translateUsageError(message)).toMatch(expected);
});
