// A turn that failed: whether and when it is tried again.
import type { TurnFailure } from '../api/hooks.ts';
import type { Settings } from '../settings.ts';
import { wordFailure } from '../wording/failures.ts';
import { block } from './breakers.ts';
import type { Failure } from './session.ts';
import { openQuestion } from './state.ts';
import { addNote, enterState, type Transaction } from './transaction.ts';

export const MAX_TRIES = 5;
const LONGEST_DELAY_MS = 30 * 60_000;
/** The provider's clock is not ours. */
const AFTER_RESET_MS = 2000;
/** How long a client that retries by itself gets to do so. */
const OWN_RETRY_MS = 3 * 60_000;

export function retryDelayMs({ retryDelayMs }: Settings, tries: number): number {
  return Math.min(retryDelayMs * 3 ** (tries - 1), Math.max(retryDelayMs, LONGEST_DELAY_MS));
}

export function failTurn(tx: Transaction, kind: Failure['kind'], told: TurnFailure = {}): void {
  const { session, now, language } = tx;
  const { text, retriesItself, isFinal } = told;
  const isRepeat = retriesItself && session.offReason === 'failed';
  const before = session.failure?.kind === kind ? session.failure.count : 0;
  const count = retriesItself ? before : before + 1;
  const givesUp = isFinal || (kind === 'error' && count >= MAX_TRIES);
  const delayMs = retriesItself ? OWN_RETRY_MS : retryDelayMs(tx.settings, count);
  const retryAt = givesUp ? undefined : now + delayMs;
  session.failure = { kind, text, count, retryAt, retriesItself };
  Object.assign(session, { wakes: undefined, roundPaid: undefined, idleSince: undefined });
  enterState(tx, 'OFF', 'failed');
  noteResetTime(tx, told.resetsAt);

  const words = wordFailure(session.failure)[language];
  const isStuck = givesUp || (kind === 'limit' && !session.wakeable && !retriesItself);
  if (isStuck) callPerson(tx, kind === 'limit' ? 'rate-limit' : 'failed-turns', words);
  else if (!isRepeat) addNote(tx, 'off', words);
}

/** A time that has passed is an earlier limit's. */
export function noteResetTime({ session, now }: Transaction, resetsAt: number | undefined): void {
  const { failure } = session;
  if (failure?.retryAt === undefined || resetsAt === undefined || resetsAt <= now) return;
  failure.resetsAt = resetsAt;
  failure.retryAt = resetsAt + (failure.retriesItself ? OWN_RETRY_MS : AFTER_RESET_MS);
}

export function callPerson(tx: Transaction, cause: string, reason: string): void {
  // An open question holds the session already, and a block in its place would lose it.
  if (openQuestion(tx.session)) addNote(tx, 'blocked', reason);
  else if (tx.session.attention?.cause !== cause) block(tx, cause, reason);
}
