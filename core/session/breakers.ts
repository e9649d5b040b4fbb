// What stops the spending: budgets, and rounds that get nowhere.
import { type Breaker, NOTES } from '../wording/notes.ts';
import type { Session } from './session.ts';
import { openClaim } from './state.ts';
import { addNote, type RuleContext, spentOf, type Transaction } from './transaction.ts';

const BUDGETS: Breaker[] = ['rounds', 'minutes', 'tokens', 'daily'];
const STALL_ROUNDS = 3;
const BACK_OFF_AFTER_ROUNDS = 5;
const MAX_BACK_OFF_MS = 10 * 60_000;

/** The breaker that forbids another automatic message. A keep-alive is no round, but costs time and tokens. */
export function trippedBreaker(
  session: Session,
  context: RuleContext,
  message: 'round' | 'keepalive' = 'round',
): Breaker | undefined {
  const { budget, progress } = session;
  const spent = spentOf(session);
  const isRound = message === 'round';
  const isCharged = isRound && !session.roundPaid;
  if (isCharged && spent.rounds >= budget.maxRounds) return 'rounds';
  if ((spent.spentMs ?? 0) >= budget.maxMinutes * 60_000) return 'minutes';
  if ((spent.tokens ?? 0) >= budget.maxTokens) return 'tokens';
  if (isCharged && context.roundsToday >= context.settings.maxDailyRounds) return 'daily';
  return isRound && progress.sameRounds >= STALL_ROUNDS ? 'stall' : undefined;
}

/** Time is spent while the agent or its verifier works, and on the countdown to an automatic message. */
export function isSpendingTime(session: Session): boolean {
  const { dialogueState, paused, attention, config, report } = session;
  if (paused || attention || session.request) return false;
  if (dialogueState !== 'WAITING') return dialogueState === 'WORKING';
  const isAsleep = report?.sleeps && session.wakeAt !== undefined;
  return (config.sessionAutoContinue && !isAsleep) || openClaim(session) !== undefined;
}

export function addTime(session: Session, spentMs: number): void {
  const spent = spentOf(session);
  if (spentMs > 0) spent.spentMs = (spent.spentMs ?? 0) + spentMs;
}

export function addUsage({ session }: Transaction, tokens: number, costUsd?: number): void {
  const spent = spentOf(session);
  spent.tokens = (spent.tokens ?? 0) + tokens;
  session.totalTokens = (session.totalTokens ?? 0) + tokens;
  if (costUsd !== undefined) spent.costUsd = (spent.costUsd ?? 0) + costUsd;
}

export function block(tx: Transaction, cause: string, reason: string): void {
  tx.session.attention = { kind: 'blocked', cause, reason, since: tx.now };
  // A message from before the block must not lift it.
  if (!tx.session.paused) tx.session.resumedBy = undefined;
  addNote(tx, 'blocked', reason);
}

function wordBreaker({ session, settings, language }: Transaction, breaker: Breaker): string {
  return NOTES[language].breakers[breaker]({ ...session.budget, maxDailyRounds: settings.maxDailyRounds });
}

export function trip(tx: Transaction, breaker: Breaker): void {
  block(tx, breaker, wordBreaker(tx, breaker));
}

/** After a limit has changed, a session that a budget stopped goes on with what is left, or says what stops it still. */
export function reviewBudgets(tx: Transaction): void {
  const { attention } = tx.session;
  if (attention?.kind !== 'blocked' || !BUDGETS.some((budget) => budget === attention.cause)) return;
  const cause = trippedBreaker(tx.session, tx);
  tx.session.attention = cause ? { ...attention, cause, reason: wordBreaker(tx, cause) } : null;
}

/** The person is back, so the budgets start afresh. */
export function resetSpending({ session, now }: Transaction): void {
  const tokens = spentOf(session).tokens === undefined ? undefined : 0;
  session.stretch = { startedAt: now, rounds: 0, tokens };
  session.progress = freshProgress();
  session.idleCalls = 0;
  session.roundPaid = undefined;
}

/** Counts a round against every budget, and gives its number. */
export function chargeRound(tx: Transaction): number {
  const { session } = tx;
  if (!session.roundPaid) {
    tx.roundsToday += 1;
    spentOf(session).rounds += 1;
    session.totalRounds += 1;
  }
  session.roundPaid = undefined;
  session.progress.roundOpen = true;
  return session.totalRounds;
}

/** Judges the last round by the workspace's `fingerprint`, which is null when there is none to look at. */
export function judgeProgress({ session }: Transaction, fingerprint: string | null): void {
  const { progress, report } = session;
  if (progress.roundOpen) {
    const unchanged = fingerprint === progress.fingerprint;
    const sameReport = report?.digest === progress.digest;
    progress.sameRounds = unchanged ? (sameReport ? progress.sameRounds : 0) + 1 : 0;
    progress.unchangedRounds = unchanged && fingerprint !== null ? progress.unchangedRounds + 1 : 0;
  }
  Object.assign(progress, { roundOpen: false, inspected: true, fingerprint, digest: report?.digest });
}

/** An agent that changes nothing is probably waiting for something, such as CI, so it is asked less often. */
export function roundDelayMs({ config, progress }: Session): number {
  const doublings = Math.min(30, Math.max(0, progress.unchangedRounds - BACK_OFF_AFTER_ROUNDS + 1));
  const delayMs = config.autoContinueDelayMs;
  return Math.max(delayMs, Math.min(delayMs * 2 ** doublings, MAX_BACK_OFF_MS));
}

export function freshProgress(): Session['progress'] {
  return { roundOpen: false, inspected: false, fingerprint: null, sameRounds: 0, unchangedRounds: 0 };
}
