import { setTimeout as sleep } from 'node:timers/promises';
import type { GoalView } from '../../core/api/goals.ts';
import { parseInput } from '../../core/api/parse.ts';
import { ApiError } from '../../core/errors.ts';
import { type Card, cardOf } from '../../core/goals/card.ts';
import {
  attemptCount,
  breachedPaths,
  type Goal,
  type GoalInput,
  goalInput,
  goal as goalRow,
} from '../../core/goals/goal.ts';
import { GOAL_NOTES } from '../../core/goals/notes.ts';
import { changedNumbers, floorsKept, requireLocal, stateOf, summaryOf } from '../../core/goals/state.ts';
import { wordFocus } from '../../core/goals/to-agent.ts';
import { closeClaim } from '../../core/goals/verdict.ts';
import { resetSpending } from '../../core/session/breakers.ts';
import { requireLive } from '../../core/session/person.ts';
import { addNote, type Transaction } from '../../core/session/transaction.ts';
import type { Hub } from '../hub.ts';
import { KeyedQueue } from '../lib/keyed-queue.ts';
import { lazy } from '../lib/lazy.ts';
import type { Table } from '../store/table.ts';
import { Checklists } from './checklists.ts';
import type { Pinned } from './verification.ts';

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
    hub.onStop(() => this.#stopping.abort(new ApiError(503, 'stopping', 'The hub is stopping.')));
    checklists.changed.subscribe((token) => {
      hub.sessions.registry.change(token, (tx) => this.refocus(tx));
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
   * keeps that one's baseline. The agent hears of it at its next wait. Only `byPerson`, someone present, lifts
   * a pause or a block.
   */
  async set(
    token: string,
    input: GoalInput,
    { byPerson = false, signal }: { byPerson?: boolean; signal?: AbortSignal } = {},
  ): Promise<GoalView> {
    const { sessions, store, clock } = this.#hub;
    const session = sessions.registry.require(token);
    const { workspace } = session;
    requireLive(session);
    requireLocal(session);
    if (!workspace)
      throw new ApiError(
        409,
        'no_workspace',
        'This session has no workspace for the verifier to run in. Ask its agent to pass one to select_conversation.',
      );
    const given = parseInput(goalInput, input);
    await this.#changing.run(token, async () => {
      const verification = await this.verification();
      const earlier = this.active(token);
      const spec = { ...given, floors: input.floors ? given.floors : floorsKept(earlier, given) };
      const stop = signal ? AbortSignal.any([signal, this.#stopping.signal]) : this.#stopping.signal;
      let pinned = await verification.pin(spec, workspace, earlier, stop);
      try {
        pinned = await this.#count(token, pinned, workspace, stop);
        this.#requireStill(token, pinned, earlier);
        const spent = { rounds: 0 };
        this.put(token, {
          ...pinned,
          workspace,
          setAt: clock.now(),
          failures: 0,
          attempts: [],
          lastRuns: [],
          spent,
        });
        sessions.registry.change(token, (tx) =>
          this.#start(tx, GOAL_NOTES[tx.language].set(spec.text), byPerson),
        );
        await store.saved();
      } catch (error) {
        if (pinned.id !== earlier?.id) await verification.forget(pinned.id);
        throw error;
      }
      if (earlier && earlier.id !== pinned.id) this.forgetSnapshot(earlier);
    });
    return this.view(token);
  }

  /** The person forgives what the card shows, and the goal goes on. Gives what was forgiven. */
  accept(token: string): Promise<string[]> {
    const { sessions, store } = this.#hub;
    return this.#changing.run(token, async () => {
      const goal = this.active(sessions.registry.require(token).token);
      if (
        !goal ||
        (breachedPaths(goal).length === 0 && !(goal.survey && goal.attempts.at(-1)?.outcome === 'floor'))
      )
        throw new ApiError(
          409,
          'nothing_to_accept',
          'No changed file or fallen number has blocked a goal of this session.',
        );
      const { signal } = this.#stopping;
      const terms = await (await this.verification()).accept(goal, signal);
      const pinned = await this.#count(token, terms, goal.workspace, signal);
      const current = this.#requireStill(token, pinned, goal) ?? goal;
      const accepted = [...breachedPaths(goal), ...changedNumbers(goal, pinned)];
      this.put(token, { ...current, ...pinned, survey: undefined, blockedAt: undefined, failures: 0 });
      sessions.registry.change(token, (tx) =>
        this.#start(tx, GOAL_NOTES[tx.language].accepted(accepted.join(', ')), true),
      );
      await store.saved();
      return accepted;
    });
  }

  /** Counts the tests. A slow or hanging suite runs on, and the goal gets its count later. */
  async #count(token: string, pinned: Pinned, workspace: string, signal: AbortSignal): Promise<Pinned> {
    this.#counting.get(token)?.controller.abort();
    const controller = new AbortController();
    let isLate = false;
    const stop = AbortSignal.any([signal, controller.signal]);
    const counting = (await this.verification()).count({ ...pinned, workspace }, stop, () => isLate);
    const finished = counting.then(
      (protection) => {
        const goal = this.active(token);
        if (isLate && protection && goal?.id === pinned.id) this.put(token, { ...goal, protection });
      },
      (error: unknown) => stop.aborted || this.#hub.log.error('tests not counted', error),
    );
    this.#counting.set(token, { controller, finished });
    const protection = await Promise.race([counting, sleep(COUNT_WAIT_MS, undefined, { ref: false })]);
    isLate = !protection;
    return { ...pinned, protection: protection ?? pinned.protection };
  }

  /** Resolves once no count of this session's tests is under way. */
  async counted(token: string): Promise<void> {
    await this.#counting.get(token)?.finished;
  }

  /** While the tests were counted, the session may have ended, or the goal whose snapshot is kept. */
  #requireStill(token: string, pinned: Pinned, earlier: Goal | undefined): Goal | undefined {
    requireLive(this.#hub.sessions.registry.require(token));
    const current = this.active(token);
    if (pinned.id === earlier?.id && !current)
      throw new ApiError(409, 'no_goal', 'The goal ended while it was being changed. Set it again.');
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
    sessions.registry.change(token, (tx) => {
      const { session, now } = tx;
      // The agent had said done, and must not be sent back to work because nobody checks that any more.
      if (session.report?.claim && session.report.fresh)
        session.attention ??= { kind: 'done', cause: 'agent', reason: session.report.summary, since: now };
      closeClaim(tx);
      this.refocus(tx);
      if (why === 'cancelled') addNote(tx, 'goal-cancelled', reason);
    });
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
      defaults: goal?.protection && summaryOf(goal.protection),
      unmatched: goal?.unmatched,
      output: goal?.lastRuns.at(-1)?.output,
      diff: goal?.survey?.diff || undefined,
      proposal: session.proposal,
    };
  }

  /** Null unless the work has completed or is blocked. */
  cardOf(token: string): Card | null {
    const { sessions, settings } = this.#hub;
    return cardOf(
      sessions.registry.require(token),
      this.get(token),
      this.checklists.get(token),
      settings.language,
    );
  }

  put(token: string, goal: Goal): void {
    this.#rows.set(token, goal);
    this.announce(token);
  }

  announce(token: string): void {
    const publish = (): void => this.#hub.events.publish('changed', { topic: 'goal', id: token });
    this.#hub.store.saved().then(publish, publish);
  }

  /** Words the goal and the checklist for the session's next automatic message. */
  refocus({ session, language }: Transaction): void {
    const goal = this.active(session.token);
    const list = this.checklists.get(session.token);
    const focus = wordFocus(goal, list?.finishedAt ? undefined : list, language);
    session.focus = focus && { ...focus, unheard: goal && session.focus?.unheard };
  }

  /** Only once the goal's end is on disk, since a failed write brings the goal back. */
  forgetSnapshot({ id }: Goal): void {
    Promise.all([this.verification(), this.#hub.store.saved()])
      .then(([verification]) => verification.forget(id))
      .catch((error: unknown) => this.#hub.log.error('snapshot not removed', error));
  }

  #start(tx: Transaction, note: string, byPerson: boolean): void {
    const { session } = tx;
    closeClaim(tx);
    this.refocus(tx);
    if (session.focus) session.focus.unheard = true;
    const kind = session.attention?.kind;
    if (kind === 'done' || (byPerson && kind === 'blocked')) session.attention = null;
    Object.assign(session, { proposal: undefined, step: 0, paused: session.paused && !byPerson });
    if (byPerson) resetSpending(tx);
    addNote(tx, 'goal', note);
  }
}
