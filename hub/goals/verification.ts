// All of a goal that touches the workspace. It is loaded with the first goal.

import { randomUUID } from 'node:crypto';
import { realpath, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ApiError, messageOf, wordError } from '../../core/errors.ts';
import {
  type Baseline,
  breachedPaths,
  type ChangeSummary,
  type FileChange,
  type Goal,
  type GoalSpec,
  NO_CHANGES,
  type Protection,
  type VerificationResult,
} from '../../core/goals/goal.ts';
import { GOAL_NOTES } from '../../core/goals/notes.ts';
import { fallenFloors } from '../../core/goals/output.ts';
import { secretsIn } from '../../core/text/without-secrets.ts';
import { Git } from '../../host/git.ts';
import { homePaths } from '../../host/home.ts';
import type { Hub } from '../hub.ts';
import { isFolder } from '../lib/folders.ts';
import { KeyedQueue } from '../lib/keyed-queue.ts';
import { type BaselineRequest, measureBaseline, rulesFor } from './baseline.ts';
import { describeChanges, judgeChanges } from './changes.ts';
import { complaintOf, isAgentsDoing } from './missing-program.ts';
import { isUncounted, missingTests } from './protection/counts.ts';
import { addedPaths, Snapshot, type Status } from './snapshot.ts';
import { type CommandContext, measure, runAll, verifierEnv } from './verifier.ts';

