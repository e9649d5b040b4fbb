import { setTimeout as delay } from 'node:timers/promises';
import { type Command, Option } from 'commander';
import { state as hubState } from '../../core/api/hub.ts';
import * as routes from '../../core/api/runs.ts';
import { ApiError } from '../../core/errors.ts';
import { PERMISSIONS } from '../../core/runs/run.ts';
import { splitTasks } from '../../core/runs/tasks.ts';
import { RUN_WORDS } from '../../core/wording/runs.ts';
import { callHub } from '../hub.ts';
import { count, repeatable, subcommandsOf, textOrStdin, usage } from '../options.ts';
import { type JsonOption, oneLine, report } from '../output.ts';
import { addRunOptions, type RunOptions, runSpecOf } from '../triggers/run-options.ts';

type Options = RunOptions & JsonOption & { title?: string; wait?: boolean; inOrder?: boolean };

const POLL_MS = 500;
const RESTART_WAIT_MS = 20_000;
const WAIT_FLAG = ['--wait', 'show its activity until it needs you, and fail unless it is done'] as const;
const HELP = `
"pchat run start --help" lists all the options of a new run.

Examples:
  pchat run --agent claude --setup "npm ci" --verify "npm test" --wait "Fix the failing date test"`;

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
      report(options, await callHub(routes.keepTask, { token }), 'Kept.'),
  );

  command('discard <token>', 'end the task, and delete its branch').action(
    async (token: string, options: JsonOption) =>
      report(options, await callHub(routes.discardTask, { token }), 'Discarded.'),
  );

  command('list', 'show the runs').action(async (options: JsonOption) => {
    const all = await callHub(routes.listRuns, {});
    const badges = new Map((await callHub(hubState, {})).sessions.map(({ token, badge }) => [token, badge]));
    const lines = all.runs.map(
      ({ token, state, spec, title, checkout }) =>
        `${token}  ${(badges.get(token) ?? state).padEnd(9)}  ${spec.agent}  ${oneLine(title)}${checkout ? `  [${checkout.branch}]` : ''}`,
    );
    report(options, all, lines.join('\n') || 'No runs.');
  });

  command('stop <token>', 'end its turn and all its processes; its work is kept').action(
    async (token: string, options: JsonOption) =>
      report(options, await callHub(routes.stopRun, { token }), 'Stopped.'),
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
      report(options, { maxAtOnce }, `Runs at once: ${maxAtOnce}.`);
    });
}

async function started({ run }: { run: routes.RunView }, options: Options): Promise<void> {
  const { allPaused } = (await callHub(hubState, {})).settings;
  const said = allPaused
    ? `Queued as ${run.token}. All is paused, so it starts after "pchat pause --resume".`
    : `Started as ${run.token}.`;
  if (!options.wait || !options.json) report(options, { token: run.token, run }, said);
  if (options.wait) await followRun(run.token, options);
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
  for (; ; await delay(POLL_MS)) {
    const { session, run } = await pollRun(token);
    const needs = session?.attention?.kind === 'done' ? undefined : session?.attention;
    if (run?.merge && !needs && !session?.paused) continue;
    const isMerged = run?.outcome === 'merged';
    const why = run?.notMerged ?? (needs ? `The agent needs you: ${needs.reason}` : 'It was stopped.');
    report(options, { run }, isMerged ? `Merged into ${run.target}.` : `Not merged. ${oneLine(why)}`);
    if (!isMerged) process.exitCode = 1;
    return;
  }
}

/** Prints a run's activity until it needs the person. It fails unless the run is done. */
async function followRun(token: string, options: JsonOption): Promise<void> {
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

    const reason = attention && attention.cause !== 'agent' ? `: ${oneLine(attention.reason)}` : '.';
    const work = run?.lease?.worktree ?? (run?.checkout && `the branch ${run.checkout.branch}`);
    const kept = run?.kept ? `\n${oneLine(RUN_WORDS.en.keptFiles(run.kept))}` : '';
    const offer = run?.kind === 'task' && run.checkout ? `\nNext: pchat run merge|keep|discard ${token}` : '';
    const next = outcome === 'done' ? offer : `\nGo on with: pchat reply ${token} TEXT`;
    const said = `${outcome}${reason}${work ? `\nThe work is in ${work}` : ''}${kept}${next}`;
    report(options, { run, outcome, attention }, said);
    if (outcome !== 'done') process.exitCode = 1;
    return;
  }
}
