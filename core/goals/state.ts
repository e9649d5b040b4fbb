import { onceResumed } from '../session/held-back.ts';
import { openClaim } from '../session/report.ts';
import type { Session } from '../session/session.ts';
import type { Goal } from './goal.ts';

export type GoalState =
  'idle' | 'triggered' | 'running' | 'verifying' | 'retrying' | 'completed' | 'blocked' | 'failed';

/** Derived, so that a goal can never disagree with its session about being blocked. */
export function stateOf(
  goal: Goal | undefined,
  session: Session,
): { state: GoalState; reason: string | null } {
  if (!goal) return { state: 'idle', reason: null };
  if (goal.end) return { state: goal.end.state, reason: goal.end.reason };
  const { attention } = onceResumed(session);
  if (attention?.kind === 'blocked') return { state: 'blocked', reason: attention.reason };
  if (claimToVerify(session)) return { state: 'verifying', reason: null };
  if (goal.failures > 0) return { state: 'retrying', reason: null };
  return { state: session.focus?.unheard ? 'triggered' : 'running', reason: null };
}

/** The claim that should be under verification now. After Stop, none is. */
export function claimToVerify(session: Session): string | undefined {
  const isHeld = session.paused || session.attention !== null || session.dialogueState === 'ENDED';
  return isHeld ? undefined : openClaim(session);
}

/** Adds what a change of the session has spent. Its own counters start afresh whenever the person speaks. */
export function addSpending(spent: Goal['spent'], before: Session, after: Session): Goal['spent'] {
  const grown = (name: 'tokens' | 'costUsd'): number | undefined => {
    const now = after.stretch[name];
    return now === undefined
      ? spent[name]
      : (spent[name] ?? 0) + Math.max(0, now - (before.stretch[name] ?? 0));
  };
  const rounds = spent.rounds + after.totalRounds - before.totalRounds;
  return { rounds, tokens: grown('tokens'), costUsd: grown('costUsd') };
}
