// What the panel and the tray both offer for a session.
import type { SessionView } from '../api/views.ts';
import type { Settings } from '../settings.ts';

const INTERVALS_MS = [0, 30_000, 240_000, 540_000];

/** The usual ones, and the current one where a script has set another. 0 is automatic. */
export function offeredIntervalsMs(currentMs: number): number[] {
  return [...new Set([...INTERVALS_MS, currentMs])];
}

/** Both may be on offer: one session can be resumed under Pause all, and a restore pauses all without it. */
export function offersForAll(
  sessions: SessionView[],
  { allPaused }: Settings,
): { pause: boolean; resume: boolean } {
  return {
    pause: !allPaused || sessions.some(({ status, paused }) => status !== 'ended' && !paused),
    resume: allPaused || sessions.some(({ pausedWithAll }) => pausedWithAll),
  };
}

/** Lifting a block starts its budgets afresh, so that is done singly. */
export const RESUME_ALL = { paused: false, keepBlocked: true };
