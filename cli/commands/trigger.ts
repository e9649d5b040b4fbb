import type { Command } from 'commander';
import * as routes from '../../core/api/triggers.ts';
import type { Language, Localized } from '../../core/language.ts';
import { type EventRecord, standingOf, titleOf } from '../../core/triggers/event.ts';
import { describeSource, requireTrigger } from '../../core/triggers/trigger.ts';
import { EVENT_STANDINGS, wordEventTerm } from '../../core/wording/states.ts';
import { callHub } from '../hub.ts';
import { count, ignored, subcommandsOf, usage } from '../options.ts';
import { column, JSON_FLAG, type JsonOption, languageFor, oneLine, report, tell } from '../output.ts';
import {
  addEventOptions,
  addSourceOptions,
  commonFieldsOf,
  pullRequest,
  sourceOf,
  type TriggerInput,
  type TriggerOptions,
} from '../triggers/fields.ts';
import { addRunOptions, runFieldsOf, runFlagsGiven, runSpecOf } from '../triggers/run-options.ts';

const HELP = `
Examples:
  pchat trigger add "Check CI" --in 1h --session ct_1a2b3c4d --prompt "See whether CI is green."
  pchat trigger add Crashes --webhook sentry --secret-env SENTRY_SECRET --agent codex --prompt "Find the cause."
  pchat trigger shepherd acme/shop#12 --agent claude --setup "npm ci" --verify "npm test"`;

const en = {
  none: 'No triggers. See "pchat trigger --help".',
  listenerDown: (problem: string) => `The listener for outside webhooks is down: ${problem}`,
  listening: (url?: string) => (url ? `Webhooks are taken at ${url}` : 'The listener is off.'),
  drafts: (count: number) => `Draft comments: ${count}. See "pchat trigger drafts".`,
  draft: (id: string, pr: string) => `${id} on ${pr}`,
  noDrafts: 'No drafts are waiting.',
  noEvents: 'No events yet.',
  sources: { timer: 'timer', webhook: 'webhook', github: 'github', slack: 'slack' },
  run: (agent: string) => `a ${agent} run`,
  shepherd: 'shepherd',
  paused: 'paused',
  next: 'next',
  url: 'url',
  problem: 'problem',
  secret: 'secret, shown only now',
};

const WORDS: Localized<typeof en> = {
  en,
  zh: {
    none: '还没有触发器，请看“pchat trigger --help”。',
    listenerDown: (problem) => `接收外部 Webhook 的端口不可用：${problem}`,
    listening: (url) => (url ? `在 ${url} 接收 Webhook` : '该端口已关闭。'),
    drafts: (count) => `有 ${count} 份评论草稿，请看“pchat trigger drafts”。`,
    draft: (id, pr) => `${id}（${pr}）`,
    noDrafts: '没有待处理的草稿。',
    noEvents: '还没有事件。',
    sources: { timer: '定时器', webhook: 'Webhook', github: 'GitHub', slack: 'Slack' },
    run: (agent) => `新的 ${agent} 运行`,
    shepherd: 'PR 看护',
    paused: '已暂停',
    next: '下次',
    url: '地址',
    problem: '问题',
    secret: '密钥（只显示这一次）',
  },
};

export function define(trigger: Command): void {
  const command = subcommandsOf(trigger, 'list');
  trigger
    .description('Wakes a chat, or starts a headless run, when something happens.')
    .addHelpText('after', HELP);

  command('list', 'show the triggers').action(async (options: JsonOption) => {
    const all = await callHub(routes.listTriggers, {});
    const { triggers, drafts, listener } = all;
    const language = await languageFor(options);
    const words = WORDS[language];
    const lines = [
      triggers.map((each) => triggerText(each, language)).join('\n') || words.none,
      listener.problem && words.listenerDown(listener.problem),
      drafts.length > 0 && words.drafts(drafts.length),
    ];
    report(options, all, lines.filter(Boolean).join('\n'));
  });

  defineChanges(trigger);

  for (const [name, description] of [
    ['pause', 'let no event through'],
    ['resume', 'undo a pause'],
  ]) {
    command(`${name} <id>`, `${description}`).action(async (id: string, options: JsonOption) => {
      const changed = await callHub(routes.editTrigger, { id, paused: name === 'pause' });
      report(options, changed, triggerText(changed.trigger, await languageFor(options)));
    });
  }

  command('remove <id>', 'remove a trigger').action(async (id: string, options: JsonOption) =>
    tell(options, await callHub(routes.removeTrigger, { id }), { en: 'Removed.', zh: '已删除。' }),
  );

  command('test <id> [text]', 'fire it now; the work is real').action(
    async (id: string, text: string | undefined, options: JsonOption) => {
      const { event } = await callHub(routes.testTrigger, { id, text });
      report(options, { event }, eventText(event, await languageFor(options)));
      if (event.outcome === 'refused') process.exitCode = 1;
    },
  );

  command('history <id>', 'show its events, and what became of each')
    .option('-n, --limit <count>', 'how many of the newest', count)
    .action(async (id: string, options: JsonOption & { limit?: number }) => {
      const { events } = await callHub(routes.triggerHistory, { id, limit: options.limit });
      const language = await languageFor(options);
      const lines = events.map((event) => eventText(event, language)).reverse();
      report(options, { events }, lines.join('\n') || WORDS[language].noEvents);
    });

  command('listen', 'take webhooks on a second port, which serves nothing else')
    .argument('<port>', 'a port, or off', (text) => (text === 'off' ? text : count(text)))
    .option('--host <address>', 'where to listen; the default suits a tunnel', '127.0.0.1')
    .action(async (port: number | 'off', options: JsonOption & { host: string }) => {
      const address = port === 'off' ? null : { port, host: options.host };
      const { listener } = await callHub(routes.setListener, { address });
      report(options, { listener }, WORDS[await languageFor(options)].listening(listener.url));
    });

  command('drafts', "show the shepherds' draft comments")
    .option('--post <id>', 'post this one')
    .option('--discard <id>', 'discard this one')
    .action(async (options: JsonOption & { post?: string; discard?: string }) => {
      if (options.post) await callHub(routes.settleDraft, { id: options.post, post: true });
      if (options.discard) await callHub(routes.settleDraft, { id: options.discard, post: false });
      const { drafts } = await callHub(routes.listTriggers, {});
      const words = WORDS[await languageFor(options)];
      const lines = drafts.map(({ id, pr, text }) => `${words.draft(id, pr)}\n  ${oneLine(text)}`);
      report(options, { drafts }, lines.join('\n') || words.noDrafts);
    });
}

