import { messageOf } from '../../core/errors.ts';
import type { Goal } from '../../core/goals/goal.ts';
import { GOAL_NOTES } from '../../core/goals/notes.ts';
import { followWorkspace, resumeGoal } from '../../core/goals/rules.ts';
import { addSpending, claimToVerify, requireLocal } from '../../core/goals/state.ts';
import { judgeChecklist, judgeGoal } from '../../core/goals/verdict.ts';
import { block } from '../../core/session/breakers.ts';
import type { Session } from '../../core/session/session.ts';
import type { Hub } from '../hub.ts';
import type { SessionChange } from '../sessions/registry.ts';
import type { Goals } from './goals.ts';

/**
 * Verifies each claim that a session has open, and no other. It goes by stored state alone, so Stop, a new
 * message and a restart of the hub all need no code of their own.
 */
export class ClaimChecker {
  readonly #hub: Hub;
  readonly #goals: Goals;
  readonly #running = new Map<string, { claim: string; controller: AbortController }>();
  #stopped = false;

  constructor(hub: Hub, goals: Goals) {
    this.#hub = hub;
    this.#goals = goals;
    const { registry } = hub.sessions;
    registry.on('goal', (change) => this.#onChange(change));
    hub.onStop(() => {
      this.#stopped = true;
      for (const { controller } of this.#running.values()) controller.abort();
    });
    for (const { token, focus } of registry.all()) if (focus) this.#review(token);
  }

  #onChange({ before, after }: SessionChange): void {
    const { token } = after;
    const goal = this.#goals.active(token);
    const spent = goal && before && addSpending(goal.spent, before, after);
    if (goal && spent && JSON.stringify(spent) !== JSON.stringify(goal.spent))
      this.#goals.put(token, { ...goal, spent });
    if (before?.focus?.unheard !== after.focus?.unheard) this.#goals.announce(token);
    // Not at once: a wait that is in the middle of its own change would miss ours.
    queueMicrotask(() => this.#review(token));
  }

  #review(token: string): void {
    const session = this.#hub.sessions.registry.get(token);
    if (this.#stopped || !session) return;
    const goal = this.#goals.active(token);
    const move = goal && followWorkspace(session, goal);
    if (goal && session.dialogueState === 'ENDED') this.#goals.abandon(token, 'sessionEnded');
    else if (move) {
      this.#goals.put(token, move.goal);
      // A change of the session leads to a review of its own.
      if (move.rule) this.#hub.sessions.registry.change(token, move.rule);
      else this.#review(token);
      return;
    } else if (goal) this.#followBlock(session, goal);
    this.#noteRegression(session);

    const claim = claimToVerify(session);
    const running = this.#running.get(token);
    if (running?.claim === claim) return;
    running?.controller.abort();
    this.#running.delete(token);
    this.#goals.announce(token);
    if (!claim) return;
    const controller = new AbortController();
    this.#running.set(token, { claim, controller });
    this.#verify(token, claim, controller.signal).catch((error: unknown) =>
      this.#giveUp(token, controller.signal, error),
    );
  }

  async #verify(token: string, claim: string, signal: AbortSignal): Promise<void> {
    const { registry } = this.#hub.sessions;
    const { checklists } = this.#goals;
    const reread = async (): Promise<void> => {
      await this.#hub.loopHooks.beforeRound(token);
      signal.throwIfAborted();
    };
    requireLocal(registry.require(token));
    await this.#goals.counted(token);
    await reread();
    const goal = this.#goals.active(token);
    if (this.#settleByChecklist(token) || !goal) return;

    const verification = await this.#goals.verification();
    const result = await verification.verify(goal, claim, checklists.get(token)?.path, signal);
    // So that the card, and the budget that a retry is checked against, count the last reply too.
    await reread();
    // The person may have added an item while the commands ran.
    if (this.#settleByChecklist(token)) return;
    const after = registry.change(token, (tx) => judgeGoal(tx, this.#goals.get(token) ?? goal, result));
    // A retry that went out at once has been counted in the meantime.
    this.#goals.put(token, { ...after, spent: this.#goals.get(token)?.spent ?? after.spent });
    if (after.end) {
      const ticked = checklists.get(token);
      if (ticked) checklists.put(token, { ...ticked, finishedAt: after.end.at });
      this.#goals.forgetSnapshot(after);
    }
  }

  #settleByChecklist(token: string): boolean {
    const { checklists } = this.#goals;
    const [list, goal] = [checklists.get(token), this.#goals.active(token)];
    if (!list || list.finishedAt) return false;
    const judged = this.#hub.sessions.registry.change(token, (tx) => judgeChecklist(tx, list, goal));
    if (judged) checklists.put(token, judged);
    return judged !== undefined;
  }

  /** A claim must not hang because of a fault of ours, such as a full queue or disk. */
  #giveUp(token: string, signal: AbortSignal, error: unknown): void {
    if (signal.aborted) return;
    this.#hub.log.error('verification failed', error);
    this.#hub.sessions.registry.change(token, (tx) =>
      block(tx, 'setup', GOAL_NOTES[tx.language].setup(messageOf(error))),
    );
  }

  /** Lists the changes for a block that a budget or the agent raised, and starts afresh once the person resumes. */
  #followBlock(session: Session, goal: Goal): void {
    const { token, attention } = session;
    if (attention?.kind === 'blocked') {
      if (goal.blockedAt === attention.since) return;
      this.#goals.put(token, { ...goal, blockedAt: attention.since });
      this.#summarizeBlocked(token, goal).catch((error: unknown) =>
        this.#hub.log.error('blocked goal not summarized', error),
      );
    } else if (goal.blockedAt && !attention) {
      this.#goals.put(token, { ...goal, blockedAt: undefined, failures: 0 });
      this.#hub.sessions.registry.change(token, resumeGoal);
    }
  }

  async #summarizeBlocked(token: string, blocked: Goal): Promise<void> {
    const verification = await this.#goals.verification();
    const summary = await verification
      .summarize(blocked, this.#goals.checklists.get(token)?.path)
      .catch(() => undefined);
    const goal = this.#goals.active(token);
    if (this.#stopped || goal?.id !== blocked.id || !goal.blockedAt) return;
    this.#goals.put(token, { ...goal, survey: summary });
  }

  /** An automatic message asks for the regression once all is ticked, and then `done` need not ask again. */
  #noteRegression({ token, outgoing, focus }: Session): void {
    const list = this.#goals.checklists.get(token);
    if (!list || list.done < list.total || list.regressionAsked || !focus) return;
    if (outgoing?.message.text.includes(focus.reminder))
      this.#goals.checklists.put(token, { ...list, regressionAsked: true });
  }
}
