import { stripVTControlCharacters } from 'node:util';
import { ApiError, fieldError } from '../../../core/errors.ts';
import { withoutSecrets } from '../../../core/text/without-secrets.ts';
import type { SourceOf, Trigger } from '../../../core/triggers/trigger.ts';
import { defuseMarkers } from '../../../core/wording/markers.ts';
import { Git } from '../../../host/git.ts';
import type { Hub } from '../../hub.ts';
import { requireSecrets } from '../credentials.ts';
import type { GitHubApi } from '../sources/github/api.ts';
import { hasFailed, isFork, type PullRequest } from '../sources/github/events.ts';
import type { Secrets } from '../sources/source.ts';

const REMOTE = 'origin';
const MAX_LOGS = 3;
const LOG_CHARS = 6000;

export function pullRequestOf({ source }: Trigger): SourceOf<'github'> & { pr: number; name: string } {
  if (source.type === 'github' && source.pr)
    return { ...source, pr: source.pr, name: `${source.repo}#${source.pr}` };
  throw fieldError('source', {
    en: 'of a shepherd must be GitHub, with one pull request',
    zh: '必须是 GitHub 上的一个 PR，才能看护',
  });
}

export async function apiOf(hub: Hub, trigger: Trigger, secrets: Secrets): Promise<GitHubApi> {
  if (trigger.hasOwnToken && !secrets.token) requireSecrets(trigger, secrets);
  const { GitHubApi } = await import('../sources/github/api.ts');
  return GitHubApi.open(pullRequestOf(trigger), secrets.token, hub);
}

export type RemoteBranch = NonNullable<Awaited<ReturnType<typeof openBranch>>>;

/** A pull request's branch, unless it is closed. It is reached from the person's clone, with their git sign-in. */
export async function openBranch(
  trigger: Trigger,
  api: GitHubApi,
  env: NodeJS.ProcessEnv,
  signal: AbortSignal,
) {
  const { pr, name } = pullRequestOf(trigger);
  const pull = await api.get<PullRequest>(`/pulls/${pr}`);
  if (pull.state !== 'open' || !pull.head) return undefined;
  if (isFork(pull))
    throw new ApiError(409, 'fork', {
      en: `${name} comes from a fork, where a shepherd does not push.`,
      zh: `${name} 来自 fork，看护不会向那里推送。`,
    });
  const { ref: branch, sha: announced } = pull.head;
  const ref = `refs/heads/${branch}`;
  const git = new Git({ env, signal, cwd: trigger.target.shepherd?.folder ?? '' });

  /** Asked of git, since the API can lag behind a push. */
  async function tip(): Promise<string | undefined> {
    const rows = (await git.run('ls-remote', REMOTE, ref)).split('\n').map((row) => row.split('\t'));
    return rows.find(([, name]) => name === ref)?.[0];
  }

  /** Gives the tip, which is then in the clone. */
  async function fetch(): Promise<string> {
    const commit = await tip();
    if (commit) await git.run('fetch', '--no-tags', '--no-write-fetch-head', REMOTE, ref);
    if (commit && (await git.ask('cat-file', '-e', announced)) !== undefined) return commit;
    throw new ApiError(409, 'wrong_clone', {
      en: `The remote "${REMOTE}" of that folder does not have this pull request's branch, ${branch}.`,
      zh: `该文件夹的远程仓库“${REMOTE}”没有这个 PR 的分支 ${branch}。`,
    });
  }

  /** That commit to this branch, and nothing else. */
  async function push(commit: string): Promise<void> {
    // Git LFS uploads its files from a hook, and hooks are off.
    if (await git.run('diff-tree', '-r', '--name-only', '--no-commit-id', '-G^oid sha256:', commit))
      await git.run('lfs', 'push', REMOTE, commit);
    const only = ['--no-verify', '--no-force', '--no-follow-tags', '--recurse-submodules=no'];
    await git.run('push', ...only, REMOTE, `${commit}:${ref}`);
  }

  return { name: branch, tip, fetch, push };
}

/**
 * The ends of a commit's failed GitHub Actions logs, which the agent has no token to read. They only help, so
 * one that cannot be had is left out.
 */
export async function failedLogs(api: GitHubApi, commit: string): Promise<string> {
  const checks = await api.checkRuns(commit).catch(() => []);
  const jobs = checks.filter((each) => hasFailed(each) && each.app?.slug === 'github-actions');
  const logs: string[] = [];
  for (const { id, name } of jobs.slice(0, MAX_LOGS)) {
    const log = await api.jobLog(id).catch(() => '');
    // The steps that clean up come after the error.
    const errorAt = log.lastIndexOf('##[error]');
    const lineEnd = errorAt < 0 ? -1 : log.indexOf('\n', errorAt + 300);
    // Far more than is passed on, so that no secret is cut in two before it is masked.
    const end = (lineEnd < 0 ? log : log.slice(0, lineEnd)).slice(-10 * LOG_CHARS);
    const plain = withoutSecrets(stripVTControlCharacters(end).replace(/^\d{4}-\S+Z /gm, ''));
    if (plain) logs.push(`${name}:\n${plain.slice(-LOG_CHARS)}`);
  }
  return defuseMarkers(logs.join('\n\n'));
}
