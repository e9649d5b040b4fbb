// Pause all marks what it pauses, so that Resume all undoes that and nothing else.
import { setPaused } from './person.ts';
import type { Transaction } from './transaction.ts';

export function pauseWithAll(tx: Transaction): void {
  const { session } = tx;
  const wasPausedSingly = session.paused && !session.pausedWithAll;
  setPaused(tx, true);
  if (session.paused && !wasPausedSingly) session.pausedWithAll = true;
}

/** A block stays, since lifting it starts the budgets afresh. */
export function resumeWithAll(tx: Transaction): void {
  const { session } = tx;
  if (!session.pausedWithAll) return;
  if (session.attention?.kind === 'blocked') session.paused = false;
  else setPaused(tx, false);
}
