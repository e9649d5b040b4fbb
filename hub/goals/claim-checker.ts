import { messageOf } from '../../core/errors.ts';
import type { Goal } from '../../core/goals/goal.ts';
import { GOAL_NOTES } from '../../core/goals/notes.ts';
import { followWorkspace, resumeGoal } from '../../core/goals/rules.ts';
import { addSpending, claimToVerify, requireLocal } from '../../core/goals/state.ts';
import { judgeChecklist, judgeGoal } from '../../core/goals/verdict.ts';
import { block } from '../../core/session/breakers.ts';
import type { Session } from '../../core/session/session.ts';
import { isSamePath } from '../../host/folder-id.ts';
import type { Hub } from '../hub.ts';
import type { SessionChange } from '../sessions/registry.ts';
import type { Goals } from './goals.ts';

/**
 * Verifies each claim that a session has open, and no other. It goes by stored state alone, so Stop, a new
 * message and a restart of the hub all need no code of their own.
 */
export function checkClaims(hub: Hub, goals: Goals): void {
  const { registry } = hub.sessions;
  const { checklists } = goals;
  const checks = new Map<string, { claim: string; controller: AbortController }>();
  let stopped = false;

  registry.on('goal', onChange);
  hub.onStop(() => {
    stopped = true;
    for (const { controller } of checks.values()) controller.abort();
  });
  for (const { token, focus } of registry.all()) if (focus) review(token);

  function onChange({ before, after }: SessionChange): void {
    const { token } = after;
    const goal = goals.active(token);
    const spent = goal && before && addSpending(goal.spent, before, after);
    if (goal && spent && JSON.stringify(spent) !== JSON.stringify(goal.spent))
      goals.put(token, { ...goal, spent });
    if (before?.focus?.unheard !== after.focus?.unheard) goals.announce(token);
    // Not at once: a wait that is in the middle of its own change would miss ours.
    queueMicrotask(() => review(token));
  }

  function review(token: string): void {
    const session = registry.get(token);
    if (stopped || !session) return;
    const goal = goals.active(token);
    const move = goal && followWorkspace(session, goal, isSamePath);
    if (goal && session.dialogueState === 'ENDED') goals.abandon(token, 'sessionEnded');
    else if (move) {
      goals.put(token, move.goal);
      // A change of the session leads to a review of its own.
      if (move.rule) registry.change(token, move.rule);
      else review(token);
      return;
    } else if (goal) followBlock(session, goal);
    noteRegression(session);

    const claim = claimToVerify(session);
    const running = checks.get(token);
    if (running?.claim === claim) return;
    running?.controller.abort();
    checks.delete(token);
    goals.announce(token);
    if (!claim) return;
    const controller = new AbortController();
    checks.set(token, { claim, controller });
    verify(token, claim, controller.signal).catch((error: unknown) =>
      giveUp(token, controller.signal, error),
    );
  }

  async function verify(token: string, claim: string, signal: AbortSignal): Promise<void> {
    const reread = async (): Promise<void> => {
      await hub.loopHooks.beforeRound(token);
      signal.throwIfAborted();
    };
    requireLocal(registry.require(token));
    await goals.counted(token);
    await reread();
    const goal = goals.active(token);
    if (settleByChecklist(token) || !goal) return;

    const verification = await goals.verification();
    const result = await verification.verify(goal, claim, checklists.get(token)?.path, signal);
    // So that the card, and the budget that a retry is checked against, count the last reply too.
    await reread();
    // The person may have added an item while the commands ran.
    if (settleByChecklist(token)) return;
    const after = registry.change(token, (tx) => judgeGoal(tx, goals.get(token) ?? goal, result));
    // A retry that went out at once has been counted in the meantime.
    goals.put(token, { ...after, spent: goals.get(token)?.spent ?? after.spent });
    const ticked = checklists.get(token);
    if (after.end && ticked) checklists.put(token, { ...ticked, finishedAt: after.end.at });
  }

  function settleByChecklist(token: string): boolean {
    const [list, goal] = [checklists.get(token), goals.active(token)];
    if (!list || list.finishedAt) return false;
    const judged = registry.change(token, (tx) => judgeChecklist(tx, list, goal));
    if (judged) checklists.put(token, judged);
    return judged !== undefined;
  }

  /** A claim must not hang because of a fault of ours, such as a full queue or disk. */
  function giveUp(token: string, signal: AbortSignal, error: unknown): void {
    if (signal.aborted) return;
    hub.log.error('verification failed', error);
    registry.change(token, (tx) => block(tx, 'setup', GOAL_NOTES[tx.language].setup(messageOf(error))));
  }

  /** Lists the changes for a block that a budget or the agent raised, and starts afresh once the person resumes. */
  function followBlock(session: Session, goal: Goal): void {
    const { token, attention } = session;
    if (attention?.kind === 'blocked') {
      if (goal.blockedAt === attention.since) return;
      goals.put(token, { ...goal, blockedAt: attention.since });
      summarizeBlocked(token, goal).catch((error: unknown) =>
        hub.log.error('blocked goal not summarized', error),
      );
    } else if (goal.blockedAt && !attention) {
      goals.put(token, { ...goal, blockedAt: undefined, failures: 0 });
      registry.change(token, resumeGoal);
    }
  }

  async function summarizeBlocked(token: string, blocked: Goal): Promise<void> {
    const verification = await goals.verification();
    const summary = await verification.summarize(blocked, checklists.get(token)?.path).catch(() => undefined);
    const goal = goals.active(token);
    if (stopped || goal?.id !== blocked.id || !goal.blockedAt) return;
    goals.put(token, { ...goal, survey: summary });
  }

  /** An automatic message asks for the regression once all is ticked, and then `done` need not ask again. */
  function noteRegression({ token, outgoing, focus }: Session): void {
    const list = checklists.get(token);
    if (!list || list.done < list.total || list.regressionAsked || !focus) return;
    if (outgoing?.message.text.includes(focus.reminder))
      checklists.put(token, { ...list, regressionAsked: true });
  }
}
