import { ApiError } from '../../../../core/errors.ts';
import type { TriggerEvent } from '../../../../core/triggers/event.ts';
import { HUB_SIGNING, objectIn, openSigned } from '../signature.ts';
import type { SourceContext, SourceKind } from '../source.ts';
import { GitHubApi, type GitHubSource } from './api.ts';
import * as events from './events.ts';
import { poll } from './poll.ts';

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
  throw new ApiError(
    400,
    'invalid_input',
    `The body is not shaped like an event of GitHub: ${error.message}`,
  );
}

/** Goes by the body alone, since the header that names the event is not signed. */
async function readPayload(
  payload: Payload,
  context: SourceContext<GitHubSource>,
): Promise<TriggerEvent | undefined> {
  const { config, secrets } = context;
  const { action, repository, pull_request, issue, review, comment } = payload;
  if (repository?.full_name?.toLowerCase() !== config.repo.toLowerCase()) return undefined;
  const api = new GitHubApi(config, secrets.token);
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
