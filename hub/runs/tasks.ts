import { existsSync } from 'node:fs';
import pLimit from 'p-limit';
import { ApiError, wordsOf } from '../../core/errors.ts';
import type { Run } from '../../core/runs/run.ts';
import { hasWork, isFinished } from '../../core/runs/session.ts';
import { enqueue } from '../../core/session/message.ts';
import { endSession, setPaused } from '../../core/session/person.ts';
import { isLive } from '../../core/session/state.ts';
import { newMessage } from '../../core/session/transaction.ts';
import { MERGE_WORDS, TASK_ERRORS } from '../../core/wording/merging.ts';
import { RUN_WORDS } from '../../core/wording/runs.ts';
import { Git } from '../../host/git.ts';
import type { Goals } from '../goals/goals.ts';
import type { Hub } from '../hub.ts';
import { type MergeResult, mergeTask } from './merge.ts';
import type { runQueue } from './queue.ts';
import type { RunRecords } from './records.ts';
import { type runWorkspaces, worktreeOf } from './workspaces.ts';

const MAX_HAND_BACKS = 3;
const SHORT_ID = 10;

export interface TaskParts {
  hub: Hub;
  records: RunRecords;
  queue: ReturnType<typeof runQueue>;
  workspaces: ReturnType<typeof runWorkspaces>;
  goals: Goals;
  /** Resolves when an ended run has put its worktree away. */
  untilOver(token: string): Promise<unknown> | undefined;
}

