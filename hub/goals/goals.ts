import { setTimeout as sleep } from 'node:timers/promises';
import { parseInput } from '../../core/api/parse.ts';
import { ApiError, hubStopping } from '../../core/errors.ts';
import {
  type Baseline,
  breachedPaths,
  type Goal,
  type GoalInput,
  goalInput,
  goal as goalRow,
} from '../../core/goals/goal.ts';
import { GOAL_NOTES } from '../../core/goals/notes.ts';
import { abandonGoal, setFocus, startGoal } from '../../core/goals/rules.ts';
import { changedNumbers, floorsKept, requireLocal } from '../../core/goals/state.ts';
import { requireLive } from '../../core/session/person.ts';
import type { Hub } from '../hub.ts';
import { KeyedQueue } from '../lib/keyed-queue.ts';
import { lazy } from '../lib/lazy.ts';
import { openChecklists } from './checklists.ts';

/** How long setting a goal waits for the count of its tests. */
const COUNT_WAIT_MS = 10_000;

export type Goals = Awaited<ReturnType<typeof openGoals>>;

/** Each session's goal. `checkClaims` is what moves them on. */
export async function openGoals(hub: Hub) {
  const { store, settings, clock, log } = hub;
  const { registry } = hub.sessions;
  const rows = await store.table('goals', goalRow);
  const get = (token: string): Goal | undefined => rows.get(token);
  const checklists = await openChecklists(hub, (token) => {
    registry.change(token, (tx) => setFocus(tx, active(token), checklists.get(token)));
    announce(token);
  });
  const verification = lazy(async () => (await import('./verification.ts')).createVerification(hub));
  const changing = new KeyedQueue<string>();
  const counts = new Map<string, { controller: AbortController; finished: Promise<unknown> }>();
  const stopping = new AbortController();
  hub.onStop(() => stopping.abort(hubStopping()));

  /** The goal, unless it has ended. */
  function active(token: string): Goal | undefined {
    const goal = get(token);
    return goal?.end ? undefined : goal;
  }

  /**
   * Sets a goal that the person has approved, and resolves once it is on disk. In place of one under way, it
   * keeps that one's baseline. The agent hears of it at its next wait.
   */
  async function set(
    token: string,
    input: GoalInput,
    { byPerson = false, signal }: { byPerson?: boolean; signal?: AbortSignal } = {},
  ): Promise<void> {
    const session = registry.require(token);
    const { workspace } = session;
    requireLive(session);
    requireLocal(session);
    if (!workspace)
      throw new ApiError(409, 'no_workspace', {
        en: 'This chat has no workspace for the verifier to run in. Ask its agent to pass one to select_conversation.',
        zh: '这个对话没有可运行验收命令的工作区。请让 Agent 在 select_conversation 里传入。',
      });
    const given = parseInput(goalInput, input);
    await changing.run(token, async () => {
      const { takeBaseline, forget } = await verification();
      const earlier = active(token);
      const spec = { ...given, floors: input.floors ? given.floors : floorsKept(earlier, given) };
      const stop = signal ? AbortSignal.any([signal, stopping.signal]) : stopping.signal;
      let baseline = await takeBaseline(spec, workspace, earlier, stop);
      try {
        baseline = await count(token, baseline, workspace, stop);
        requireStill(token, baseline, earlier);
        const progress = {
          setAt: clock.now(),
          failures: 0,
          attempts: [],
          lastRuns: [],
          spent: { rounds: 0 },
        };
        const note = GOAL_NOTES[settings.language].set(spec.text);
        await start(token, { ...baseline, ...progress, workspace }, { note, byPerson });
      } catch (error) {
        if (baseline.id !== earlier?.id) await forget(baseline.id);
        throw error;
      }
      if (earlier && earlier.id !== baseline.id) forgetSnapshot(earlier);
    });
  }

  /** The person forgives what the card shows, and the goal goes on. Gives what was forgiven. */
  function accept(token: string): Promise<string[]> {
    return changing.run(token, async () => {
      const goal = active(registry.require(token).token);
      const hasFallen = goal?.survey && goal.attempts.at(-1)?.outcome === 'floor';
      if (!goal || (breachedPaths(goal).length === 0 && !hasFallen))
        throw new ApiError(409, 'nothing_to_accept', {
          en: 'No changed file or fallen number has blocked a goal of this chat.',
          zh: '这个对话的目标没有因文件改动或数字下降而受阻。',
        });
      const { signal } = stopping;
      const settled = await (await verification()).accept(goal, signal);
      const baseline = await count(token, settled, goal.workspace, signal);
      const current = requireStill(token, baseline, goal) ?? goal;
      const accepted = [...breachedPaths(goal), ...changedNumbers(goal, baseline)];
      const resumed = { ...current, ...baseline, survey: undefined, blockedAt: undefined, failures: 0 };
      const note = GOAL_NOTES[settings.language].accepted(accepted.join(', '));
      await start(token, resumed, { note, byPerson: true });
      return accepted;
    });
  }

  /** Counts the tests. A slow or hanging suite runs on, and the goal gets its count later. */
  async function count(
    token: string,
    baseline: Baseline,
    workspace: string,
    signal: AbortSignal,
  ): Promise<Baseline> {
    counts.get(token)?.controller.abort();
    const controller = new AbortController();
    let isLate = false;
    const stop = AbortSignal.any([signal, controller.signal]);
    const counting = (await verification()).count({ ...baseline, workspace }, stop, () => isLate);
    const finished = counting.then(
      (protection) => {
        const goal = active(token);
        if (isLate && protection && goal?.id === baseline.id) put(token, { ...goal, protection });
      },
      (error: unknown) => stop.aborted || log.error('tests not counted', error),
    );
    counts.set(token, { controller, finished });
    const protection = await Promise.race([counting, sleep(COUNT_WAIT_MS, undefined, { ref: false })]);
    isLate = !protection;
    return { ...baseline, protection: protection ?? baseline.protection };
  }

  /** Resolves once no count of this session's tests is under way. */
  async function counted(token: string): Promise<void> {
    await counts.get(token)?.finished;
  }

  /** While the tests were counted, the session may have ended, or the goal whose snapshot is kept. */
  function requireStill(token: string, baseline: Baseline, earlier: Goal | undefined): Goal | undefined {
    requireLive(registry.require(token));
    const current = active(token);
    if (baseline.id === earlier?.id && !current)
      throw new ApiError(409, 'no_goal', {
        en: 'The goal ended while it was being changed. Set it again.',
        zh: '目标在修改期间已经结束，请重新设定。',
      });
    return current;
  }

  /** Ends the goal as `failed`. */
  function abandon(token: string, why: 'cancelled' | 'sessionEnded'): void {
    const goal = active(token);
    if (!goal) return;
    counts.get(token)?.controller.abort();
    const reason = GOAL_NOTES[settings.language][why];
    put(token, { ...goal, end: { state: 'failed', reason, at: clock.now() } });
    registry.change(token, (tx) => abandonGoal(tx, checklists.get(token), why));
  }

  function put(token: string, goal: Goal): void {
    rows.set(token, goal);
    announce(token);
    if (goal.end) forgetSnapshot(goal);
  }

  function announce(token: string): void {
    store.whenSettled(() => hub.events.publish('changed', { topic: 'goal', id: token }));
  }

  /** Only once the goal's end is on disk, since a failed write brings the goal back. */
  function forgetSnapshot({ id }: Goal): void {
    Promise.all([verification(), store.saved()])
      .then(([{ forget }]) => forget(id))
      .catch((error: unknown) => log.error('snapshot not removed', error));
  }

  async function start(
    token: string,
    goal: Goal,
    options: { note: string; byPerson: boolean },
  ): Promise<void> {
    put(token, goal);
    registry.change(token, (tx) => startGoal(tx, goal, checklists.get(token), options));
    await store.saved();
  }

  return { get, active, set, accept, counted, abandon, put, announce, checklists, verification };
}
