import { Octokit } from '@octokit/core';
import { ApiError, messageOf, wordsOf } from '../../../../core/errors.ts';
import type { Localized } from '../../../../core/language.ts';
import { piecesOf, withoutSecrets } from '../../../../core/text/without-secrets.ts';
import type { SourceOf } from '../../../../core/triggers/trigger.ts';
import { exec } from '../../../../host/exec.ts';
import { userPath } from '../../../../host/user-path.ts';
import type { Hub } from '../../../hub.ts';
import { type Network, outgoingOf } from '../../../outgoing.ts';
import type { Check } from './events.ts';

export type GitHubSource = SourceOf<'github'>;
type Headers = Record<string, string | number | undefined>;

const REQUEST_LIMIT_MS = 30_000;
const MAX_PAGES = 30;
const MAX_CACHED = 500;

export class GitHubError extends ApiError {
  readonly httpStatus: number | undefined;

  constructor({ en, zh }: Localized, httpStatus?: number) {
    super(502, 'github_failed', { en: `GitHub: ${en}`, zh: `GitHub 请求失败：${zh}` });
    this.httpStatus = httpStatus;
  }
}

/** The person's own sign-in stands in for a missing token, but only towards github.com. */
async function findToken({ apiUrl }: GitHubSource, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  if (apiUrl) return undefined;
  if (env.GH_TOKEN || env.GITHUB_TOKEN) return env.GH_TOKEN || env.GITHUB_TOKEN;
  const options = { env: { ...env, PATH: await userPath() }, timeoutMs: 10_000 };
  const token = await exec('gh', ['auth', 'token', '--hostname=github.com'], options).catch(() => '');
  return token.trim() || undefined;
}

/** One repository's REST API. With a token an unchanged answer costs no quota. A rate limit is waited out. */
export class GitHubApi {
  readonly hasToken: boolean;
  /** What the token has been refused. */
  readonly unreadable = new Set<string>();
  #requests = 0;
  #quota: { left: number; resetsInMs: number } | undefined;
  /** No request leaves before this time, by `performance.now()`, which no change of the date moves. */
  #limitedUntil = 0;
  readonly #octokit: Octokit;
  readonly #root: string;
  readonly #token: string | undefined;
  readonly #cache = new Map<string, { etag: string; data: unknown; next?: string }>();
  #login: string | null | undefined;

  static async open(
    source: GitHubSource,
    token: string | undefined,
    hub: Network & Pick<Hub, 'env'>,
  ): Promise<GitHubApi> {
    return new GitHubApi(source, token ?? (await findToken(source, hub.env)), hub);
  }