/** What becomes of a task's work: it is merged, kept on its branch or discarded. Each ends its session. */
export function runTasks(parts: TaskParts) {
  const { hub, records, queue, workspaces } = parts;
  const { registry, waits } = hub.sessions;
  const words = () => MERGE_WORDS[hub.settings.language];
  const merges = new Map<string, { stop: AbortController; over: Promise<void> }>();
  /** A project's merges take turns, or each would move the target under the others. */
  const turns = new Map<string, ReturnType<typeof pLimit>>();

  /** Only asks for it. It goes on by itself, also after the agent has mended something, and after a restart. */
  function merge(token: string): void {
    const run = requireTask(token);
    if (run.merge && run.state === 'merging') return;
    if (!isFinished(registry.require(token)))
      throw new ApiError(409, 'not_finished', TASK_ERRORS.notFinished);
    if (!run.checkout) throw new ApiError(409, 'no_work', TASK_ERRORS.noWork);
    registry.change(token, (tx) => setPaused(tx, false));
    records.change(token, { merge: { handBacks: 0 }, notMerged: undefined });
    mergeIfDue(token);
  }

  function mergeIfDue(token: string): void {
    const [run, session] = [records.find(token), registry.get(token)];
    if (!run?.merge || !session || merges.has(token)) return;
    if (run.state !== 'merging' && (run.lease || !isFinished(session))) return;
    records.change(token, { state: 'merging' });
    const stop = new AbortController();
    // The last hub went before it had put away a merge that was called off.
    if (session.paused) stop.abort('stopped');
    const letThrough = waits.holdBack(token);
    const over = carryOut(token, stop.signal)
      .catch((error: unknown) => hub.log.error('merge failed', error))
      .finally(() => {
        merges.delete(token);
        letThrough();
        queue.leave(token);
      });
    merges.set(token, { stop, over });
  }

  async function carryOut(token: string, signal: AbortSignal): Promise<void> {
    const result = await attempt(token, signal).catch((error: unknown) => ({
      problem: signal.aborted ? words().stopped : wordsOf(error)[hub.settings.language],
    }));
    if (signal.reason === 'left') return;
    const { merge: asked, checkout } = records.get(token);
    const canHandBack = asked && asked.handBacks < MAX_HAND_BACKS && isLive(registry.require(token));
    if ('toAgent' in result && canHandBack && !signal.aborted) {
      records.change(token, { state: 'waiting', merge: { handBacks: asked.handBacks + 1 } });
      registry.change(token, (tx) =>
        enqueue(tx, newMessage(tx, { source: 'verifier', text: result.toAgent })),
      );
      return;
    }
    await workspaces.revert(token).catch((error: unknown) => hub.log.error('worktree not reverted', error));
    // With its base moved up the branch holds nothing, and goes with the lease.
    if ('commit' in result && checkout)
      records.change(token, { checkout: { ...checkout, base: result.commit } });
    await workspaces.release(token);
    if ('problem' in result) {
      records.change(token, { merge: undefined, notMerged: result.problem });
      records.note(token, words().notMerged(result.problem));
      return;
    }
    records.change(token, { merge: undefined, outcome: 'merged', target: result.target });
    records.note(token, words().merged(result.target, result.commit.slice(0, SHORT_ID)));
    // A message that came meanwhile is more work.
    if (!hasWork(registry.require(token))) registry.change(token, endSession);
  }

  async function attempt(token: string, signal: AbortSignal): Promise<MergeResult> {
    const { folder, resources } = records.get(token).spec;
    if (resources.length > 0) {
      const text = RUN_WORDS[hub.settings.language].queued;
      await queue.enter(token, signal, () => records.log(token, { type: 'hub', text }));
    }
    const inTurn = turns.get(folder) ?? pLimit(1);
    turns.set(folder, inTurn);
    return inTurn(() => {
      signal.throwIfAborted();
      return mergeTask(parts, token, signal);
    });
  }

  /** The person has changed their mind. */
  async function cancelMerge(token: string): Promise<void> {
    merges.get(token)?.stop.abort('stopped');
    await merges.get(token)?.over;
    if (records.find(token)?.merge) records.change(token, { merge: undefined });
  }

  /** The hub is stopping. The next one finds the merges, and begins them again. */
  async function leave(): Promise<void> {
    for (const { stop } of merges.values()) stop.abort('left');
    await Promise.all([...merges.values()].map(({ over }) => over));
  }

  async function keep(token: string): Promise<void> {
    if (!requireTask(token).checkout) throw new ApiError(409, 'no_work', TASK_ERRORS.noWork);
    const { checkout } = await end(token);
    if (checkout) records.change(token, { outcome: 'kept', notMerged: undefined });
  }

  async function discard(token: string): Promise<void> {
    requireTask(token);
    const later = records.all().find(({ builtOn, checkout }) => builtOn === token && checkout);
    if (later) throw new ApiError(409, 'built_on', TASK_ERRORS.builtOn(records.view(later).title));
    // At once, so that the next task, which its end lets begin, does not build on it.
    const { outcome } = records.get(token);
    if (outcome !== 'merged') records.change(token, { outcome: 'discarded' });
    const run = await end(token);
    if (run.outcome === 'merged') throw new ApiError(409, 'no_work', TASK_ERRORS.noWork);
    if (run.checkout) await deleteBranch(run, run.checkout.branch);
    records.change(token, { checkout: undefined, notMerged: undefined });
  }

  async function deleteBranch(run: Run, branch: string): Promise<void> {
    const git = new Git({ cwd: run.spec.folder, env: await workspaces.environment(run) });
    const leftOver = worktreeOf(hub.home, run.id, run.spec);
    if (existsSync(leftOver)) await git.run('worktree', 'remove', '--force', leftOver);
    const commit = await git.ask('rev-parse', '--verify', '--short', `refs/heads/${branch}`);
    if (!commit) return;
    await git.run('branch', '-D', branch);
    records.note(run.token, words().discarded(branch, commit));
  }

  async function end(token: string): Promise<Run> {
    await cancelMerge(token);
    registry.change(token, endSession);
    await parts.untilOver(token);
    return records.get(token);
  }

  function requireTask(token: string): Run {
    registry.require(token);
    const run = records.find(token);
    if (run?.kind === 'task') return run;
    throw new ApiError(409, 'not_a_task', TASK_ERRORS.notATask);
  }

  return { merge, mergeIfDue, cancelMerge, leave, keep, discard };
}