export function createVerification(hub: Hub) {
  const byWorkspace = new KeyedQueue<string>();
  const folderOf = (id: string): string => join(homePaths(hub.home).snapshots, id);

  /**
   * Settles what later changes count from: a new snapshot, or that of the `earlier` goal, and the numbers that
   * must not fall. The caller forgets a new snapshot that it does not come to use.
   */
  async function takeBaseline(
    spec: GoalSpec,
    workspace: string,
    earlier: Goal | undefined,
    signal: AbortSignal,
  ): Promise<Baseline> {
    await requireFolder(workspace);
    const kept = earlier && (await snapshotOf({ ...earlier, workspace }).catch(() => undefined));
    if (kept && (earlier.workspace === workspace || (await kept.isOfRepository(workspace))))
      return settle(earlier.id, kept, { spec, workspace, earlier }, signal);

    const id = randomUUID();
    try {
      const snapshot = await Snapshot.take(folderOf(id), workspace, hub.home).catch(
        async (error: unknown) => {
          await forget(id);
          if (spec.protect?.length === 0 && spec.allow.length === 0) return undefined;
          throw new ApiError(409, 'no_snapshot', {
            en: `Paths cannot be protected here: ${messageOf(error)}. To protect none, give --no-protect, or "protect": [].`,
            zh: `无法在这里保护路径：${wordError(error, 'zh')}。如不需要保护，请用 --no-protect 或 "protect": []。`,
          });
        },
      );
      return await settle(id, snapshot, { spec, workspace }, signal);
    } catch (error) {
      await forget(id);
      throw error;
    }
  }

  /** Makes the files that broke a rule part of the baseline, and takes the numbers that fell as they now are. */
  async function accept(goal: Goal, signal: AbortSignal): Promise<Baseline> {
    const { id, workspace, protection } = goal;
    await requireFolder(workspace);
    const snapshot = await snapshotOf(goal);
    await snapshot?.store(breachedPaths(goal));
    const hasFallen = goal.attempts.at(-1)?.outcome === 'floor';
    const floors = goal.spec.floors.map((floor) => (hasFallen ? { ...floor, min: undefined } : floor));
    // A test that is gone with the person's consent is gone from the count too.
    const earlier = { ...goal, survey: undefined, protection: protection && { ...protection, counts: [] } };
    const request = { spec: { ...goal.spec, floors }, workspace, earlier, isAccepting: true };
    return settle(id, snapshot, request, signal);
  }

  async function settle(
    id: string,
    snapshot: Snapshot | undefined,
    request: BaselineRequest,
    signal: AbortSignal,
  ): Promise<Baseline> {
    const baseline = { id, hasBaseline: snapshot !== undefined, ...(await rulesFor(snapshot, request)) };
    const unmeasured = baseline.spec.floors.filter(({ min }) => min === undefined);
    if (unmeasured.length === 0) return baseline;
    const needed = unmeasured.some(({ command }) => !command) ? baseline.spec.verify : [];
    const measured = await exclusively(request.workspace, signal, (context) =>
      measureBaseline(baseline, needed, snapshot, context),
    );
    return { ...baseline, ...measured };
  }

  /** The protection with the tests counted. Undefined when there are none to count. */
  async function count(
    goal: Baseline & Pick<Goal, 'workspace'>,
    signal: AbortSignal,
    isLate: () => boolean,
  ): Promise<Protection | undefined> {
    const { spec, protection, workspace } = goal;
    const last = spec.verify.findLastIndex(({ command }) => protection && isUncounted(protection, command));
    if (last < 0) return undefined;
    return exclusively(workspace, signal, async (context) => {
      const needed = spec.verify.slice(0, last + 1);
      return (await measureBaseline(goal, needed, await snapshotOf(goal), context, isLate)).protection;
    });
  }

  function forget(id: string): Promise<void> {
    return rm(folderOf(id), { recursive: true, force: true, maxRetries: 3 });
  }

  /** Rejects only when `signal` aborts. */
  async function verify(
    goal: Goal,
    claim: string,
    checklist: string | undefined,
    signal: AbortSignal,
  ): Promise<VerificationResult> {
    const notes = GOAL_NOTES[hub.settings.language];
    const { workspace } = goal;
    if (!(await isFolder(workspace)))
      return { runs: [], fallen: [], setupError: notes.missingWorkspace(workspace) };
    try {
      const result = await exclusively(workspace, signal, (context) =>
        check(goal, claim, checklist, context),
      );
      const missing = result.runs.find(({ outcome }) => outcome === 'missing');
      return {
        ...result,
        setupError: missing && notes.missingCommand(missing.command, complaintOf(missing) ?? missing.output),
      };
    } catch (error) {
      signal.throwIfAborted();
      return { runs: [], fallen: [], setupError: notes.notCompared(messageOf(error)) };
    }
  }

  /** How the workspace stands, with no command run. */
  async function summarize(goal: Goal, checklist: string | undefined): Promise<ChangeSummary> {
    const snapshot = await snapshotOf(goal);
    const changes = snapshot ? await judgeChanges(snapshot, await snapshot.status(), goal, checklist) : [];
    return summaryOf(goal, snapshot, changes);
  }

  async function check(
    goal: Goal,
    claim: string,
    checklist: string | undefined,
    context: CommandContext,
  ): Promise<VerificationResult> {
    const { spec } = goal;
    const { language } = hub.settings;
    const snapshot = await snapshotOf(goal);
    const judged = async (status?: Status): Promise<FileChange[]> =>
      snapshot && status ? judgeChanges(snapshot, status, goal, checklist) : [];
    const before = await judged(await snapshot?.statusFor(claim));
    // A test script that has been rewritten is not run at all.
    if (before.some(({ breach }) => breach))
      return { runs: [], fallen: [], summary: await summaryOf(goal, snapshot, before) };

    await snapshot?.noteRun(claim, before);
    const results = await runAll(spec, context, { stopAtFailure: true });
    const passed = results.every(({ run }) => run.outcome === 'passed');
    // A suite that does not even build has no count to speak of, and is an ordinary failure.
    const measured = passed ? await measure(spec, results, context) : undefined;
    const counts = (passed && goal.protection?.counts) || [];
    const { fallen: fewer, notRun } = await missingTests(counts, results, context.workspace, language);
    const fallen = [...(measured ? fallenFloors(spec.floors, measured.values) : []), ...fewer];

    // Again, since the agent's code has just run. What the run newly left behind is not held against it.
    const after = await judged(await snapshot?.excuseNewFiles(addedPaths(before)));
    const summary = await summaryOf(goal, snapshot, after, { diffAll: fallen.length + notRun.length > 0 });
    const runs = [...results, ...(measured?.missing ?? [])].map(({ run }) => run);
    for (const run of runs) {
      if (run.outcome === 'missing' && (await isAgentsDoing(run, before, context.workspace)))
        run.outcome = 'failed';
    }
    return { runs, fallen, notRun, summary };
  }

  async function summaryOf(
    { workspace }: Goal,
    snapshot: Snapshot | undefined,
    changes: FileChange[],
    { diffAll = false } = {},
  ): Promise<ChangeSummary> {
    const secrets = [hub.key, ...secretsIn({ ...hub.env, ...(await hub.loopHooks.verifierEnv(workspace)) })];
    const [commit = null, described] = await Promise.all([
      new Git({ cwd: workspace }).ask('rev-parse', '--verify', 'HEAD'),
      snapshot && describeChanges(snapshot, changes, { diffAll, secrets }),
    ]);
    return { ...NO_CHANGES, ...described, commit };
  }

  /** Commands in one workspace run one at a time. */
  async function exclusively<Result>(
    workspace: string,
    signal: AbortSignal,
    job: (context: CommandContext) => Promise<Result>,
  ): Promise<Result> {
    const [key, env] = await Promise.all([
      realpath(workspace),
      hub.loopHooks.verifierEnv(workspace) ?? verifierEnv(hub.env),
    ]);
    return byWorkspace.run(key, () => {
      signal.throwIfAborted();
      return job({ workspace, env, signal });
    });
  }

  async function snapshotOf({ id, hasBaseline, workspace }: Baseline & Pick<Goal, 'workspace'>) {
    return hasBaseline ? (await Snapshot.open(folderOf(id))).comparedWith(workspace) : undefined;
  }

  return { takeBaseline, accept, count, forget, verify, summarize };
}

async function requireFolder(workspace: string): Promise<void> {
  if (!(await isFolder(workspace)))
    throw new ApiError(409, 'no_workspace', {
      en: `The workspace ${workspace} is not a folder on this machine.`,
      zh: `工作区 ${workspace} 不是这台机器上的文件夹。`,
    });
}
