import { createServer } from 'node:http';
import { basename, join, resolve } from 'node:path';
import pLimit from 'p-limit';
import { runnerEnvironment } from '../../clients/runners/run.ts';
import { messageOf } from '../../core/errors.ts';
import type { Lease, Run } from '../../core/runs/run.ts';
import { MAX_DELAY_MS } from '../../core/settings.ts';
import { RUN_WORDS } from '../../core/wording/runs.ts';
import { Git } from '../../host/git.ts';
import { userPath } from '../../host/user-path.ts';
import { runCommand } from '../goals/verifier.ts';
import { listenNear } from '../http/listen.ts';
import type { Hub } from '../hub.ts';
import { keptFiles, moveAside, moveBack, recordSetup } from './kept-files.ts';
import type { RunQueue } from './queue.ts';
import type { RunRecords } from './records.ts';
import { addWorktree, removeWorktree, saveWorktree, type Worktree } from './worktree.ts';

const FILES_NAMED = 20;

/** The same each time, since a CLI finds a conversation by its folder. */
export function worktreeOf(home: string, id: string, { folder }: Run['spec']): string {
  return join(home, 'worktrees', `${basename(folder)}-${id}`);
}

/** What a run leases while it is not at rest: a worktree, a port and its named resources. */
export class Workspaces {
  readonly #hub: Hub;
  readonly #records: RunRecords;
  readonly #queue: RunQueue;
  /** Git does not lock its list of worktrees, so changes to it take turns. */
  readonly #serially = pLimit(1);

  constructor(hub: Hub, records: RunRecords, queue: RunQueue) {
    this.#hub = hub;
    this.#records = records;
    this.#queue = queue;
  }

