import { ApiError, wordError } from '../../../../core/errors.ts';
import type { Language } from '../../../../core/language.ts';
import type { TriggerEvent } from '../../../../core/triggers/event.ts';
import { backOffMs, sleep } from '../../../lib/clock.ts';
import { KEY_MEMORY_MS } from '../../seen-events.ts';
import { HUB_SIGNING, objectIn, openSigned } from '../signature.ts';
import type { SourceContext, SourceKind } from '../source.ts';
import { GitHubApi, type GitHubSource } from './api.ts';
import * as events from './events.ts';

type GitHubContext = SourceContext<GitHubSource>;

const CLOSED = { en: 'The pull request is closed.', zh: '这个 PR 已关闭。' };

interface Payload {
  action?: string;
  repository?: { full_name?: string };
  check_run?: events.Check;
  check_suite?: events.Check;
  workflow_run?: events.Check;
  pull_request?: events.PullRequest;
  issue?: events.PullRequest & { pull_request?: object };
  review?: events.PullComment;
  comment?: events.PullComment;
}

export const github: SourceKind<GitHubSource> = {
  async watch(context) {
    if (context.config.via === 'poll') await poll(context);
  },

  async receive(delivery, context) {
    const { text, json } = openSigned(delivery, HUB_SIGNING, context.secrets.secret);
    // A new webhook's content type is a form, unless it is set to JSON.
    const form = text.startsWith('payload=') && new URLSearchParams(text).get('payload');
    const payload: Payload = form ? objectIn(form) : json;
    const kind = String(delivery.headers['x-github-event'] ?? 'webhook');
    const summary = typeof payload.action === 'string' ? `${kind} ${payload.action}` : kind;

    const event = await readPayload(payload, context).catch(refuseWrongShape);
    return event ?? { kind, summary, text, ignored: 'irrelevant' };
  },
};

function refuseWrongShape(error: unknown): never {
  if (!(error instanceof TypeError)) throw error;
  throw new ApiError(400, 'invalid_input', {
    en: `The body is not shaped like an event of GitHub: ${error.message}`,
    zh: `请求内容不是 GitHub 事件的格式：${error.message}`,
  });
}

/** Goes by the body alone, since the header that names the event is not signed. */
async function readPayload(payload: Payload, context: GitHubContext): Promise<TriggerEvent | undefined> {
  const { config, secrets } = context;
  const { action, repository, pull_request, issue, review, comment } = payload;
  if (repository?.full_name?.toLowerCase() !== config.repo.toLowerCase()) return undefined;
  const api = new GitHubApi(config, secrets.token, context.hub);
  const isWatched = ({ number }: events.PullRequest): boolean => !config.pr || number === config.pr;

  const check = payload.check_run ?? payload.check_suite ?? payload.workflow_run;
  if (check) {
    // A fork's checks name no pull request, and neither do those of a plain branch.
    const pr = check.pull_requests?.find(isWatched);
    if (!pr || !events.hasFailed(check)) return undefined;
    const event = events.checkEvent({ context, api, pr }, check.head_sha, [check]);
    return { ...event, isOutdated: !!pr.head && pr.head.sha !== check.head_sha };
  }

  let pr = pull_request ?? (issue?.pull_request && issue);
  if (!pr || !isWatched(pr)) return undefined;
  if (action === 'synchronize' && typeof pr.head?.sha === 'string')
    context.setVersion(events.subjectOf(config, pr.number), pr.head.sha);
  const written = review ?? comment;
  if (!written || !['created', 'edited', 'submitted'].includes(action ?? '')) return undefined;
  // A plain comment does not say whether its pull request comes from a fork.
  if (!pr.head && api.hasToken) pr = await api.get<events.PullRequest>(`/pulls/${pr.number}`);
  const kind = review ? 'review' : pull_request ? 'line-comment' : 'comment';
  return events.commentEvent({ context, api, pr }, kind, written);
}

interface Status {
  context: string;
  state: string;
  description?: string;
  target_url?: string;
  updated_at?: string;
}

const LONGEST_BACK_OFF_MS = 15 * 60_000;