type Options = TriggerOptions & JsonOption;

/** The subcommands that make and change triggers. */
function defineChanges(trigger: Command): void {
  const withAll = (command: Command): Command => addRunOptions(addEventOptions(command)).option(...JSON_FLAG);

  withAll(addSourceOptions(trigger.command('add <name>')))
    .description('add a trigger')
    .action((name: string, options: Options, command: Command) => {
      const { session, agent } = options;
      if (!session === !agent)
        usage({
          en: 'Give one target: --session TOKEN, or --agent NAME for a headless run.',
          zh: '请给出一个目标：--session TOKEN，或用 --agent NAME 在后台运行。',
        });
      const runFlags = runFlagsGiven(command);
      if (session && runFlags.length > 0) ignored(runFlags.join(', '), '--session');
      const target = session ? { token: session } : { run: runSpecOf(options) };
      return add({ name, source: sourceOf(options), target, ...commonFieldsOf(options) }, options);
    });

  withAll(trigger.command('shepherd'))
    .description("fix a pull request's failed checks, and push only what passes --verify")
    .argument('<owner/repo#n>', 'the pull request', pullRequest)
    .action((github: NonNullable<Options['github']>, options: Options) => {
      if (!github.pr)
        usage({ en: 'Name one pull request: OWNER/REPO#N.', zh: '请指定一个 PR：OWNER/REPO#N。' });
      const source = sourceOf({ ...options, github });
      const target = { shepherd: runSpecOf(options) };
      const name = `${github.repo}#${github.pr}`;
      return add({ name, source, target, ...commonFieldsOf(options) }, options);
    });

  withAll(addSourceOptions(trigger.command('edit <id>')))
    .description('change what is given, and keep the rest')
    .option('--name <name>', 'a new name')
    .action(edit);
}

async function add(fields: TriggerInput, options: JsonOption): Promise<void> {
  const added = await callHub(routes.addTrigger, fields);
  const language = await languageFor(options);
  const secret = added.secret ? `\n  ${WORDS[language].secret}: ${added.secret}` : '';
  report(options, added, triggerText(added.trigger, language) + secret);
}

async function edit(id: string, options: Options): Promise<void> {
  const { triggers } = await callHub(routes.listTriggers, {});
  const before = requireTrigger(new Map(triggers.map((each) => [each.id, each])), id);
  const { run, shepherd, token } = before.target;
  const change = runFieldsOf(options);
  if (token ? Object.keys(change).length > 0 : options.session) {
    usage({
      en: 'A trigger keeps its kind of target. Add a new one.',
      zh: '触发器的目标类型不能更改，请新建一个。',
    });
  }
  const target = {
    token: options.session ?? token,
    run: run && { ...run, ...change },
    shepherd: shepherd && { ...shepherd, ...change },
  };
  const fields = { name: options.name, source: sourceOf(options, before.source), target };
  const common = commonFieldsOf(options, before.match);
  const { trigger } = await callHub(routes.editTrigger, { id, ...fields, ...common });
  report(options, { trigger }, triggerText(trigger, await languageFor(options)));
}

function triggerText(trigger: routes.TriggerView, language: Language): string {
  const words = WORDS[language];
  const { id, name, source, target, token, paused, nextAt, url, problem } = trigger;
  const watches = `${words.sources[source.type]} ${describeSource(source)}`;
  const goesTo = target.run
    ? words.run(target.run.agent)
    : `${target.shepherd ? words.shepherd : ''} ${token}`;
  return [
    oneLine(`${id} ${name}: ${watches} -> ${goesTo}${paused ? ` (${words.paused})` : ''}`),
    nextAt && `  ${words.next}: ${new Date(nextAt).toLocaleString(language)}`,
    url && `  ${words.url}: ${url}`,
    problem && `  ${words.problem}: ${oneLine(problem)}`,
  ]
    .filter(Boolean)
    .join('\n');
}

function eventText(event: EventRecord, language: Language): string {
  const { at, kind, detail } = event;
  const standing = column(EVENT_STANDINGS[language][standingOf(event)], 15);
  const why = detail ? ` (${wordEventTerm(detail, language)})` : '';
  const about = oneLine(`${wordEventTerm(kind, language)}: ${titleOf(event, language)}${why}`);
  return `${new Date(at).toLocaleString(language)}  ${standing}  ${about}`;
}
