import type { Command } from 'commander';
import * as z from 'zod';
import { chooseMode } from '../../core/api/context.ts';
import { changeSettings, state } from '../../core/api/hub.ts';
import { parseInput, saying } from '../../core/api/parse.ts';
import { configure, setBudget } from '../../core/api/sessions.ts';
import { settingsChange } from '../../core/settings.ts';
import { callHub } from '../hub.ts';
import { usage } from '../options.ts';
import { JSON_FLAG, type JsonOption, report } from '../output.ts';

const HELP = `
For one chat, or as the default for new ones:
  continueMode          standard (复盘), turbo (直通) or optimize (优化)
  sessionAutoContinue   on or off
  autoContinueDelayMs   the wait before an automatic message
  timedReplyIntervalMs  0, or an interval at which keep-alives replace the mode's messages
  maxRounds, maxMinutes, maxTokens
                        the budgets for working without you

For one chat only:
  customMode            the name of a mode file in .pchat/modes or in the home's modes folder;
                        setting continueMode goes back to a built-in mode

For the hub only:
  language (auto, zh, en), theme, sound, notifications, maxDailyRounds, maxIdleCalls, offAfterMs, requireKey,
  proxy (system, off or an address), retryDelayMs, maxImageMegabytes, removeOldImages, keepAwake

Examples:
  pchat config language=zh maxDailyRounds=500
  pchat config ct_1a2b3c4d continueMode=turbo maxRounds=50
  pchat config ct_1a2b3c4d customMode=tdd`;

export function define(command: Command): void {
  command
    .usage('[options] [TOKEN] [NAME=VALUE...]')
    .description("Shows or changes the hub's settings, or with a token one chat's.")
    .argument('[words...]')
    .option(...JSON_FLAG)
    .addHelpText('after', HELP)
    .action(config);
}

async function config(words: string[], options: JsonOption): Promise<void> {
  const token = words[0]?.includes('=') ? undefined : words.shift();
  const change = Object.fromEntries(words.map(parseAssignment));
  const values = await (token ? changeSession(token, change) : changeHub(change));
  const lines = Object.entries(values).map(
    ([name, value]) => `${name}=${typeof value === 'object' ? JSON.stringify(value) : value}`,
  );
  report(options, token ? { token, config: values } : { settings: values }, lines.join('\n'));
}

async function changeHub(change: object): Promise<object> {
  if (Object.keys(change).length === 0) return (await callHub(state, {})).settings;
  return (await callHub(changeSettings, change)).settings;
}

const sessionChange = z
  .strictObject({
    ...configure.input.shape,
    ...setBudget.input.shape,
    customMode: chooseMode.input.shape.name.optional(),
  })
  .refine(
    ({ continueMode, customMode }) => !continueMode || !customMode,
    saying('must have continueMode or customMode, not both', '不能同时有 continueMode 和 customMode'),
  );

async function changeSession(token: string, change: object): Promise<object> {
  // It takes several requests, and a mistake should change nothing. So it is checked as a whole, and the
  // mode's name, which only the hub can check, goes first.
  const { maxRounds, maxMinutes, maxTokens, customMode, ...config } = parseInput(sessionChange, {
    ...change,
    token,
  });
  if (customMode) await callHub(chooseMode, { token, name: customMode });
  const { session } = await callHub(configure, config);
  const { budget } = await callHub(setBudget, { token, maxRounds, maxMinutes, maxTokens });
  const { continueMode, sessionAutoContinue, autoContinueDelayMs, timedReplyIntervalMs } = session;
  const custom = session.customMode && { customMode: session.customMode.name };
  return {
    continueMode,
    ...custom,
    sessionAutoContinue,
    autoContinueDelayMs,
    timedReplyIntervalMs,
    ...budget,
  };
}

const NAMES = [...Object.keys(settingsChange.shape), 'customMode'];
const SWITCHES = new Map(Object.entries({ on: true, true: true, off: false, false: false }));

export function parseAssignment(word: string): [string, unknown] {
  const [, given = '', text = ''] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
  if (!given) usage({ en: `Expected NAME=VALUE, not "${word}".`, zh: `应为 NAME=VALUE，而不是“${word}”。` });
  const name = NAMES.find((known) => known.toLowerCase() === given.toLowerCase()) ?? given;
  if (name === 'customMode' || name === 'proxy') return [name, text];
  try {
    return [name, SWITCHES.get(text.toLowerCase()) ?? JSON.parse(text)];
  } catch {
    return [name, text.toLowerCase()];
  }
}
