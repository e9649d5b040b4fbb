// All of a goal that touches the workspace. It is loaded with the first goal.

import { randomUUID } from 'node:crypto';
import { realpath, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ApiError, messageOf } from '../../core/errors.ts';
import {
  breachedPaths,
  type Evidence,
  type FileChange,
  type Goal,
  type GoalSpec,
  type Protection,
  type Survey,
} from '../../core/goals/goal.ts';
import { GOAL_NOTES } from '../../core/goals/notes.ts';
import { fallenFloors } from '../../core/goals/output.ts';
import { secretsIn } from '../../core/text/without-secrets.ts';
import { Git } from '../../host/git.ts';
import { homePaths } from '../../host/home.ts';
import type { Hub } from '../hub.ts';
import { isFolder } from '../lib/folders.ts';
import { KeyedQueue } from '../lib/keyed-queue.ts';
import { counted, type InTurn, settleBaseline, type Terms } from './baseline.ts';
import { describeChanges, judgeChanges } from './changes.ts';
import { complaintOf, isAgentsDoing } from './missing-program.ts';
import { isUncounted, missingTests } from './protection/counts.ts';
import { addedPaths, Snapshot, type Status } from './snapshot.ts';
import { measure, type Place, runAll, verifierEnv } from './verifier.ts';

export type Pinned = Pick<Goal, 'id' | 'spec' | 'hasBaseline' | 'unmatched' | 'protection'>;

export class Verification {
  readonly #hub: Hub;
  readonly #byWorkspace = new KeyedQueue<string>();

  constructor(hub: Hub) {
    this.#hub = hub;
  }

  /**
   * Settles what later changes count from: a new snapshot, or that of the `earlier` goal, and the numbers that
   * must not fall. The caller forgets a new snapshot that it does not come to use.
   */
  async pin(
    spec: GoalSpec,
    workspace: string,
    earlier: Goal | undefined,
    signal: AbortSignal,
  ): Promise<Pinned> {
    await requireFolder(workspace);
    const kept = earlier && (await this.#snapshotOf({ ...earlier, workspace }).catch(() => undefined));
    if (kept && (earlier.workspace === workspace || (await kept.isOfRepository(workspace))))
      return this.#settle(earlier.id, kept, { spec, workspace, earlier }, signal);

    const id = randomUUID();
    try {
      const snapshot = await Snapshot.take(this.#folderOf(id), workspace, this.#hub.home).catch(
        async (error: unknown) => {
          await this.forget(id);
          if (spec.protect?.length === 0 && spec.allow.length === 0) return undefined;
          const message = `Paths cannot be protected here: ${messageOf(error)}. To protect none, give --no-protect, or "protect": [].`;
          throw new ApiError(409, 'no_snapshot', message);
        },
      );
      return await this.#settle(id, snapshot, { spec, workspace }, signal);
    } catch (error) {
      await this.forget(id);
      throw error;
    }
  }

  /** Makes the files that broke a rule part of the baseline, and takes the numbers that fell as they now are. */
  async accept(goal: Goal, signal: AbortSignal): Promise<Pinned> {
    const { id, workspace, protection } = goal;
    await requireFolder(workspace);
    const snapshot = await this.#snapshotOf(goal);
    await snapshot?.store(breachedPaths(goal));
    const hasFallen = goal.attempts.at(-1)?.outcome === 'floor';
    const floors = goal.spec.floors.map((floor) => (hasFallen ? { ...floor, min: undefined } : floor));
    // A test that is gone with the person's consent is gone from the count too.
    const earlier = { ...goal, survey: undefined, protection: protection && { ...protection, counts: [] } };
    return this.#settle(
      id,
      snapshot,
      { spec: { ...goal.spec, floors }, workspace, earlier, isAccepting: true },
      signal,
    );
  }

