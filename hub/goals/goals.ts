import { setTimeout as sleep } from 'node:timers/promises';
import type { GoalView } from '../../core/api/goals.ts';
import { parseInput } from '../../core/api/parse.ts';
import { ApiError, hubStopping } from '../../core/errors.ts';
import { type Card, cardOf } from '../../core/goals/card.ts';
import {
  attemptCount,
  type Baseline,
  breachedPaths,
  type Goal,
  type GoalInput,
  goalInput,
  goal as goalRow,
} from '../../core/goals/goal.ts';
import { GOAL_NOTES } from '../../core/goals/notes.ts';
import { abandonGoal, setFocus, startGoal } from '../../core/goals/rules.ts';
import {
  changedNumbers,
  floorsKept,
  protectionSummary,
  requireLocal,
  stateOf,
} from '../../core/goals/state.ts';
import { requireLive } from '../../core/session/person.ts';
import type { Hub } from '../hub.ts';
import { KeyedQueue } from '../lib/keyed-queue.ts';
import { lazy } from '../lib/lazy.ts';
import type { Table } from '../store/table.ts';
import { Checklists } from './checklists.ts';

/** How long setting a goal waits for the count of its tests. */
const COUNT_WAIT_MS = 10_000;

/** Each session's goal. `ClaimChecker` is what moves them on. */
export class Goals {
  readonly checklists: Checklists;
  readonly #hub: Hub;
  readonly #rows: Table<Goal>;
  readonly #stopping = new AbortController();
  readonly #changing = new KeyedQueue<string>();
  readonly #counting = new Map<string, { controller: AbortController; finished: Promise<unknown> }>();
  readonly verification = lazy(async () => {
    const { Verification } = await import('./verification.ts');
    return new Verification(this.#hub);
  });

  static async open(hub: Hub): Promise<Goals> {
    return new Goals(hub, await hub.store.table('goals', goalRow), await Checklists.open(hub));
  }

  private constructor(hub: Hub, rows: Table<Goal>, checklists: Checklists) {
    this.#hub = hub;
    this.#rows = rows;
    this.checklists = checklists;
    hub.onStop(() => this.#stopping.abort(hubStopping()));
    checklists.changed.subscribe((token) => {
      hub.sessions.registry.change(token, (tx) => setFocus(tx, this.active(token), checklists.get(token)));
      this.announce(token);
    });
  }

  get(token: string): Goal | undefined {
    return this.#rows.get(token);
  }

  /** The goal, unless it has ended. */
  active(token: string): Goal | undefined {
    const goal = this.get(token);
    return goal?.end ? undefined : goal;
  }

  /**
   * Sets a goal that the person has approved, and resolves once it is on disk. In place of one under way, it
   * keeps that one's baseline. The agent hears of it at its next wait.
   */
  async set(
    token: string,
    input: GoalInput,
    { byPerson = false, signal }: { byPerson?: boolean; signal?: AbortSignal } = {},
  ): Promise<GoalView> {
    const { sessions, settings, clock } = this.#hub;
    const session = sessions.registry.require(token);
    const { workspace } = session;
    requireLive(session);
    requireLocal(session);
    if (!workspace)
      throw new ApiError(409, 'no_workspace', {
        en: 'This session has no workspace for the verifier to run in. Ask its agent to pass one to select_conversation.',
        zh: '这个对话没有可运行验收命令的工作区。请让 Agent 在 select_conversation 里传入。',
      });
    const given = parseInput(goalInput, input);
    await this.#changing.run(token, async () => {
      const verification = await this.verification();
      const earlier = this.active(token);
      const spec = { ...given, floors: input.floors ? given.floors : floorsKept(earlier, given) };
      const stop = signal ? AbortSignal.any([signal, this.#stopping.signal]) : this.#stopping.signal;
      let baseline = await verification.takeBaseline(spec, workspace, earlier, stop);
      try {
        baseline = await this.#count(token, baseline, workspace, stop);
        this.#requireStill(token, baseline, earlier);
        const progress = { failures: 0, attempts: [], lastRuns: [], spent: { rounds: 0 } };
        const note = GOAL_NOTES[settings.language].set(spec.text);
        await this.#start(
          token,
          { ...baseline, ...progress, workspace, setAt: clock.now() },
          { note, byPerson },
        );
      } catch (error) {
        if (baseline.id !== earlier?.id) await verification.forget(baseline.id);
        throw error;
      }
      if (earlier && earlier.id !== baseline.id) this.forgetSnapshot(earlier);
    });
    return this.view(token);
  }

  /** The person forgives what the card shows, and the goal goes on. Gives what was forgiven. */
  accept(token: string): Promise<string[]> {
    const { sessions, settings } = this.#hub;
    return this.#changing.run(token, async () => {
      const goal = this.active(sessions.registry.require(token).token);
      if (
        !goal ||
        (breachedPaths(goal).length === 0 && !(goal.survey && goal.attempts.at(-1)?.outcome === 'floor'))
      )
        throw new ApiError(409, 'nothing_to_accept', {
          en: 'No changed file or fallen number has blocked a goal of this session.',
          zh: '这个对话的目标没有因文件改动或数字下降而受阻。',
        });
      const { signal } = this.#stopping;
      const settled = await (await this.verification()).accept(goal, signal);
      const baseline = await this.#count(token, settled, goal.workspace, signal);
      const current = this.#requireStill(token, baseline, goal) ?? goal;
      const accepted = [...breachedPaths(goal), ...changedNumbers(goal, baseline)];
      const resumed = { ...current, ...baseline, survey: undefined, blockedAt: undefined, failures: 0 };
      const note = GOAL_NOTES[settings.language].accepted(accepted.join(', '));
      await this.#start(token, resumed, { note, byPerson: true });
      return accepted;
    });
  }

  /** Counts the tests. A slow or hanging suite runs on, and the goal gets its count later. */
  async #count(token: string, baseline: Baseline, workspace: string, signal: AbortSignal): Promise<Baseline> {
    this.#counting.get(token)?.controller.abort();
    const controller = new AbortController();
    let isLate = false;
    const stop = AbortSignal.any([signal, controller.signal]);
    const counting = (await this.verification()).count({ ...baseline, workspace }, stop, () => isLate);
    const finished = counting.then(
      (protection) => {
        const goal = this.active(token);
        if (isLate && protection && goal?.id === baseline.id) this.put(token, { ...goal, protection });
      },
      (error: unknown) => stop.aborted || this.#hub.log.error('tests not counted', error),
    );
    this.#counting.set(token, { controller, finished });
    const protection = await Promise.race([counting, sleep(COUNT_WAIT_MS, undefined, { ref: false })]);
    isLate = !protection;
    return { ...baseline, protection: protection ?? baseline.protection };
  }

  /** Resolves once no count of this session's tests is under way. */
  async counted(token: string): Promise<void> {
    await this.#counting.get(token)?.finished;
  }

  /** While the tests were counted, the session may have ended, or the goal whose snapshot is kept. */
  #requireStill(token: string, baseline: Baseline, earlier: Goal | undefined): Goal | undefined {
    requireLive(this.#hub.sessions.registry.require(token));
    const current = this.active(token);
    if (baseline.id === earlier?.id && !current)
      throw new ApiError(409, 'no_goal', {
        en: 'The goal ended while it was being changed. Set it again.',
        zh: '目标在修改期间已经结束，请重新设定。',
      });
    return current;
  }

  /** Ends the goal as `failed`. */
  abandon(token: string, why: 'cancelled' | 'sessionEnded'): void {
    const { sessions, settings, clock } = this.#hub;
    const goal = this.active(token);
    if (!goal) return;
    this.#counting.get(token)?.controller.abort();
    const reason = GOAL_NOTES[settings.language][why];
    this.put(token, { ...goal, end: { state: 'failed', reason, at: clock.now() } });
    sessions.registry.change(token, (tx) => abandonGoal(tx, this.checklists.get(token), why));
    this.forgetSnapshot(goal);
  }

  view(token: string): GoalView {
    const session = this.#hub.sessions.registry.require(token);
    const goal = this.get(token);
    return {
      ...stateOf(goal, session),
      ...goal?.spec,
      attempts: goal ? attemptCount(goal) : 0,
      failures: goal?.failures ?? 0,
      workspace: goal?.workspace,
      defaults: goal?.protection && protectionSummary(goal.protection),
      unmatched: goal?.unmatched,
      output: goal?.lastRuns.at(-1)?.output,
      diff: goal?.survey?.diff || undefined,
      proposal: session.proposal,
    };
  }

  /** Null unless the work has completed or is blocked. */
  cardOf(token: string): Card | null {
    const { sessions, settings } = this.#hub;
    const session = sessions.registry.require(token);
    return cardOf(session, this.get(token), this.checklists.get(token), settings.language);
  }

  put(token: string, goal: Goal): void {
    this.#rows.set(token, goal);
    this.announce(token);
  }

  announce(token: string): void {
    const publish = (): void => this.#hub.events.publish('changed', { topic: 'goal', id: token });
    this.#hub.store.saved().then(publish, publish);
  }

  /** Only once the goal's end is on disk, since a failed write brings the goal back. */
  forgetSnapshot({ id }: Goal): void {
    Promise.all([this.verification(), this.#hub.store.saved()])
      .then(([verification]) => verification.forget(id))
      .catch((error: unknown) => this.#hub.log.error('snapshot not removed', error));
  }

  async #start(token: string, goal: Goal, options: { note: string; byPerson: boolean }): Promise<void> {
    const { sessions, store } = this.#hub;
    this.put(token, goal);
    sessions.registry.change(token, (tx) => startGoal(tx, goal, this.checklists.get(token), options));
    await store.saved();
  }
}
