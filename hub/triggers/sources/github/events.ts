// GitHub's objects as events. Webhooks and polling share these, so that both give the same keys.
import { OWN_MARK, type TriggerEvent } from '../../../../core/triggers/event.ts';
import type { SourceContext } from '../source.ts';
import type { GitHubApi, GitHubSource } from './api.ts';

export interface PullRequest {
  number: number;
  state?: string;
  user?: { login: string };
  head?: { sha: string; ref: string; repo: { id: number } | null };
  base?: { repo: { id: number } };
}

export interface Check {
  id?: number;
  name?: string;
  head_sha: string;
  conclusion: string | null;
  completed_at?: string;
  html_url?: string;
  app?: { name: string; slug?: string };
  output?: { title?: string; summary?: string; text?: string };
  pull_requests?: PullRequest[];
}

/** A comment, a comment on a line, or a review. */
export interface PullComment {
  id: number;
  body: string | null;
  user: { login: string; type?: string } | null;
  author_association?: string;
  html_url?: string;
  state?: string;
  path?: string;
  line?: number | null;
  commit_id?: string;
  original_commit_id?: string;
  updated_at?: string;
  submitted_at?: string;
}

export type PullCommentKind = 'comment' | 'line-comment' | 'review';

export interface PullContext {
  context: SourceContext<GitHubSource>;
  api: GitHubApi;
  pr: PullRequest;
}

const FAILED = ['failure', 'timed_out', 'startup_failure', 'error'];
const INSIDERS = ['OWNER', 'MEMBER', 'COLLABORATOR'];

export function hasFailed({ conclusion }: Pick<Check, 'conclusion'>): boolean {
  return FAILED.includes(conclusion ?? '');
}

export function isFork({ head, base }: PullRequest): boolean {
  return !!head && head.repo?.id !== base?.repo.id;
}

export function subjectOf({ repo }: GitHubSource, pr: number | undefined): string {
  return `${repo.toLowerCase()}#${pr}`;
}

/** All the failed checks of one commit are one piece of work, however they are announced. */
export function checkKey({ context, pr }: PullContext, commit: string): unknown[] {
  return [subjectOf(context.config, pr.number), commit, 'check'];
}

export function checkEvent(pull: PullContext, commit: string, checks: Check[]): TriggerEvent {
  const { config } = pull.context;
  const subject = subjectOf(config, pull.pr.number);
  const nameOf = ({ name, app }: Check): string => name ?? app?.name ?? 'CI';
  const summary = `${subject}: ${checks.map(nameOf).join(', ')} failed at ${commit.slice(0, 7)}`;
  const details = checks.map((check) => {
    const { title, summary, text } = check.output ?? {};
    return lines(`${nameOf(check)}: ${check.conclusion}`, check.html_url, title, summary, text);
  });
  return {
    key: checkKey(pull, commit),
    kind: 'check',
    summary,
    text: [summary, ...details].join('\n\n'),
    about: { subject, version: `${commit}` },
    ignored: isFork(pull.pr) && !config.allowForks ? 'fork' : undefined,
  };
}

/** An edit is a new version only if it changes the words. */
export function commentKey(
  { context, pr }: PullContext,
  kind: PullCommentKind,
  { id, body }: PullComment,
): unknown[] {
  return [subjectOf(context.config, pr.number), kind, id, body ?? ''];
}

export async function commentEvent(
  pull: PullContext,
  kind: PullCommentKind,
  comment: PullComment,
): Promise<TriggerEvent> {
  const { body, user, state, path, line, html_url } = comment;
  const subject = subjectOf(pull.context.config, pull.pr.number);
  const isBot = user?.type === 'Bot';
  const commit = comment.original_commit_id ?? comment.commit_id ?? pull.pr.head?.sha;
  const heading = `${subject}: ${kind} by ${user?.login}${state ? ` (${state.toLowerCase()})` : ''}`;
  return {
    key: commentKey(pull, kind, comment),
    kind,
    summary: `${subject}: ${body || state?.toLowerCase()}`,
    text: lines(heading, html_url, path && `${path}:${line ?? ''}`, body),
    said: body ?? undefined,
    author: user?.login && `${user.login}`,
    isBot,
    // A person's words outlive the commit that they were written on.
    about: isBot && commit ? { subject, version: `${commit}` } : undefined,
    ignored: await whyIgnored(pull, comment),
  };
}

async function whyIgnored(
  { context, api, pr }: PullContext,
  comment: PullComment,
): Promise<TriggerEvent['ignored']> {
  const { config, trigger } = context;
  const { body, user, state, author_association = '' } = comment;
  if (body?.includes(OWN_MARK)) return 'own';
  if (isFork(pr) && !config.allowForks) return 'fork';
  // GitHub wraps comments on lines in a review with no words of its own.
  if (!user || (!body && state?.toLowerCase() === 'commented')) return 'irrelevant';
  // An agent in a session comments under the person's name. A shepherd's cannot, so there it is the person.
  if (!trigger.target.shepherd && user.login === ((await api.login()) ?? pr.user?.login)) return 'own';
  // An app can comment only where it has been installed.
  if (config.allowOutsiders || user.type === 'Bot') return undefined;
  return ((await api.canWrite(user.login)) ?? INSIDERS.includes(author_association)) ? undefined : 'outsider';
}

function lines(...parts: (string | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n');
}
