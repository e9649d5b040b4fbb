import { type Command, InvalidArgumentError, Option } from 'commander';
import { Cron } from 'croner';
import type { InputOf } from '../../core/api/route.ts';
import type { addTrigger } from '../../core/api/triggers.ts';
import { readPullRequest, WEBHOOK_PRESETS } from '../../core/triggers/trigger.ts';
import { count, duration, fromVariable, ignored, repeatable, usage } from '../options.ts';
import { givenOf, type RunOptions } from './run-options.ts';

export type TriggerInput = InputOf<typeof addTrigger>;

export interface TriggerOptions extends RunOptions {
  name?: string;
  at?: string;
  in?: number;
  every?: number;
  cron?: string;
  timeZone?: string;
  webhook?: string | true;
  github?: { repo: string; pr?: number };
  slack?: string;
  thread?: string;
  poll?: number;
  apiUrl?: string;
  allowForks?: boolean;
  allowOutsiders?: boolean;
  secretEnv?: string;
  tokenEnv?: string;
  session?: string;
  prompt?: string;
  keyword?: string[];
  pattern?: string;
  author?: string[];
  ignoreAuthor?: string[];
  maxRunsPerDay?: number;
}

export function pullRequest(text: string): NonNullable<TriggerOptions['github']> {
  const read = readPullRequest(text);
  if (read) return read;
  throw new InvalidArgumentError('Give OWNER/REPO#N, or the address of the pull request.');
}

export function addSourceOptions(command: Command): Command {
  return command
    .optionsGroup('The source:')
    .option('--in <time>', 'once, after this long, such as 1h', duration)
    .option('--at <time>', 'once, such as 2030-01-31T09:00')
    .option('--every <time>', 'at an interval, such as 15m', duration)
    .option('--cron <pattern>', 'on a schedule, such as "0 9 * * 1-5"')
    .option('--time-zone <name>', 'for --at and --cron, such as Asia/Shanghai; by default the local one')
    .option('--github <owner/repo[#n]>', "pull requests' failed checks, reviews and comments", pullRequest)
    .option('--allow-forks', 'also pull requests from forks')
    .option('--allow-outsiders', 'also authors without write access')
    .option('--slack <channel>', 'messages in the channel with this id')
    .option('--thread <timestamp>', 'only this Slack thread')
    .option('--session <token>', 'send events to this chat, and start no run');
}

export function addEventOptions(command: Command): Command {
  return command
    .optionsGroup('Events:')
    .addOption(
      new Option('--webhook [preset]', 'take signed webhooks; for GitHub, in place of polling').choices(
        WEBHOOK_PRESETS,
      ),
    )
    .option(
      '--secret-env <name>',
      "the variable that holds the webhook's secret; by default one is made",
      fromVariable,
    )
    .option('--token-env <name>', 'the variable that holds the GitHub or Slack token', fromVariable)
    .option('--poll <time>', 'how often to ask GitHub; by default 1m', duration)
    .option('--api-url <url>', 'the API of GitHub Enterprise or GovSlack')
    .option('--prompt <text>', 'your instruction, which goes with each event')
    .option('--keyword <word>', 'only events with one of these words; may be repeated', repeatable)
    .option('--pattern <regex>', 'only events that match')
    .option('--author <name>', 'only these authors; may be repeated', repeatable)
    .option('--ignore-author <name>', 'never these authors; may be repeated', repeatable)
    .option('--max-runs-per-day <count>', 'by default 20', count);
}

function timeOf({ in: delayMs, at, timeZone }: TriggerOptions): number | undefined {
  if (delayMs === undefined) return at === undefined ? undefined : parseTime(at, timeZone);
  if (at !== undefined) ignored('--at', '--in');
  return Date.now() + delayMs;
}

/** The source that the options describe, on top of `before` if there is one. */
export function sourceOf(options: TriggerOptions, before?: TriggerInput['source']): TriggerInput['source'] {
  const { every: everyMs, cron, timeZone, webhook, github, slack: channel, thread, apiUrl } = options;
  const { secretEnv: secret, tokenEnv: token, poll: pollMs, allowForks, allowOutsiders } = options;
  const at = timeOf(options);
  const times = givenOf({ at, everyMs, cron });
  const isTimer = Object.keys(times).length > 0;
  const named = {
    timer: isTimer,
    github,
    slack: channel,
    webhook: webhook && !github && before?.type !== 'github',
  };
  const [type = before?.type, another] = Object.keys(named).filter((name) => Object(named)[name]);
  if (!type || another)
    usage({
      en: 'Give one source: --in, --at, --every, --cron, --webhook, --github or --slack.',
      zh: '请给出一个来源：--in、--at、--every、--cron、--webhook、--github 或 --slack。',
    });
  const kept = { ...(before?.type === type && before), ...(isTimer && { at, everyMs, cron }), ...github };
  // An option of another source goes along too, and the hub refuses it by name.
  const given = givenOf({
    ...{ timeZone, channel, thread, apiUrl, secret, token, pollMs, allowForks, allowOutsiders },
    preset: typeof webhook === 'string' ? webhook : undefined,
    via: type === 'github' && webhook ? 'webhook' : undefined,
  });
  return { ...kept, ...given, type } as TriggerInput['source'];
}

export function commonFieldsOf(options: TriggerOptions, before?: TriggerInput['match']) {
  const { keyword: keywords, pattern, author: authors, ignoreAuthor: ignoreAuthors } = options;
  const match = { ...before, ...givenOf({ keywords, pattern, authors, ignoreAuthors }) };
  return { prompt: options.prompt, maxRunsPerDay: options.maxRunsPerDay, match };
}

const DATE_TIME = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)?(.*)$/i;

/** Reads `--at`. A time with no offset of its own is in `timeZone`, or else in this machine's. */
export function parseTime(text: string, timeZone: string | undefined): number {
  const [, day, time, seconds = ':00', rest] = DATE_TIME.exec(text.trim()) ?? [];
  // `Date.parse` alone would take 31 February for a day in March.
  const exists = day && new Date(day).toJSON()?.startsWith(day);
  // Such as `Z`, ` +0800` or ` GMT+8`, which `Date.parse` reads.
  const hasOffset = rest && !/^\s*[ap]m$/i.test(rest);
  const onClock = `${day} ${time}${seconds}${rest}`;
  const at = exists && (timeZone && !hasOffset ? inZone(onClock, timeZone) : Date.parse(text.trim()));
  if (at && at > Date.now()) return at;
  return usage({
    en: `--at: give a time in the future, such as 2030-01-31T09:00, not "${text}".`,
    zh: `--at 必须是将来的时间，例如 2030-01-31T09:00，而不是“${text}”。`,
  });
}

function inZone(onClock: string, timezone: string): number | undefined {
  // By way of UTC, which turns `09:00 PM` into 21:00 and shifts nothing.
  const local = new Date(`${onClock} UTC`).toJSON()?.replace(/(\.000)?Z$/, '');
  if (!local) return undefined;
  try {
    return new Cron(local, { timezone }).nextRun()?.getTime();
  } catch {
    return usage({
      en: `"${local}" is no time in a zone named "${timezone}". Name one such as Asia/Shanghai.`,
      zh: `时区“${timezone}”里没有“${local}”这个时间。时区应写成 Asia/Shanghai 这样。`,
    });
  }
}
