// Pause all marks what it pauses, so that Resume all undoes that and nothing else.
import { setPaused } from './person.ts';
import type { Turn } from './turn.ts';

export function pauseWithAll(turn: Turn): void {
  const { session } = turn;
  const wasPausedSingly = session.paused && !session.pausedWithAll;
  setPaused(turn, true);
  if (session.paused && !wasPausedSingly) session.pausedWithAll = true;
}

/** A block stays, since lifting it starts the budgets afresh. */
export function resumeWithAll(turn: Turn): void {
  const { session } = turn;
  if (!session.pausedWithAll) return;
  if (session.attention?.kind === 'blocked') session.paused = false;
  else setPaused(turn, false);
}
