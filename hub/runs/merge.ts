import type { Lease, Run } from '../../core/runs/run.ts';
import { MAX_DELAY_MS } from '../../core/settings.ts';
import { visibleText } from '../../core/text/visible.ts';
import { quoted } from '../../core/wording/markers.ts';
import { MERGE_WORDS } from '../../core/wording/merging.ts';
import { Git } from '../../host/git.ts';
import { runCommand } from '../goals/verifier.ts';
import { branchOf } from './check.ts';
import { advance, contains, mergeIn } from './merge-git.ts';
import type { TaskParts } from './tasks.ts';
import { commitWork } from './worktree.ts';

const MAX_TARGET_MOVES = 5;
const FILES_NAMED = 50;

/** Merged, or with something in the way that the agent can mend in the worktree as it is left. */
export type MergeResult = { target: string; commit: string } | { problem: string; toAgent: string };

const named = (files: string[]): string[] => files.slice(0, FILES_NAMED).map((path) => visibleText(path));

/** One try at merging a task, under a lease that the caller ends. It throws what only the person can mend. */
export async function mergeTask(parts: TaskParts, token: string, signal: AbortSignal): Promise<MergeResult> {
  const { hub, records, workspaces } = parts;
  const words = MERGE_WORDS[hub.settings.language];
  const run = records.get(token);
  const { title } = records.view(run);
  const env = await workspaces.environment(run);
  const project = new Git({ cwd: run.spec.folder, env });
  const target = run.target ?? (await branchOf(run.spec.folder, env));
  if (!target) throw new Error(words.detached(run.spec.folder));
  const readTip = async (): Promise<string> =>
    (await project.ask('rev-parse', '--verify', `refs/heads/${target}`)) ??
    Promise.reject(new Error(words.noTarget(target)));

  const earlier = run.builtOn && records.find(run.builtOn);
  if (earlier && run.checkout && !(await contains(project, await readTip(), run.checkout.base)))
    throw new Error(words.buildsOn(records.view(earlier).title));

  const lease = await workspaces.takeLease(token);
  const git = project.with({}, lease.worktree);
  if (!lease.isPrepared) {
    await workspaces.setUp(token, lease, signal);
    await commitWork(git, title);
    records.change(token, { lease: { ...lease, isPrepared: true } });
  }
  for (let moves = 0; moves < MAX_TARGET_MOVES; moves++) {
    await workspaces.revert(token);
    const [tip, before] = [await readTip(), await git.run('rev-parse', 'HEAD')];
    if (await contains(git, tip, before)) return { target, commit: before };

    const conflicts = named(await mergeIn(git, tip, title));
    if (conflicts.length > 0) {
      const toAgent = words.conflict(target, quoted(conflicts.join('\n')));
      return { problem: words.conflictsIn(conflicts.join(', ')), toAgent };
    }
    const commit = await git.run('rev-parse', 'HEAD');
    const failed = await firstFailure(parts, records.get(token), lease, commit !== before, signal);
    signal.throwIfAborted();
    if (failed) {
      await workspaces.revert(token);
      const toAgent = words.failedCheck(target, failed.command, quoted(failed.output));
      return { problem: words.fails(failed.command), toAgent };
    }
    const outcome = await advance(project, target, tip, commit, signal);
    if (outcome === 'done') return { target, commit };
    if (outcome === 'detached') throw new Error(words.detached(run.spec.folder));
    if (outcome !== 'moved')
      throw new Error(words.uncommitted(outcome.folder, named(outcome.uncommitted).join(', ')));
  }
  throw new Error(words.keepsMoving(target));
}

/** Runs the commands of its goal. What was merged in may have changed what the set-up command installs. */
async function firstFailure(
  { records, workspaces, goals }: TaskParts,
  run: Run,
  lease: Lease,
  hasMergedIn: boolean,
  signal: AbortSignal,
) {
  const goal = goals.get(run.token)?.spec;
  const checks = goal?.verify ?? run.spec.verify.map((command) => ({ command, timeoutMs: undefined }));
  const setup = hasMergedIn && checks.length > 0 && (await workspaces.runSetup(run.token, lease, signal));
  if (setup && setup.outcome !== 'passed') return setup;
  const env = await workspaces.commandEnvironment(run);
  for (const { command, timeoutMs = goal?.timeoutMs ?? MAX_DELAY_MS } of checks) {
    records.log(run.token, { type: 'hub', text: command });
    const result = await runCommand(command, timeoutMs, { workspace: lease.cwd, env, signal });
    if (result.run.outcome !== 'passed') return result.run;
  }
  return undefined;
}
