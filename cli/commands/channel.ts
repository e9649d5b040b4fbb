import { setTimeout as sleep } from 'node:timers/promises';
import { Argument, type Command, InvalidArgumentError, Option } from 'commander';
import * as routes from '../../core/api/channels.ts';
import type { QuietHours } from '../../core/channels/quiet-hours.ts';
import {
  CHAT_SERVICE_NAMES,
  CHAT_SERVICES,
  type ChatService,
  type SecretName,
} from '../../core/channels/services.ts';
import type { Language } from '../../core/language.ts';
import { NEED_KINDS, type Need } from '../../core/session/needs.ts';
import { formatDuration } from '../../core/triggers/duration.ts';
import { BADGE_LABELS, dotted } from '../../core/wording/labels.ts';
import { callHub } from '../hub.ts';
import { duration, fromVariable, subcommandsOf, usage } from '../options.ts';
import { type JsonOption, languageFor, oneLine, report, tell } from '../output.ts';
import { printQrCode } from '../qr-code.ts';

interface Choices extends JsonOption {
  on?: Need['kind'][];
  after?: number;
  quiet?: Omit<QuietHours, 'except'> | false;
  except?: Need['kind'][];
}

type AddOptions = Choices & { apiUrl?: string } & Partial<Record<`${SecretName}Env`, string>>;

const LOOK_EVERY_MS = 500;

const WORDS = {
  en: {
    passesThrough: (service: string) => `What agents ask, and what you answer, will pass through ${service}.`,
    send: (code: string) => `Within ten minutes, send this code to the bot in a direct chat: ${code}`,
    scan: (link: string) => `Or scan the QR code, or open ${link}`,
    find: (link: string) => `To find the bot, scan the QR code, or open ${link}`,
    paired: 'Paired.',
    unpaired: 'not paired',
    expired: (id: string) => `The code has expired. "pchat channel pair ${id}" gives a new one.`,
    sendsOnly: 'only sends',
    after: (time: string) => `after ${time}`,
    quiet: 'quiet',
    except: 'except',
    none: 'No channels. "pchat channel add telegram" adds one.',
  },
  zh: {
    passesThrough: (service: string) => `Agent 的提问和你的回答都会经过 ${service}。`,
    send: (code: string) => `请在十分钟内，私聊把这个配对码发给机器人：${code}`,
    scan: (link: string) => `也可以扫描二维码，或打开 ${link}`,
    find: (link: string) => `要找到机器人，可以扫描二维码，或打开 ${link}`,
    paired: '已配对。',
    unpaired: '未配对',
    expired: (id: string) => `配对码已过期。“pchat channel pair ${id}”会给出新的。`,
    sendsOnly: '只发不收',
    after: (time: string) => `${time} 后发送`,
    quiet: '免打扰',
    except: '例外',
    none: '还没有渠道。可用“pchat channel add telegram”添加。',
  },
};

const SECRET_FLAGS = new Map(
  Object.values(CHAT_SERVICES).flatMap(({ secrets }) =>
    secrets.map(({ name }) => [name, `--${name.replace(/[A-Z]/, '-$&').toLowerCase()}-env`] as const),
  ),
);

export function define(channel: Command): void {
  const command = subcommandsOf(channel, 'list');
  channel
    .description('Lets you answer your agents from a chat app on your phone.')
    .addHelpText(
      'after',
      '\nExamples:\n  pchat channel add telegram\n  pchat channel set ch_1a2b3c4d --quiet 23:00-07:00 --except request',
    );

  command('list', 'show the channels, and what is wrong with any').action(async (options: JsonOption) => {
    const { channels } = await callHub(routes.listChannels, {});
    const language = await languageFor(options);
    report(
      options,
      { channels },
      channels.map((each) => describe(each, language)).join('\n') || WORDS[language].none,
    );
  });

  const adding = withChoices(command('add', 'add a bot, and pair with it'))
    .addArgument(new Argument('<service>').choices(CHAT_SERVICE_NAMES))
    .option('--api-url <url>', "in place of the service's own")
    .action(add);
  for (const [name, flag] of SECRET_FLAGS)
    adding.option(`${flag} <name>`, `the variable that holds its ${name}`, fromVariable);

  command('pair <id>', 'forget who is paired, and get a new code').action(
    async (id: string, options: JsonOption) =>
      showPairing({ id, ...(await callHub(routes.pairChannel, { id })) }, options),
  );
  withChoices(command('set <id>', 'change what is sent, and when'))
    .option('--no-quiet', 'end the quiet hours')
    .action(async (id: string, options: Choices) => {
      const quiet = options.quiet === false ? { quiet: null } : {};
      const done = await callHub(routes.configureChannel, { id, ...fieldsOf(options), ...quiet });
      await tell(options, done, { en: 'Saved.', zh: '已保存。' });
    });
  command('test <id>', 'send a test message').action(async (id: string, options: JsonOption) =>
    tell(options, await callHub(routes.testChannel, { id }), { en: 'Sent.', zh: '已发出。' }),
  );
  command('remove <id>', 'remove a channel').action(async (id: string, options: JsonOption) =>
    tell(options, await callHub(routes.removeChannel, { id }), { en: 'Removed.', zh: '已移除。' }),
  );
}

