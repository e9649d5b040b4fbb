// What setting, moving and giving up a goal do to its session. What a `done` does is in verdict.ts.

import { block, resetSpending } from '../session/breakers.ts';
import { isFromPerson, pendingMessages } from '../session/message.ts';
import { claimDone } from '../session/report.ts';
import type { Session } from '../session/session.ts';
import { addNote, type Transaction } from '../session/transaction.ts';
import type { IsSamePath } from '../workspace.ts';
import type { Checklist } from './checklist.ts';
import type { Goal } from './goal.ts';
import { GOAL_NOTES } from './notes.ts';
import { claimToVerify } from './state.ts';
import { wordFocus } from './to-agent.ts';
import { closeClaim, withdrawVerdicts } from './verdict.ts';

/** Words the goal and the checklist for the session's next automatic message. */
export function setFocus({ session, language }: Transaction, goal?: Goal, list?: Checklist): void {
  const focus = wordFocus(goal, list?.finishedAt ? undefined : list, language);
  session.focus = focus && { ...focus, unheard: goal && session.focus?.unheard };
}

/** Only `byPerson`, someone present, lifts a pause or a block. */
export function startGoal(
  tx: Transaction,
  goal: Goal,
  list: Checklist | undefined,
  { note, byPerson }: { note: string; byPerson: boolean },
): void {
  const { session } = tx;
  closeClaim(tx);
  setFocus(tx, goal, list);
  if (session.focus) session.focus.unheard = true;
  const kind = session.attention?.kind;
  if (kind === 'done' || (byPerson && kind === 'blocked')) session.attention = null;
  Object.assign(session, { proposal: undefined, step: 0, paused: session.paused && !byPerson });
  if (byPerson) resetSpending(tx);
  addNote(tx, 'goal', note);
}

/** Why a goal's verdict on a claim of done may block. */
const VERDICT_BLOCKS = ['tampered', 'floor', 'retries', 'setup'];

export function abandonGoal(
  tx: Transaction,
  list: Checklist | undefined,
  why: 'cancelled' | 'sessionEnded',
): void {
  const { session, now, language } = tx;
  const cause = session.attention?.kind === 'blocked' ? session.attention.cause : undefined;
  const wasRefused = VERDICT_BLOCKS.some((each) => each === cause);
  if (wasRefused || cause === 'moved') session.attention = null;
  // The agent had said done, and must not be sent back to work because nobody checks that any more.
  if (session.report && (wasRefused || (session.report.claim && session.report.fresh)))
    session.attention ??= { kind: 'done', cause: 'agent', reason: session.report.summary, since: now };
  closeClaim(tx);
  setFocus(tx, undefined, list);
  if (why === 'cancelled') addNote(tx, 'goal-cancelled', GOAL_NOTES[language].cancelled);
}

export function declineProposal({ session }: Transaction): void {
  session.proposal = undefined;
}

/**
 * The person is asked before the commands run in another checkout, and they go there with the first claim after
 * that. Gives the goal as it then is and what to do to the session, or undefined when nothing changes.
 */
export function followWorkspace(
  session: Session,
  goal: Goal,
  isSamePath: IsSamePath,
): { goal: Goal; rule?: (tx: Transaction) => void } | undefined {
  const { attention } = session;
  const here = session.workspace ?? goal.workspace;
  const isAsking = attention?.cause === 'moved';
  if (isSamePath(here, goal.workspace)) {
    const rule = (tx: Transaction) => Object.assign(tx.session, { attention: null });
    return isAsking ? { goal: { ...goal, movedTo: undefined, blockedAt: undefined }, rule } : undefined;
  }
  if (here === goal.movedTo)
    return claimToVerify(session) ? { goal: { ...goal, workspace: here, movedTo: undefined } } : undefined;
  if (attention && attention.kind !== 'done' && !isAsking) return undefined;
  const rule = (tx: Transaction) => block(tx, 'moved', GOAL_NOTES[tx.language].moved(goal.workspace, here));
  return { goal: { ...goal, movedTo: here }, rule };
}

/** If the person resumed with words of their own, those take the place of the last verdict. */
export function resumeGoal(tx: Transaction): void {
  if (!tx.session.report?.fresh || pendingMessages(tx.session).some(isFromPerson)) withdrawVerdicts(tx);
}

/** The `done` of that time was taken at its word, because the checklist, or its open items, were not yet known. */
export function reopenClaim(tx: Transaction, reportedAt: number): void {
  const { focus, attention } = tx.session;
  if (focus && attention?.kind === 'done' && attention.since === reportedAt) claimDone(tx);
}
