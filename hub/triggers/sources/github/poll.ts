import { messageOf } from '../../../../core/errors.ts';
import { backOffMs, sleep } from '../../../lib/clock.ts';
import { KEY_MEMORY_MS } from '../../seen-events.ts';
import type { SourceContext } from '../source.ts';
import { GitHubApi, type GitHubSource } from './api.ts';
import * as events from './events.ts';

interface Status {
  context: string;
  state: string;
  description?: string;
  target_url?: string;
  updated_at?: string;
}

const LONGEST_BACK_OFF_MS = 15 * 60_000;

export async function poll(context: SourceContext<GitHubSource>): Promise<void> {
  const { config, secrets, hub, signal } = context;
  const api = await GitHubApi.open(config, secrets.token, hub.env);
  for (let failures = 0; !signal.aborted; ) {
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
      if (config.pr && open[0]?.state !== 'open') problem = 'The pull request is closed.';
      failures = 0;
    } catch (error) {
      problem = messageOf(error);
      failures += 1;
    }
    context.setStatus({ problem });
    const waitMs = backOffMs(failures, config.pollMs, LONGEST_BACK_OFF_MS);
    await sleep(context, Math.max(waitMs, api.limitedForMs));
  }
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
  const runs = await api.list<events.Check>(`/commits/${commit}/check-runs`, 'check_runs');
  const statuses = await api.list<Status>(`/commits/${commit}/status`, 'statuses');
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