function withChoices(command: Command): Command {
  return command
    .addOption(new Option('--on <kinds...>', 'by default all').choices(NEED_KINDS))
    .option('--after <time>', 'how long a need waits before it is sent; by default 20s', duration)
    .option('--quiet <from-to>', 'hours in which nothing is sent, such as 23:00-07:00', hours)
    .addOption(
      new Option('--except <kinds...>', 'what is sent in those hours all the same').choices(NEED_KINDS),
    );
}

function hours(text: string): Choices['quiet'] {
  const [from, to, more] = text.split(/\s*[-–]\s*/);
  if (from && to && !more) return { from, to };
  throw new InvalidArgumentError('Give two times, such as 23:00-07:00.');
}

function fieldsOf({ on, after, quiet, except }: Choices) {
  if (except && !quiet) usage({ en: '--except needs --quiet.', zh: '--except 需要和 --quiet 一起使用。' });
  return { kinds: on, afterMs: after, quiet: quiet ? { ...quiet, except } : undefined };
}

export function wordKinds(kinds: Need['kind'][], language: Language): string {
  return kinds.map((kind) => BADGE_LABELS[language][kind].toLowerCase()).join(', ');
}

function describe(channel: routes.ChannelView, language: Language): string {
  const words = WORDS[language];
  const { id, service, name, host, twoWay, paired, kinds, afterMs, quiet, problem } = channel;
  const except = quiet?.except.length ? ` ${words.except} ${wordKinds(quiet.except, language)}` : '';
  return oneLine(
    dotted(
      `${id} ${service} ${name ?? host}`,
      twoWay ? !paired && words.unpaired : words.sendsOnly,
      wordKinds(kinds, language),
      words.after(formatDuration(afterMs)),
      quiet && `${words.quiet} ${quiet.from}-${quiet.to}${except}`,
      problem,
    ),
  );
}

function isInteractive({ json }: JsonOption): boolean {
  return !json && process.stdin.isTTY && process.stdout.isTTY;
}

async function add(service: ChatService, options: AddOptions): Promise<void> {
  const language = await languageFor(options);
  const fields = { service, apiUrl: options.apiUrl, ...fieldsOf(options) };
  const { label, setupUrl, steps, lastStep, secrets: wanted } = CHAT_SERVICES[service];
  const numbered = (each: Language): string =>
    [...steps[each].map((step, at) => `${at + 1}. ${step}`), setupUrl].join('\n');
  const missing = wanted.filter(({ name }) => !options[`${name}Env`]);
  if (missing.length > 0 && !isInteractive(options)) {
    const flags = missing.map(({ name }) => `${SECRET_FLAGS.get(name)} NAME`).join(' ');
    usage({
      en: `Make the bot, then run this in a terminal, or with ${flags}.\n${numbered('en')}`,
      zh: `请先创建机器人，再在终端里运行这条命令，或加上 ${flags}。\n${numbered('zh')}`,
    });
  }
  if (!options.json) console.log(WORDS[language].passesThrough(label));
  if (missing.length > 0) console.log(`\n${numbered(language)}`);

  const secrets: Partial<Record<SecretName, string>> = {};
  for (const { name, label: prompt } of wanted) {
    const given =
      options[`${name}Env`] ??
      (await (await import('@clack/prompts')).password({ message: prompt[language] }));
    if (typeof given !== 'string') return;
    secrets[name] = given;
  }
  const added = await callHub(routes.addChannel, { ...fields, ...secrets });
  if (lastStep && !options.json) console.log(lastStep[language]);
  await showPairing(added, options);
}

/** In a terminal, it stays until the code has been used. */
async function showPairing(answer: routes.Pairing & { id: string; problem?: string }, options: JsonOption) {
  const { id, pairingCode, pairingLink, expiresAt, problem } = answer;
  const words = WORDS[await languageFor(options)];
  const wordLink = pairingLink?.includes(pairingCode) ? words.scan : words.find;
  const lines = [id, problem, words.send(pairingCode), pairingLink && wordLink(pairingLink)];
  report(options, answer, lines.filter(Boolean).join('\n'));
  if (options.json) return;
  if (pairingLink) await printQrCode(pairingLink);
  if (!isInteractive(options)) return;
  for (; Date.now() < expiresAt; await sleep(LOOK_EVERY_MS)) {
    const { channels } = await callHub(routes.listChannels, {});
    if (channels.some((each) => each.id === id && each.paired)) return console.log(words.paired);
  }
  console.log(words.expired(id));
  process.exitCode = 1;
}