  /** Only what the run was granted. The agent also gets what its CLI signs in with. */
  async environment({ id, spec, lease, kind }: Run, forAgent = false): Promise<Record<string, string>> {
    const port = String(lease?.port ?? '');
    return {
      ...runnerEnvironment(forAgent ? spec.agent : undefined, this.#hub.env, spec.env),
      ...{ PATH: await userPath(), PCHAT_RUN_ID: id, PCHAT_RUN_PORT: port, PORT: port },
      // Nor do gh and git find the person's stored sign-in by themselves.
      ...(kind === 'shepherd' && {
        GH_CONFIG_DIR: join(this.#hub.home, 'worktrees', 'no-gh-config'),
        ...{ GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'credential.helper', GIT_CONFIG_VALUE_0: '' },
      }),
    };
  }

  /** CI keeps test runners out of watch mode. */
  async commandEnvironment(run: Run): Promise<NodeJS.ProcessEnv> {
    return { ...(await this.environment(run)), CI: 'true' };
  }

  /** Gives the run a lease, or renews the one it has. */
  async lease(token: string): Promise<Lease> {
    const expiresAt = this.#hub.clock.now() + this.#records.get(token).spec.leaseMinutes * 60_000;
    return this.#serially(async () => {
      const lease = { ...(this.#records.get(token).lease ?? (await this.#newLease(token))), expiresAt };
      this.#records.change(token, { lease });
      // Written first, so that a crash leaves no worktree that nobody knows of.
      await this.#hub.store.saved();
      const worktree = await this.#worktreeOf(token);
      if (worktree) await addWorktree(worktree);
      return lease;
    });
  }

  /** Readies a new worktree: the set-up command, and then the files that were kept from the last one. */
  async setUp(token: string, lease: Lease, signal: AbortSignal): Promise<void> {
    const worktree = await this.#worktreeOf(token);
    if (lease.isPrepared || !worktree) return;
    await this.#runSetup(token, worktree, lease, signal);
    await moveBack(worktree.keptIn, worktree.path);
    this.#records.change(token, { kept: undefined });
  }

  /** Leaves the worktree as a new checkout of its commit would be after the set-up command. */
  async setIgnoredAside(token: string, lease: Lease, signal: AbortSignal): Promise<void> {
    const worktree = await this.#worktreeOf(token);
    if (worktree && (await moveAside(worktree, worktree.keptIn)))
      await this.#runSetup(token, worktree, lease, signal);
  }

  async #runSetup(token: string, worktree: Worktree, lease: Lease, signal: AbortSignal): Promise<void> {
    const { setup } = this.#records.get(token).spec;
    if (!setup) return;
    const { run } = await recordSetup(worktree, () => this.runCommand(token, setup, lease, signal));
    if (run.outcome !== 'passed')
      throw new Error(RUN_WORDS[this.#hub.settings.language].setupFailed(run.output));
  }

  /** One of the person's commands, in the run's worktree. The lease is its time limit. */
  async runCommand(token: string, command: string, { cwd }: Lease, signal: AbortSignal) {
    this.#records.log(token, { type: 'hub', text: command });
    const env = await this.commandEnvironment(this.#records.get(token));
    return runCommand(command, MAX_DELAY_MS, { workspace: cwd, env, signal });
  }

  /** A report starts the lease afresh, so that it does not run out under the verifier or the person's answer. */
  renew(token: string): void {
    const { lease, spec } = this.#records.get(token);
    const expiresAt = this.#hub.clock.now() + spec.leaseMinutes * 60_000;
    if (lease) this.#records.change(token, { lease: { ...lease, expiresAt } });
  }

  /** Puts the work so far on the run's branch, since the person is about to look. The lease goes on. */
  save(token: string): Promise<void> {
    return this.#serially(async () => {
      const worktree = await this.#worktreeOf(token);
      const run = this.#records.find(token);
      if (!worktree || !run?.lease?.isPrepared) return;
      const words = RUN_WORDS[this.#hub.settings.language];
      const savedIn = await saveWorktree(worktree, this.#records.view(run).title).catch(() => 'worktree');
      if (savedIn === 'branch')
        this.#records.note(token, words.keptBranch(worktree.checkout.branch, worktree.folder));
      if (savedIn === 'worktree') this.#records.note(token, words.notCommitted(worktree.path));
    });
  }

  /** The work stays: on a branch, and in a folder for what git ignores. */
  async release(token: string): Promise<void> {
    const worktree = await this.#worktreeOf(token);
    const left = worktree && (await this.#removeWorktree(token, worktree));
    this.#records.change(token, { state: 'resting', lease: undefined, ...left });
    this.#queue.admit();
  }

  async #removeWorktree(token: string, worktree: Worktree): Promise<Pick<Run, 'checkout' | 'kept'>> {
    const { folder, path, keptIn } = worktree;
    const words = RUN_WORDS[this.#hub.settings.language];
    const { title } = this.#records.view(this.#records.get(token));
    let checkout: Run['checkout'] = worktree.checkout;
    try {
      const branches = await this.#serially(() => removeWorktree(worktree, title));
      for (const branch of branches) this.#records.note(token, words.keptBranch(branch, folder));
      checkout = branches[0] ? { ...checkout, branch: branches[0] } : undefined;
    } catch (error) {
      this.#records.note(token, words.keptWorktree(path, messageOf(error)));
    }
    const files = await keptFiles(keptIn).catch(() => []);
    if (files.length === 0) return { checkout, kept: undefined };
    const kept = { folder: keptIn, files: files.slice(0, FILES_NAMED), count: files.length };
    this.#records.note(token, words.keptFiles(kept));
    return { checkout, kept };
  }

  async #worktreeOf(token: string): Promise<Worktree | undefined> {
    const run = this.#records.find(token);
    const path = run?.lease?.worktree;
    if (!path || !run.checkout) return undefined;
    const { checkout, spec, kind } = run;
    // What a shepherd made for one commit must not be there when it verifies another.
    const name = kind === 'shepherd' ? basename(checkout.branch) : run.id;
    const keptIn = join(this.#hub.home, 'worktrees', 'kept', name);
    return { folder: spec.folder, path, checkout, keptIn, env: await this.environment(run) };
  }

  async #newLease(token: string): Promise<Omit<Lease, 'expiresAt'>> {
    const run = this.#records.get(token);
    const { id, spec, kind } = run;
    const port = await this.#freePort();
    if (kind === 'resumed') return { cwd: spec.folder, port, isPrepared: true };
    const git = new Git({ cwd: spec.folder, env: await this.environment(run) });
    const checkout = run.checkout ?? { branch: `pchat/${id}`, base: await git.run('rev-parse', 'HEAD') };
    this.#records.change(token, { checkout });
    const worktree = worktreeOf(this.#hub.home, id, spec);
    return {
      worktree,
      cwd: resolve(worktree, await git.run('rev-parse', '--show-prefix')),
      port,
      isPrepared: false,
    };
  }

  async #freePort(): Promise<number> {
    const probe = createServer();
    const port = await listenNear(probe, 0);
    await new Promise((done) => probe.close(done));
    return this.#records.all().some(({ lease }) => lease?.port === port) ? this.#freePort() : port;
  }
}
