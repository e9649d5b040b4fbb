import { setTimeout as delay } from 'node:timers/promises';
import { type Command, Option } from 'commander';
import { state as hubState } from '../../core/api/hub.ts';
import * as routes from '../../core/api/runs.ts';
import { ApiError } from '../../core/errors.ts';
import type { Language, Localized } from '../../core/language.ts';
import { PERMISSIONS } from '../../core/runs/run.ts';
import { splitTasks } from '../../core/runs/tasks.ts';
import { BADGE_LABELS } from '../../core/wording/labels.ts';
import { RUN_WORDS } from '../../core/wording/runs.ts';
import { callHub } from '../hub.ts';
import { count, repeatable, subcommandsOf, textOrStdin, usage } from '../options.ts';
import { column, type JsonOption, languageFor, oneLine, report, tell } from '../output.ts';
import { addRunOptions, type RunOptions, runSpecOf } from '../triggers/run-options.ts';

type Options = RunOptions & JsonOption & { title?: string; wait?: boolean; inOrder?: boolean };

const POLL_MS = 500;
const RESTART_WAIT_MS = 20_000;
const WAIT_FLAG = ['--wait', 'show its activity until it needs you, and fail unless it is done'] as const;
const HELP = `
"pchat run start --help" lists all the options of a new run.

Examples:
  pchat run --agent claude --setup "npm ci" --verify "npm test" --wait "Fix the failing date test"`;

const en = {
  none: 'No runs.',
  archived: 'archived',
  started: (token: string) => `Started as ${token}.`,
  queued: (token: string) => `Queued as ${token}. All is paused, so it starts after "pchat pause --resume".`,
  merged: (target?: string) => `Merged into ${target}.`,
  notMerged: (why: string) => `Not merged. ${why}`,
  needsYou: (reason: string) => `The agent needs you: ${reason}`,
  wasStopped: 'It was stopped.',
  outcome: (label: string, reason?: string) => label.toLowerCase() + (reason ? `: ${reason}` : '.'),
  branch: (name: string) => `the branch ${name}`,
  workIsIn: (place: string) => `The work is in ${place}`,
  next: (token: string) => `Next: pchat run merge|keep|discard ${token}`,
  goOn: (token: string) => `Go on with: pchat reply ${token} TEXT`,
};

const WORDS: Localized<typeof en> = {
  en,
  zh: {
    none: '还没有运行。',
    archived: '已归档',
    started: (token) => `已启动：${token}`,
    queued: (token) => `已排队：${token}。目前全部暂停，运行“pchat pause --resume”后才会开始。`,
    merged: (target) => `已合并到 ${target}。`,
    notMerged: (why) => `未合并。${why}`,
    needsYou: (reason) => `Agent 需要你：${reason}`,
    wasStopped: '它已被停止。',
    outcome: (label, reason) => label + (reason ? `：${reason}` : '。'),
    branch: (name) => `分支 ${name}`,
    workIsIn: (place) => `改动的位置：${place}`,
    next: (token) => `下一步：pchat run merge|keep|discard ${token}`,
    goOn: (token) => `要继续：pchat reply ${token} TEXT`,
  },
};

export function define(run: Command): void {
  const command = subcommandsOf(run, 'start');
  run
    .usage('--agent NAME [options] TASK | COMMAND')
    .description(
      'Runs an agent CLI with no terminal, in a git worktree of its own. It is a chat in the panel.',
    )
    .addHelpText('after', HELP);

  addRunOptions(command('start', 'start a run; the word "start" may be left out'))
    .argument('<task...>', 'the task, or - to read it from standard input')
    .option('--title <text>', "by default the task's first line")
    .option(...WAIT_FLAG)
    .action(async (words: string[], options: Options) => {
      const spec = runSpecOf(options);
      const prompt = await textOrStdin(words.join(' '));
      await started(await callHub(routes.startRun, { ...spec, prompt, title: options.title }), options);
    });

  addRunOptions(command('queue', 'start a task for each line, or each open item of a list'))
    .argument('<tasks>', 'the lines, or - to read them from standard input')
    .option('--in-order', 'one after another, each building on the one before')
    .action(async (text: string, options: Options) => {
      const spec = runSpecOf(options);
      const prompts = splitTasks(await textOrStdin(text));
      if (prompts.length === 0) usage({ en: 'The text has no open task.', zh: '文本里没有未完成的任务。' });
      const { runs } = await callHub(routes.queueTasks, { ...spec, prompts, inOrder: options.inOrder });
      report(options, { runs }, runs.map(({ token, title }) => `${token}  ${oneLine(title)}`).join('\n'));
    });

  command('merge <token>', 'verify the merged result and merge it; a conflict goes back to the agent').action(
    async (token: string, options: JsonOption) => {
      await callHub(routes.mergeTask, { token });
      await followMerge(token, options);
    },
  );

  command('keep <token>', 'end the task, and keep its branch').action(
    async (token: string, options: JsonOption) =>
      tell(options, await callHub(routes.keepTask, { token }), { en: 'Kept.', zh: '已保留。' }),
  );

  command('discard <token>', 'end the task, and delete its branch').action(
    async (token: string, options: JsonOption) =>
      tell(options, await callHub(routes.discardTask, { token }), { en: 'Discarded.', zh: '已丢弃。' }),
  );

  command('list', 'show the runs').action(async (options: JsonOption) => {
    const all = await callHub(routes.listRuns, {});
    const badges = new Map((await callHub(hubState, {})).sessions.map(({ token, badge }) => [token, badge]));
    const language = await languageFor(options);
    const lines = all.runs.map(({ token, spec, title, checkout }) => {
      const badge = badges.get(token);
      const state = column(badge ? BADGE_LABELS[language][badge] : WORDS[language].archived, 9);
      return `${token}  ${state}  ${spec.agent}  ${oneLine(title)}${checkout ? `  [${checkout.branch}]` : ''}`;
    });
    report(options, all, lines.join('\n') || WORDS[language].none);
  });

  command('stop <token>', 'end its turn and all its processes; its work is kept').action(
    async (token: string, options: JsonOption) =>
      tell(options, await callHub(routes.stopRun, { token }), { en: 'Stopped.', zh: '已停止。' }),
  );

  command('resume <token>', 'go on with an OFF chat, headless, in its own folder')
    .addOption(new Option('--permission <level>', 'by default edit').choices(PERMISSIONS))
    .option('--env <name>', "pass on one of the hub's variables; may be repeated", repeatable)
    .option(...WAIT_FLAG)
    .action(async (token: string, options: Options) => {
      const { permission, env } = options;
      await started(await callHub(routes.resumeHeadless, { token, permission, env }), options);
    });

  command('limit', 'set how many runs work at once; at first 3')
    .argument('<count>', '1 to 64', count)
    .action(async (maxAtOnce: number, options: JsonOption) => {
      await callHub(routes.limitRuns, { maxAtOnce });
      await tell(
        options,
        { maxAtOnce },
        { en: `Runs at once: ${maxAtOnce}.`, zh: `同时运行数：${maxAtOnce}。` },
      );
    });
}