  async #settle(
    id: string,
    snapshot: Snapshot | undefined,
    terms: Terms,
    signal: AbortSignal,
  ): Promise<Pinned> {
    const inTurn: InTurn = (job) => this.#inTurn(terms.workspace, signal, job);
    return { id, hasBaseline: snapshot !== undefined, ...(await settleBaseline(snapshot, terms, inTurn)) };
  }

  /** The protection with the tests counted. Undefined when there are none to count. */
  async count(
    goal: Pinned & Pick<Goal, 'workspace'>,
    signal: AbortSignal,
    isLate: () => boolean,
  ): Promise<Protection | undefined> {
    const { spec, protection, workspace } = goal;
    if (!protection?.counts.some(({ command }) => isUncounted(protection, command))) return undefined;
    return this.#inTurn(workspace, signal, async (place) =>
      counted({ spec, protection }, await this.#snapshotOf(goal), place, isLate),
    );
  }

  forget(id: string): Promise<void> {
    return rm(this.#folderOf(id), { recursive: true, force: true, maxRetries: 3 });
  }

  /** Rejects only when `signal` aborts. */
  async verify(
    goal: Goal,
    claim: string,
    checklist: string | undefined,
    signal: AbortSignal,
  ): Promise<Evidence> {
    const notes = GOAL_NOTES[this.#hub.settings.language];
    const { workspace } = goal;
    if (!(await isFolder(workspace)))
      return { runs: [], fallen: [], setupError: notes.missingWorkspace(workspace) };
    try {
      const evidence = await this.#inTurn(workspace, signal, (place) =>
        this.#gather(goal, claim, checklist, place),
      );
      const missing = evidence.runs.find(({ outcome }) => outcome === 'missing');
      return {
        ...evidence,
        setupError: missing && notes.missingCommand(missing.command, complaintOf(missing) ?? missing.output),
      };
    } catch (error) {
      signal.throwIfAborted();
      return { runs: [], fallen: [], setupError: notes.noSurvey(messageOf(error)) };
    }
  }

  /** How the workspace stands, with no command run. */
  async survey(goal: Goal, checklist: string | undefined): Promise<Survey> {
    const snapshot = await this.#snapshotOf(goal);
    const changes = snapshot ? await judgeChanges(snapshot, await snapshot.status(), goal, checklist) : [];
    return this.#surveyOf(goal, snapshot, changes, { diffAll: false });
  }

  async #gather(goal: Goal, claim: string, checklist: string | undefined, place: Place): Promise<Evidence> {
    const { spec } = goal;
    const snapshot = await this.#snapshotOf(goal);
    const judged = async (status?: Status): Promise<FileChange[]> =>
      snapshot && status ? judgeChanges(snapshot, status, goal, checklist) : [];
    const before = await judged(await snapshot?.statusFor(claim));
    // A test script that has been rewritten is not run at all.
    if (before.some(({ breach }) => breach))
      return {
        runs: [],
        fallen: [],
        survey: await this.#surveyOf(goal, snapshot, before, { diffAll: false }),
      };

    await snapshot?.noteRun(claim, before);
    const ran = await runAll(spec, place, { stopAtFailure: true });
    const passed = ran.every(({ run }) => run.outcome === 'passed');
    // A suite that does not even build has no count to speak of, and is an ordinary failure.
    const measured = passed ? await measure(spec, ran, place) : undefined;
    const counts = (passed && goal.protection?.counts) || [];
    const { fallen: fewer, notRun } = await missingTests(
      counts,
      ran,
      place.workspace,
      this.#hub.settings.language,
    );
    const fallen = [...(measured ? fallenFloors(spec.floors, measured.values) : []), ...fewer];

    // Again, since the agent's code has just run. What the run newly left behind is not held against it.
    const after = await judged(await snapshot?.excuseNewFiles(addedPaths(before)));
    const survey = await this.#surveyOf(goal, snapshot, after, {
      diffAll: fallen.length + notRun.length > 0,
    });
    const runs = [...ran, ...(measured?.missing ?? [])].map(({ run }) => run);
    for (const run of runs) {
      if (run.outcome === 'missing' && (await isAgentsDoing(run, before, place.workspace)))
        run.outcome = 'failed';
    }
    return { runs, fallen, notRun, survey };
  }

  async #surveyOf(
    { workspace }: Goal,
    snapshot: Snapshot | undefined,
    changes: FileChange[],
    { diffAll }: { diffAll: boolean },
  ): Promise<Survey> {
    const secrets = [
      this.#hub.key,
      ...secretsIn({ ...this.#hub.env, ...(await this.#hub.loopHooks.verifierEnv(workspace)) }),
    ];
    const [commit, described] = await Promise.all([
      new Git({ cwd: workspace }).ask('rev-parse', '--verify', 'HEAD'),
      snapshot && describeChanges(snapshot, changes, { diffAll, secrets }),
    ]);
    return { commit: commit ?? null, ...(described ?? { files: 0, changes: [], diff: '' }) };
  }

  async #inTurn<Result>(
    workspace: string,
    signal: AbortSignal,
    job: (place: Place) => Promise<Result>,
  ): Promise<Result> {
    const [key, env] = await Promise.all([
      realpath(workspace),
      this.#hub.loopHooks.verifierEnv(workspace) ?? verifierEnv(this.#hub.env),
    ]);
    return this.#byWorkspace.run(key, () => {
      signal.throwIfAborted();
      return job({ workspace, env, signal });
    });
  }

  async #snapshotOf({
    id,
    hasBaseline,
    workspace,
  }: Pick<Goal, 'id' | 'hasBaseline' | 'workspace'>): Promise<Snapshot | undefined> {
    return hasBaseline ? (await Snapshot.open(this.#folderOf(id))).comparedWith(workspace) : undefined;
  }

  #folderOf(id: string): string {
    return join(homePaths(this.#hub.home).snapshots, id);
  }
}

async function requireFolder(workspace: string): Promise<void> {
  if (!(await isFolder(workspace)))
    throw new ApiError(409, 'no_workspace', `The workspace ${workspace} is not a folder on this machine.`);
}
