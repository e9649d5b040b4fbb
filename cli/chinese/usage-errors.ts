/** Commander words its errors in English only, and adds the English sentence of an option's parser. */
const TRANSLATIONS: [RegExp, string][] = [
  [/^error: missing required argument '(.*)'/, '缺少参数 <$1>。'],
  [/^error: option '(.*)' argument missing/, '选项 $1 缺少值。'],
  [/^error: required option '(.*)' not specified/, '必须给出选项 $1。'],
  [/^error: option '(.*)' cannot be used with option '(.*)'/, '选项 $1 不能与 $2 同时使用。'],
  [/^error: unknown option '(.*)'/s, '没有“$1”这个选项。'],
  [/^error: unknown command '(.*)'/s, '没有“$1”这个命令。'],
  [
    /^error: too many arguments.* Expected (\d+) arguments? but got (\d+)\./,
    '参数太多：最多 $1 个，给了 $2 个。',
  ],
  [/^error: option '(.*?)' argument '(.*)' is invalid\. /s, '“$2”不能用作 $1 的值。'],
  [/^error: command-argument value '(.*)' is invalid for argument '(.*?)'\. /s, '“$1”不能用作 <$2> 的值。'],
  [/\(Did you mean (?:one of )?(.*)\?\)$/, '你要找的是不是 $1？'],
  [/Allowed choices are (.*)\.$/, '可选的有：$1。'],
  [/The variable (.*) is not set\.$/s, '环境变量 $1 没有设置。'],
  [/Give a time such as (.*) or (.*)\.$/, '请给出时长，如 $1 或 $2。'],
  [/Give a past time such as (.*) or (.*)\.$/, '请给出过去的时间，如 $1 或 $2。'],
  [/Give two times, such as (.*)\.$/, '请给出两个时刻，如 $1。'],
  [/Give a whole number\.$/, '请给出整数。'],
  [/Give a number, 0 or more\.$/, '请给出不小于 0 的数字。'],
  [/Give (\S+), or the address of the pull request\.$/, '请给出 $1，或 PR 的地址。'],
  [/Give (\S+)\.$/, '请给出 $1。'],
];

export function translateUsageError(message: string): string {
  return TRANSLATIONS.reduce((text, [english, chinese]) => text.replace(english, chinese), message);
}