async function poll(context: GitHubContext): Promise<void> {
  const { config, secrets, hub, signal } = context;
  let api: GitHubApi | undefined;
  for (let failures = 0; !signal.aborted; ) {
    // The person may have signed in meanwhile.
    if (!api?.hasToken) api = await GitHubApi.open(config, secrets.token, hub);
    let problem: string | undefined;
    // After the clock is set back, nothing would be news until it had caught up.
    if (context.trigger.since > hub.clock.now()) {
      context.trigger = { ...context.trigger, since: hub.clock.now() };
      context.change({ since: context.trigger.since });
    }
    try {
      const open = config.pr
        ? [await api.get<events.PullRequest>(`/pulls/${config.pr}`)]
        : await api.list<events.PullRequest>('/pulls?state=open');
      for (const pr of open) if (pr.state === 'open' && !signal.aborted) await pollOne({ context, api, pr });
      if (config.pr && open[0]?.state !== 'open') problem = CLOSED[hub.settings.language];
      failures = 0;
    } catch (error) {
      problem = wordError(error, hub.settings.language);
      failures += 1;
    }
    const slowedToMs = !api.hasToken && api.sustainablePauseMs > config.pollMs ? api.sustainablePauseMs : 0;
    context.setStatus({
      problem:
        [problem, tokenProblem(api, slowedToMs, hub.settings.language)].filter(Boolean).join(' ') ||
        undefined,
    });
    const waitMs = backOffMs(failures, config.pollMs, LONGEST_BACK_OFF_MS);
    await sleep(context, Math.max(waitMs, api.limitedForMs, slowedToMs));
  }
}

function tokenProblem({ unreadable }: GitHubApi, slowedToMs: number, language: Language): string | undefined {
  const [minutes, denied] = [Math.max(1, Math.round(slowedToMs / 60_000)), [...unreadable].join(', ')];
  if (slowedToMs > 0)
    return {
      en: `With no token GitHub allows few requests, so this looks only every ${minutes} min. Give it a token, or run "gh auth login".`,
      zh: `没有令牌时 GitHub 允许的请求很少，所以每 ${minutes} 分钟才查看一次。请提供令牌，或运行“gh auth login”。`,
    }[language];
  if (!denied) return undefined;
  return {
    en: `The token may not read ${denied}, so a failure that shows only there is missed. A classic token with the "repo" scope reads them all.`,
    zh: `令牌无权读取 ${denied}，只出现在那里的失败会被漏掉。带“repo”权限的 classic 令牌可以读取全部。`,
  }[language];
}

async function pollOne(pull: events.PullContext): Promise<void> {
  const { context, api, pr } = pull;
  const commit = pr.head?.sha ?? '';
  const forgottenBefore = context.hub.clock.now() - KEY_MEMORY_MS;
  context.setVersion(events.subjectOf(context.config, pr.number), commit);

  // People first, so that a review stops a shepherd before a failed check can start it.
  const lists = {
    review: `/pulls/${pr.number}/reviews`,
    'line-comment': `/pulls/${pr.number}/comments`,
    comment: `/issues/${pr.number}/comments`,
  };
  for (const [kind, path] of Object.entries(lists) as [events.PullCommentKind, string][]) {
    for (const comment of await api.list<events.PullComment>(path)) {
      const at = Date.parse(comment.updated_at ?? comment.submitted_at ?? '');
      const stillStands = comment.user?.type === 'Bot' && comment.original_commit_id === commit;
      // GitHub's times are cut to the second.
      const isNews = at > forgottenBefore && (stillStands || at > context.trigger.since - 1000);
      if (!isNews || context.hasSeen(events.commentKey(pull, kind, comment))) continue;
      await context.emit(await events.commentEvent(pull, kind, comment), { again: true });
    }
  }

  if (context.hasSeen(events.checkKey(pull, commit))) return;
  const failed = (await checksOf(api, commit)).filter(
    (check) => events.hasFailed(check) && !(Date.parse(check.completed_at ?? '') < forgottenBefore),
  );
  if (failed.length > 0) await context.emit(events.checkEvent(pull, commit, failed), { again: true });
}

/** Check runs, and the statuses that older CI systems post in their place. */
async function checksOf(api: GitHubApi, commit: string): Promise<events.Check[]> {
  const runs = await api.checkRuns(commit);
  const statuses =
    (await api.listIfAllowed<Status>('commit statuses', `/commits/${commit}/status`, 'statuses')) ?? [];
  return runs.concat(
    statuses.map(({ context, state, description, target_url, updated_at }) => ({
      name: context,
      head_sha: commit,
      conclusion: state,
      completed_at: updated_at,
      html_url: target_url,
      output: { title: description },
    })),
  );
}
