// What a headless run does to its session.
import { configure, endSession, repair, setBudget } from '../session/person.ts';
import { applyReceipt, confirmDelivered } from '../session/receipts.ts';
import { type Report, recordReport } from '../session/report.ts';
import type { Session } from '../session/session.ts';
import { enterState, type Transaction } from '../session/transaction.ts';
import type { Run, RunSpec } from './run.ts';
import type { TurnResult } from './turn.ts';

const BUDGETS = ['maxRounds', 'maxMinutes', 'maxTokens'] as const;

export function startRun(tx: Transaction, { kind, spec }: Pick<Run, 'kind' | 'spec'>): void {
  enterState(tx, 'WORKING');
  configure(tx, { continueMode: 'turbo', sessionAutoContinue: kind !== 'shepherd', timedReplyIntervalMs: 0 });
  applyBudget(tx, spec);
}

/** Sets the limits that `spec` gives and `before` did not. Any other keeps what the person has made of it. */
export function applyBudget(tx: Transaction, spec: RunSpec, before?: RunSpec): void {
  const given = BUDGETS.filter((name) => spec[name] !== undefined && spec[name] !== before?.[name]);
  if (given.length > 0) setBudget(tx, Object.fromEntries(given.map((name) => [name, spec[name]])));
}

/** Takes over a conversation from its client. */
export function resumeAsRun(tx: Transaction): void {
  repair(tx);
  tx.session.serverId = undefined;
  // What is queued gets it going, and a continue behind that would be a turn for nothing.
  if (Object.keys(tx.session.queue).length > 0) tx.session.continueAsked = false;
}

export function cancelRun(tx: Transaction): void {
  endSession(tx);
  tx.session.archived = true;
}

export function moveWorkspace({ session }: Transaction, workspace: string): void {
  session.workspace = workspace;
}

/** With no result, the message goes back into the queue. */
export function finishTurn(tx: Transaction, callId: string, result?: TurnResult, report?: Report): void {
  const isEnded = tx.session.dialogueState === 'ENDED';
  if (!result && !isEnded) {
    applyReceipt(tx, { callId, outcome: 'unwritten' });
    return;
  }
  confirmDelivered(tx);
  if (isEnded) return;
  if (report) recordReport(tx, report);
  result?.after?.(tx);
}

/** Its agent has nothing more to do. */
export function isFinished(session: Session): boolean {
  return (
    session.dialogueState === 'ENDED' ||
    (session.attention?.kind === 'done' && !session.outgoing && !hasWork(session))
  );
}

/** What a session keeps of its run, so that every list can show its true state. */
export function markOf({ state, outcome }: Run): Session['run'] {
  return state === 'queued' || state === 'merging' ? state : (outcome ?? 'begun');
}

export function hasWork({ dialogueState, continueAsked, roundAsked, queue }: Session): boolean {
  return dialogueState !== 'ENDED' && (continueAsked || !!roundAsked || Object.keys(queue).length > 0);
}
