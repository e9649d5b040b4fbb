// All of a goal that touches the workspace. It is loaded with the first goal.

import { realpath, rm } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { messageOf, Refusal } from '../../core/errors.ts';
import type { Evidence, FileChange, Goal, GoalSpec, Survey } from '../../core/goals/goal.ts';
import { GOAL_NOTES } from '../../core/goals/notes.ts';
import { fallenFloors } from '../../core/goals/output.ts';
import { homePaths } from '../../host/home.ts';
import type { Hub } from '../hub.ts';
import { isFolder } from '../kit/is-folder.ts';
import { KeyedQueue } from '../kit/keyed-queue.ts';
import { measure, runAll, withFloors } from './commands.ts';
import { commitOf } from './git.ts';
import { behindLinks, matcherOf } from './globs.ts';
import { complaintOf, isAgentsDoing } from './missing-program.ts';
import { addedPaths, type Change, Snapshot } from './snapshot.ts';
import { describeChanges, judgeChanges } from './survey.ts';
import { type Place, verifierEnv } from './verifier.ts';

export type OwnEnv = (workspace: string) => Promise<NodeJS.ProcessEnv> | undefined;
type Pinned = Pick<Goal, 'spec' | 'hasBaseline' | 'unmatched'>;

export class Verification {
  readonly #hub: Hub;
  readonly #ownEnv: OwnEnv;
  readonly #byWorkspace = new KeyedQueue<string>();

  constructor(hub: Hub, ownEnv: OwnEnv) {
    this.#hub = hub;
    this.#ownEnv = ownEnv;
  }

  /** Takes the snapshot that later changes count from, and measures the floors that have no number yet. */
  async pin(id: string, given: GoalSpec, workspace: string, signal: AbortSignal): Promise<Pinned> {
    if (!(await isFolder(workspace)))
      throw new Refusal(409, 'no_workspace', `The workspace ${workspace} is not a folder on this machine.`);
    const pinned = await this.#takeSnapshot(id, given, workspace);
    if (given.floors.every(({ min }) => min !== undefined)) return pinned;
    try {
      return await this.#inTurn(workspace, signal, async (place) => {
        const snapshot = await this.#snapshotOf({ ...pinned, id });
        const known = addedPaths((await snapshot?.changes()) ?? []);
        const spec = await withFloors(pinned.spec, place);
        await snapshot?.excuseNewFiles(known);
        return { ...pinned, spec };
      });
    } catch (error) {
      await this.forget(id);
      throw error;
    }
  }

  async #takeSnapshot(id: string, given: GoalSpec, workspace: string): Promise<Pinned> {
    const follow = (globs: string[]) => Promise.all(globs.map((glob) => behindLinks(glob, workspace)));
    const [protect, allow] = [await follow(given.protect), await follow(given.allow)];
    const both = (globs: string[], real: (string | undefined)[]): string[] =>
      [...new Set([...globs, ...real])].filter((glob) => glob !== undefined);
    const spec = { ...given, protect: both(given.protect, protect), allow: both(given.allow, allow) };
    try {
      const files = await Snapshot.take(this.#folderOf(id), workspace, { ...spec, home: this.#hub.home });
      const matchesNone = (glob?: string): boolean => !glob || !files.some(matcherOf([glob]));
      return {
        spec,
        hasBaseline: true,
        unmatched: given.protect.filter((_, at) => matchesNone(protect[at])),
      };
    } catch (error) {
      await this.forget(id);
      if (spec.protect.length + spec.allow.length === 0) return { spec, hasBaseline: false, unmatched: [] };
      throw new Refusal(409, 'no_snapshot', `Paths cannot be protected here: ${messageOf(error)}.`);
    }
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
    return surveyOf(goal, snapshot, judged(goal, await snapshot?.changes(), checklist), { diffAll: false });
  }

  async #gather(goal: Goal, claim: string, checklist: string | undefined, place: Place): Promise<Evidence> {
    const { spec } = goal;
    const snapshot = await this.#snapshotOf(goal);
    const before = judged(goal, await snapshot?.changesFor(claim), checklist);
    // A test script that has been rewritten is not run at all.
    if (before.some(({ breach }) => breach))
      return { runs: [], fallen: [], survey: await surveyOf(goal, snapshot, before, { diffAll: false }) };

    await snapshot?.noteRun(claim, before);
    const ran = await runAll(spec, place, { stopAtFailure: true });
    const passed = ran.every(({ run }) => run.outcome === 'passed');
    // A suite that does not even build has no count to speak of, and is an ordinary failure.
    const measured = passed ? await measure(spec, ran, place) : undefined;
    const fallen = measured ? fallenFloors(spec.floors, measured.values) : [];

    // Again, since the agent's code has just run. What the run newly left behind is not held against it.
    const after = judged(goal, await snapshot?.excuseNewFiles(addedPaths(before)), checklist);
    const survey = await surveyOf(goal, snapshot, after, { diffAll: fallen.length > 0 });
    const runs = [...ran, ...(measured?.missing ?? [])].map(({ run }) => run);
    for (const run of runs) {
      if (run.outcome === 'missing' && (await isAgentsDoing(run, before, place.workspace)))
        run.outcome = 'failed';
    }
    return { runs, fallen, survey };
  }

  async #inTurn<Result>(
    workspace: string,
    signal: AbortSignal,
    job: (place: Place) => Promise<Result>,
  ): Promise<Result> {
    const [key, env] = await Promise.all([
      realpath(workspace),
      this.#ownEnv(workspace) ?? verifierEnv(this.#hub.env),
    ]);
    return this.#byWorkspace.run(key, () => {
      signal.throwIfAborted();
      return job({ workspace, env, signal });
    });
  }

  async #snapshotOf({ id, hasBaseline }: Pick<Goal, 'id' | 'hasBaseline'>): Promise<Snapshot | undefined> {
    return hasBaseline ? Snapshot.open(this.#folderOf(id)) : undefined;
  }

  #folderOf(id: string): string {
    return join(homePaths(this.#hub.home).snapshots, id);
  }
}

function judged(
  { spec, workspace }: Goal,
  changes: Change[] | undefined,
  checklist: string | undefined,
): FileChange[] {
  const exempt = checklist && relative(workspace, checklist).replace(/\\/g, '/');
  return judgeChanges(changes ?? [], spec, exempt);
}

async function surveyOf(
  { workspace }: Goal,
  snapshot: Snapshot | undefined,
  changes: FileChange[],
  options: { diffAll: boolean },
): Promise<Survey> {
  const [commit, described] = await Promise.all([
    commitOf(workspace),
    snapshot && describeChanges(snapshot, changes, options),
  ]);
  return { commit, ...(described ?? { files: 0, changes: [], diff: '' }) };
}
