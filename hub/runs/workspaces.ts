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
import { branchOf } from './check.ts';
import { keptFiles, moveAside, moveBack, recordSetup } from './kept-files.ts';
import type { RunRecords } from './records.ts';
import { addWorktree, removeWorktree, saveWorktree, type Worktree } from './worktree.ts';

const FILES_NAMED = 20;

/** The same each time, since a CLI finds a conversation by its folder. */
export function worktreeOf(home: string, id: string, { folder }: Run['spec']): string {
  return join(home, 'worktrees', `${basename(folder)}-${id}`);
}

/** What a run leases while it is not at rest: a worktree, a port and its named resources. */
export function runWorkspaces(hub: Hub, records: RunRecords, onRelease: (token: string) => void) {
  /** Git does not lock its list of worktrees, so changes to it take turns. */
  const serially = pLimit(1);
  const words = () => RUN_WORDS[hub.settings.language];

  /** Only what the run was granted. The agent also gets what its CLI signs in with. */
  async function environment(
    { id, spec, lease, kind }: Run,
    forAgent = false,
  ): Promise<Record<string, string>> {
    const port = String(lease?.port ?? '');
    return {
      ...runnerEnvironment(forAgent ? spec.agent : undefined, hub.env, spec.env),
      ...{ PATH: await userPath(), PCHAT_RUN_ID: id, PCHAT_RUN_PORT: port, PORT: port },
      // Nor do gh and git find the person's stored sign-in by themselves.
      ...(kind === 'shepherd' && {
        GH_CONFIG_DIR: join(hub.home, 'worktrees', 'no-gh-config'),
        ...{ GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'credential.helper', GIT_CONFIG_VALUE_0: '' },
      }),
    };
  }

  /** CI keeps test runners out of watch mode. */
  async function commandEnvironment(run: Run): Promise<NodeJS.ProcessEnv> {
    return { ...(await environment(run)), CI: 'true' };
  }

  /** Gives the run a lease, or renews the one it has. */
  async function takeLease(token: string): Promise<Lease> {
    const expiresAt = hub.clock.now() + records.get(token).spec.leaseMinutes * 60_000;
    return serially(async () => {
      const lease = { ...(records.get(token).lease ?? (await newLease(token))), expiresAt };
      records.change(token, { lease });
      // Written first, so that a crash leaves no worktree that nobody knows of.
      await hub.store.saved();
      const worktree = await leasedWorktree(token);
      if (worktree) await addWorktree(worktree);
      return lease;
    });
  }

  /** Readies a new worktree: the set-up command, and then the files that were kept from the last one. */
  async function setUp(token: string, lease: Lease, signal: AbortSignal): Promise<void> {
    const worktree = await leasedWorktree(token);
    if (lease.isPrepared || !worktree) return;
    await requireSetup(token, lease, signal);
    await moveBack(worktree.keptIn, worktree.path);
    records.change(token, { kept: undefined });
  }

  /** Leaves the worktree as a new checkout of its commit would be after the set-up command. */
  async function setIgnoredAside(token: string, lease: Lease, signal: AbortSignal): Promise<void> {
    const worktree = await leasedWorktree(token);
    if (worktree && (await moveAside(worktree, worktree.keptIn))) await requireSetup(token, lease, signal);
  }

  async function requireSetup(token: string, lease: Lease, signal: AbortSignal): Promise<void> {
    const run = await runSetup(token, lease, signal);
    if (run && run.outcome !== 'passed') throw new Error(words().setupFailed(run.output));
  }

  async function runSetup(token: string, lease: Lease, signal: AbortSignal) {
    const { setup } = records.get(token).spec;
    const worktree = setup && (await leasedWorktree(token));
    if (!worktree) return undefined;
    return (await recordSetup(worktree, () => runInWorktree(token, setup, lease, signal))).run;
  }

  /** Takes back what a merge and its checks have left uncommitted. Only for a lease that no agent has had. */
  async function revert(token: string): Promise<void> {
    const worktree = records.get(token).lease?.isPrepared && (await leasedWorktree(token));
    if (!worktree) return;
    const git = new Git({ cwd: worktree.path, env: worktree.env });
    await git.run('reset', '--hard', '--no-recurse-submodules');
    await git.run('clean', '-fd');
  }

  /** One of the person's commands, in the run's worktree. The lease is its time limit. */
  async function runInWorktree(token: string, command: string, { cwd }: Lease, signal: AbortSignal) {
    records.log(token, { type: 'hub', text: command });
    const env = await commandEnvironment(records.get(token));
    return runCommand(command, MAX_DELAY_MS, { workspace: cwd, env, signal });
  }

  /** A report starts the lease afresh, so that it does not run out under the verifier or the person's answer. */
  function renew(token: string): void {
    const { lease, spec } = records.get(token);
    const expiresAt = hub.clock.now() + spec.leaseMinutes * 60_000;
    if (lease) records.change(token, { lease: { ...lease, expiresAt } });
  }

  /** Puts the work so far on the run's branch, since the person is about to look. The lease goes on. */
  function save(token: string): Promise<void> {
    return serially(async () => {
      const worktree = await leasedWorktree(token);
      const run = records.find(token);
      if (!worktree || !run?.lease?.isPrepared) return;
      const savedIn = await saveWorktree(worktree, records.view(run).title).catch(() => 'worktree');
      if (savedIn === 'branch')
        records.note(token, words().keptBranch(worktree.checkout.branch, worktree.folder));
      if (savedIn === 'worktree') records.note(token, words().notCommitted(worktree.path));
    });
  }

  /** The work stays: on a branch, and in a folder for what git ignores. */
  async function release(token: string): Promise<void> {
    const worktree = await leasedWorktree(token);
    const left = worktree && (await putAway(token, worktree));
    records.change(token, { state: 'resting', lease: undefined, ...left });
    onRelease(token);
  }

  async function putAway(token: string, worktree: Worktree): Promise<Pick<Run, 'checkout' | 'kept'>> {
    const { folder, path, keptIn } = worktree;
    const { title } = records.view(records.get(token));
    let checkout: Run['checkout'] = worktree.checkout;
    try {
      const branches = await serially(() => removeWorktree(worktree, title));
      for (const branch of branches) records.note(token, words().keptBranch(branch, folder));
      checkout = branches[0] ? { ...checkout, branch: branches[0] } : undefined;
    } catch (error) {
      records.note(token, words().keptWorktree(path, messageOf(error)));
    }
    const files = await keptFiles(keptIn).catch(() => []);
    if (files.length === 0) return { checkout, kept: undefined };
    const kept = { folder: keptIn, files: files.slice(0, FILES_NAMED), count: files.length };
    records.note(token, words().keptFiles(kept));
    return { checkout, kept };
  }

  async function leasedWorktree(token: string): Promise<Worktree | undefined> {
    const run = records.find(token);
    const path = run?.lease?.worktree;
    if (!path || !run.checkout) return undefined;
    const { checkout, spec, kind } = run;
    // What a shepherd made for one commit must not be there when it verifies another.
    const name = kind === 'shepherd' ? basename(checkout.branch) : run.id;
    const keptIn = join(hub.home, 'worktrees', 'kept', name);
    return { folder: spec.folder, path, checkout, keptIn, env: await environment(run) };
  }

  async function newLease(token: string): Promise<Omit<Lease, 'expiresAt'>> {
    const run = records.get(token);
    const { id, spec, kind } = run;
    const port = await freePort();
    if (kind === 'resumed') return { cwd: spec.folder, port, isPrepared: true };
    const git = new Git({ cwd: spec.folder, env: await environment(run) });
    if (!run.checkout) records.change(token, await startOf(run, git));
    const worktree = worktreeOf(hub.home, id, spec);
    const cwd = resolve(worktree, await git.run('rev-parse', '--show-prefix'));
    return { worktree, cwd, port, isPrepared: false };
  }

  /** It starts from the work of the task before it that is not merged yet, else from its target. */
  async function startOf(run: Run, git: Git): Promise<Pick<Run, 'checkout' | 'target' | 'builtOn'>> {
    const target = run.target ?? (await branchOf(run.spec.folder, hub.env));
    const earlier = records.before(run).find(({ checkout, outcome }) => checkout && outcome !== 'discarded');
    const branch = earlier?.checkout?.branch ?? target;
    const tip = branch && (await git.ask('rev-parse', '--verify', `refs/heads/${branch}`));
    const checkout = { branch: `pchat/${run.id}`, base: tip || (await git.run('rev-parse', 'HEAD')) };
    return { checkout, target, builtOn: earlier?.token };
  }

  async function freePort(): Promise<number> {
    const probe = createServer();
    const port = await listenNear(probe, 0);
    await new Promise((done) => probe.close(done));
    return records.all().some(({ lease }) => lease?.port === port) ? freePort() : port;
  }

  return {
    environment,
    commandEnvironment,
    takeLease,
    setUp,
    setIgnoredAside,
    runSetup,
    revert,
    runInWorktree,
    renew,
    save,
    release,
  };
}