  constructor({ repo, apiUrl }: GitHubSource, token: string | undefined, hub: Network) {
    this.hasToken = !!token;
    this.#token = token;
    this.#root = `/repos/${repo}`;
    this.#octokit = new Octokit({
      auth: token,
      baseUrl: apiUrl?.replace(/\/$/, ''),
      userAgent: 'persistent-chat',
      request: { fetch: outgoingOf(hub).fetch },
    });
  }

  async get<Data>(path: string): Promise<Data> {
    return (await this.#page(this.#root + path)).data as Data;
  }

  /** Every page. `field` names the list where the answer is an object. */
  async list<Item>(path: string, field?: string): Promise<Item[]> {
    const items: Item[] = [];
    let url: string | undefined = `${this.#root}${path}${path.includes('?') ? '&' : '?'}per_page=100`;
    for (let page = 0; url && page < MAX_PAGES; page++) {
      const { data, next } = await this.#page(url);
      items.push(...(field ? Object(data)[field] : data));
      url = next;
    }
    return items;
  }

  /** No fine-grained token may read check runs, but it may read the jobs of GitHub Actions, which are most. */
  async checkRuns(commit: string): Promise<Check[]> {
    const checks = await this.listIfAllowed<Check>(
      'check runs',
      `/commits/${commit}/check-runs`,
      'check_runs',
    );
    if (checks) return checks;
    const runs = await this.listIfAllowed<Check>(
      'Actions',
      `/actions/runs?head_sha=${commit}`,
      'workflow_runs',
    );
    const jobs: Check[] = [];
    for (const run of runs ?? []) {
      const its =
        run.conclusion === 'success' ? [] : await this.list<Check>(`/actions/runs/${run.id}/jobs`, 'jobs');
      // A workflow that cannot start fails with no job.
      jobs.push(...(its.length > 0 ? its : [{ ...run, id: undefined }]));
    }
    return jobs.map((job) => ({ ...job, app: { name: 'GitHub Actions', slug: 'github-actions' } }));
  }

  /** Undefined when this token may not ask, which `unreadable` then has under `name`. */
  async listIfAllowed<Item>(name: string, path: string, field: string): Promise<Item[] | undefined> {
    const items = await this.#unlessDenied(this.list<Item>(path, field));
    if (items) this.unreadable.delete(name);
    else this.unreadable.add(name);
    return items;
  }

  /** How long to leave between rounds of as many requests as this has made, for the quota to last. */
  get sustainablePauseMs(): number {
    const { left, resetsInMs } = this.#quota ?? { left: 0, resetsInMs: 0 };
    return resetsInMs / (Math.floor(left / this.#requests) + 1) || 0;
  }

  /** A check run of GitHub Actions has the id of its job. */
  async jobLog(id: number | undefined): Promise<string> {
    const { data } = await this.#request('GET', `${this.#root}/actions/jobs/${id}/logs`, {});
    return typeof data === 'string' ? data : new TextDecoder().decode(data);
  }

  async comment(pr: number, body: string): Promise<void> {
    await this.#request('POST', `${this.#root}/issues/${pr}/comments`, { data: { body } });
  }

  /** Whose token it is. An app's token has no user. */
  async login(): Promise<string | undefined> {
    if (this.#login === undefined && this.hasToken) {
      this.#login = Object((await this.#unlessDenied(this.#page('/user')))?.data).login ?? null;
    }
    return this.#login ?? undefined;
  }

  /** Undefined when this token may not ask. */
  async canWrite(login: string): Promise<boolean | undefined> {
    if (!this.hasToken) return undefined;
    const path = `/collaborators/${encodeURIComponent(login)}/permission`;
    const answer = await this.#unlessDenied(this.get<{ permission: string }>(path));
    return answer && ['admin', 'write'].includes(answer.permission);
  }

  #unlessDenied<Data>(asked: Promise<Data>): Promise<Data | undefined> {
    return asked.catch((error: GitHubError) => {
      if (error.httpStatus === 403 || error.httpStatus === 404) return undefined;
      throw error;
    });
  }

  async #page(url: string): Promise<{ data: unknown; next?: string }> {
    const cached = this.#cache.get(url);
    try {
      const { data, headers } = await this.#request('GET', url, {
        headers: cached ? { 'if-none-match': cached.etag } : {},
      });
      const page = { data, next: /<([^>]+)>;\s*rel="next"/.exec(headers.link ?? '')?.[1] };
      if (this.#cache.size >= MAX_CACHED) this.#cache.clear();
      // A full last page looks unchanged when a new page has begun after it.
      const mayHideMore = Array.isArray(data) && data.length === 100 && !page.next;
      if (headers.etag && !mayHideMore) this.#cache.set(url, { ...page, etag: headers.etag });
      return page;
    } catch (error) {
      if (cached && (error as GitHubError).httpStatus === 304) return cached;
      throw error;
    }
  }

  async #request(method: 'GET' | 'POST', url: string, options: object) {
    if (this.limitedForMs > 0) throw this.#limited();
    this.#requests += 1;
    try {
      const request = { signal: AbortSignal.timeout(REQUEST_LIMIT_MS) };
      const response = await this.#octokit.request({ method, url, request, ...options });
      this.#noteLimit(response.headers);
      return response;
    } catch (error) {
      const { status, response } = error as { status?: number; response?: { headers: Headers } };
      this.#noteLimit(response?.headers ?? {});
      if (status === 429 || (status === 403 && /rate limit/i.test(messageOf(error)))) {
        if (this.limitedForMs <= 0) this.#limitFor(60_000);
        throw this.#limited();
      }
      const cause = `${withoutSecrets(messageOf(error), piecesOf(this.#token))} (${url.split('?')[0]})`;
      throw new GitHubError(wordsOf(cause), status);
    }
  }

  get limitedForMs(): number {
    return this.#limitedUntil - performance.now();
  }

  #limitFor(delayMs: number): void {
    this.#limitedUntil = performance.now() + delayMs;
  }

  #noteLimit(headers: Headers): void {
    // By GitHub's own clock, since ours may be wrong.
    const sentAt = Date.parse(`${headers.date}`) || Date.now();
    const left = Number(headers['x-ratelimit-remaining']);
    const resetsInMs = Number(headers['x-ratelimit-reset']) * 1000 - sentAt;
    if (left >= 0) this.#quota = { left, resetsInMs };
    if (headers['retry-after']) this.#limitFor(Number(headers['retry-after']) * 1000);
    else if (left === 0) this.#limitFor(resetsInMs);
  }

  #limited(): GitHubError {
    const until = new Date(Date.now() + this.limitedForMs).toISOString();
    return new GitHubError(
      { en: `the rate limit is reached until ${until}.`, zh: `已达频率上限，${until} 恢复。` },
      429,
    );
  }
}
