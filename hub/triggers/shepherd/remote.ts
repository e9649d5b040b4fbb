import { ApiError } from '../../../core/errors.ts';
import type { Trigger } from '../../../core/triggers/trigger.ts';
import { userPath } from '../../../host/user-path.ts';
import { Git } from '../../runs/git.ts';
import type { GitHubApi } from '../sources/github/api.ts';
import { isFork, type PullRequest } from '../sources/github/events.ts';
import { pullRequestOf } from './parts.ts';

const REMOTE = 'origin';

/** A pull request's branch, reached from the person's own clone with their own git sign-in. */
export class RemoteBranch {
  readonly name: string;
  readonly #git: Git;
  readonly #announced: string;

  /** Undefined once the pull request is closed. */
  static async open(
    trigger: Trigger,
    api: GitHubApi,
    place: { env: NodeJS.ProcessEnv; signal?: AbortSignal },
  ) {
    const { pr, name } = pullRequestOf(trigger);
    const pull = await api.get<PullRequest>(`/pulls/${pr}`);
    if (pull.state !== 'open' || !pull.head) return undefined;
    if (isFork(pull))
      throw new ApiError(409, 'fork', `${name} comes from a fork, where a shepherd does not push.`);
    const env = { ...place.env, PATH: await userPath() };
    return new RemoteBranch(
      pull.head,
      new Git({ ...place, env, cwd: trigger.target.shepherd?.folder ?? '' }),
    );
  }

  private constructor({ ref, sha }: { ref: string; sha: string }, git: Git) {
    this.name = ref;
    this.#announced = sha;
    this.#git = git;
  }

  /** Asked of git, since the API can lag behind a push. */
  async tip(): Promise<string | undefined> {
    const ref = `refs/heads/${this.name}`;
    const rows = (await this.#git.run('ls-remote', REMOTE, ref)).split('\n').map((row) => row.split('\t'));
    return rows.find(([, name]) => name === ref)?.[0];
  }

  /** Gives the tip, which is then in the clone. */
  async fetch(): Promise<string> {
    const tip = await this.tip();
    if (tip)
      await this.#git.run('fetch', '--no-tags', '--no-write-fetch-head', REMOTE, `refs/heads/${this.name}`);
    if (tip && (await this.#git.ask('cat-file', '-e', this.#announced)) !== undefined) return tip;
    const problem = `The remote "${REMOTE}" of that folder does not have this pull request's branch, ${this.name}.`;
    throw new ApiError(409, 'wrong_clone', problem);
  }

  /** That commit to this branch, and nothing else. */
  async push(commit: string): Promise<void> {
    const only = ['--no-verify', '--no-force', '--no-follow-tags', '--recurse-submodules=no'];
    await this.#git.run('push', ...only, REMOTE, `${commit}:refs/heads/${this.name}`);
  }
}
