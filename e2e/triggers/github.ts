import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { commit, git, repository, write } from './git.ts';
import { service } from './support.ts';

const REPO = { id: 1, full_name: 'acme/shop' };
const PAGE_SIZE = 2;

/**
 * The pull request acme/shop#7: a bare repository with a branch `topic`, a clone of it, and GitHub's REST API
 * over them, with its ETags, its paging and its rate limit.
 */
export async function pullRequestOnGitHub(home, files = {}) {
  const folder = repository(home);
  const bare = join(home.root, 'origin.git');
  git(home.root, 'init', '--bare', bare);
  git(folder, 'remote', 'add', 'origin', bare);
  git(folder, 'switch', '-c', 'topic');
  for (const [path, content] of Object.entries(files)) write(folder, path, content);
  const first = commit(folder, 'answer.txt', 'wrong');
  git(folder, 'push', 'origin', 'main', 'topic');

  const state = { checks: [], reviews: [], lineComments: [], comments: [], isFork: false, limitedFor: 0 };
  /** What the token may not read. A fine-grained one can never read check runs. */
  state.denied = undefined;
  const anonymous = { left: 60, resetsAt: Math.ceil(Date.now() / 1000) + 3600 };
  const checksOf = (sha) => state.checks.filter((each) => each.head_sha === sha);
  const head = () => git(bare, 'rev-parse', 'topic');
  const pull = () => ({
    number: 7,
    state: 'open',
    user: { login: 'me' },
    head: { ref: 'topic', sha: head(), repo: { id: state.isFork ? 2 : REPO.id } },
    base: { ref: 'main', repo: { id: REPO.id } },
  });
  const routes = [
    [/^\/user$/, () => ({ login: 'me' })],
    [/pulls$/, () => [pull()]],
    [/pulls\/7$/, pull],
    [/pulls\/7\/reviews$/, () => state.reviews],
    [/pulls\/7\/comments$/, () => state.lineComments],
    [/issues\/7\/comments$/, () => state.comments],
    [/commits\/(\w+)\/check-runs$/, (sha) => ({ check_runs: checksOf(sha) })],
    [
      /actions\/runs$/,
      (_, query) => ({
        workflow_runs: checksOf(query.get('head_sha')).map(({ conclusion }) => ({ id: 3, conclusion })),
      }),
    ],
    [/actions\/runs\/3\/jobs$/, () => ({ jobs: checksOf(head()).map(({ app, output, ...job }) => job) })],
    [/^\/log-storage$/, () => 'expected 42 from postgres://ci:hunter2@db'],
    [/commits\/\w+\/status$/, () => ({ statuses: [] })],
    [
      /collaborators\/(\w+)\/permission$/,
      (login) => ({ permission: login === 'stranger' ? 'read' : 'write' }),
    ],
  ];

  const api = await service((request) => {
    const reply = answer(request);
    // With no token, even a 304 counts.
    if (!request.headers.authorization)
      reply.headers = {
        ...reply.headers,
        'x-ratelimit-remaining': `${--anonymous.left}`,
        'x-ratelimit-reset': `${anonymous.resetsAt}`,
      };
    request.status = reply.status ?? 200;
    request.at = Date.now();
    return reply;
  });

  function answer({ method, url, headers }) {
    const { pathname, searchParams } = new URL(url, api.url);
    if (state.limitedFor) {
      const reset = Math.ceil(Date.now() / 1000) + state.limitedFor;
      Object.assign(state, { limitedFor: 0, resetAt: reset * 1000 });
      const limit = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': String(reset) };
      return { status: 403, headers: limit, body: { message: 'API rate limit exceeded' } };
    }
    if (state.denied?.test(pathname))
      return { status: 403, body: { message: 'Resource not accessible by personal access token' } };
    if (method === 'POST' && pathname.endsWith('issues/7/comments')) return { status: 201, body: { id: 99 } };
    if (pathname.endsWith('actions/jobs/5/logs'))
      return { status: 302, headers: { location: '/log-storage' } };
    const [pattern, read] = routes.find(([each]) => method === 'GET' && each.test(pathname)) ?? [];
    if (!read) return { status: 404, body: { message: 'Not Found' } };
    const all = read(pattern.exec(pathname)[1], searchParams);
    const page = Number(searchParams.get('page') ?? 1);
    const body = Array.isArray(all) ? all.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE) : all;
    const link = all.length > page * PAGE_SIZE ? `<${api.url}${pathname}?page=${page + 1}>; rel="next"` : '';
    const etag = `"${createHash('sha1')
      .update(JSON.stringify([body, link]))
      .digest('hex')}"`;
    return headers['if-none-match'] === etag ? { status: 304 } : { body, headers: { etag, link } };
  }

  const check = (sha = head()) => ({
    id: 5,
    app: { slug: 'github-actions' },
    name: 'test',
    head_sha: sha,
    conclusion: 'failure',
    output: { title: 'Wrong answer' },
  });
  let lastId = 0;
  const remark = (login, body, fields = {}) => ({
    id: ++lastId,
    body,
    user: { login, type: login.endsWith('[bot]') ? 'Bot' : 'User' },
    updated_at: new Date().toISOString(),
    ...fields,
  });

  return {
    ...{ folder, bare, first, state, head, check, remark, requests: api.requests },
    source: {
      type: 'github',
      repo: REPO.full_name,
      pr: 7,
      apiUrl: api.url,
      token: 'ghp_for_tests',
      pollMs: 1000,
    },
    /** A webhook's payload. `kind` is `check_run`, `check_suite` or `workflow_run`. */
    failure: (kind = 'check_run', sha = head()) => ({
      action: 'completed',
      repository: REPO,
      [kind]: { ...check(sha), pull_requests: [pull()] },
    }),
    about: (action, fields) => ({ action, repository: REPO, pull_request: pull(), ...fields }),
    /** The author pushes. */
    push(content) {
      git(folder, 'pull', 'origin', 'topic');
      const sha = commit(folder, 'more.txt', content);
      git(folder, 'push', 'origin', 'topic');
      return sha;
    },
    newCommits: () => Number(git(bare, 'rev-list', '--count', `${first}..topic`)),
  };
}