async function started({ run }: { run: routes.RunView }, options: Options): Promise<void> {
  const { allPaused } = (await callHub(hubState, {})).settings;
  const language = await languageFor(options);
  const said = WORDS[language][allPaused ? 'queued' : 'started'](run.token);
  if (!options.wait || !options.json) report(options, { token: run.token, run }, said);
  if (options.wait) await followRun(run.token, options, language);
}

/** A run outlives a restart of the hub, as when the app takes over, and so does the wait for it. */
async function pollRun(token: string) {
  for (const deadline = Date.now() + RESTART_WAIT_MS; ; await delay(POLL_MS)) {
    try {
      const session = (await callHub(hubState, {})).sessions.find((each) => each.token === token);
      return { session, ...(await callHub(routes.showRun, { token })) };
    } catch (error) {
      if (!(error instanceof ApiError) || error.status !== 503 || Date.now() > deadline) throw error;
    }
  }
}

/** Waits while the hub, or the agent, is at work on a merge. It fails unless the task was merged. */
async function followMerge(token: string, options: JsonOption): Promise<void> {
  const words = WORDS[await languageFor(options)];
  for (; ; await delay(POLL_MS)) {
    const { session, run } = await pollRun(token);
    const needs = session?.attention?.kind === 'done' ? undefined : session?.attention;
    if (run?.merge && !needs && !session?.paused) continue;
    const isMerged = run?.outcome === 'merged';
    const why = run?.notMerged ?? (needs ? words.needsYou(needs.reason) : words.wasStopped);
    report(options, { run }, isMerged ? words.merged(run.target) : words.notMerged(oneLine(why)));
    if (!isMerged) process.exitCode = 1;
    return;
  }
}

/** Prints a run's activity until it needs the person. It fails unless the run is done. */
async function followRun(token: string, options: JsonOption, language: Language): Promise<void> {
  for (let seen = 0; ; await delay(POLL_MS)) {
    const { session, run, activity } = await pollRun(token);
    for (const { seq, kind, text } of activity.filter((each) => each.seq > seen)) {
      if (!options.json) console.log(`${kind === 'text' ? '' : `  [${kind}] `}${oneLine(text)}`);
      seen = seq;
    }
    const attention = session?.attention ?? null;
    const outcome = attention?.kind ?? (session?.paused || !session?.connectionHeld ? 'stopped' : undefined);
    const isIdle = !run || run.state === 'resting' || (run.state === 'waiting' && outcome !== 'done');
    if (!outcome || !isIdle) continue;

    const words = WORDS[language];
    const reason = attention && attention.cause !== 'agent' ? oneLine(attention.reason) : undefined;
    const work = run?.lease?.worktree ?? (run?.checkout && words.branch(run.checkout.branch));
    const lines = [
      words.outcome(BADGE_LABELS[language][outcome], reason),
      work && words.workIsIn(work),
      run?.kept && oneLine(RUN_WORDS[language].keptFiles(run.kept)),
      outcome === 'done' ? run?.kind === 'task' && run.checkout && words.next(token) : words.goOn(token),
    ];
    report(options, { run, outcome, attention }, lines.filter(Boolean).join('\n'));
    if (outcome !== 'done') process.exitCode = 1;
    return;
  }
}
