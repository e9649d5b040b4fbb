// What the panel and the tray both offer for a session.
import type { SessionView } from '../api/views.ts';

const INTERVALS_MS = [0, 30_000, 240_000, 540_000];

/** The usual ones, and the current one where a script has set another. 0 is automatic. */
export function offeredIntervalsMs(currentMs: number): number[] {
  return [...new Set([...INTERVALS_MS, currentMs])];
}

/** Those that resuming all would take. Resuming a blocked one restarts its budget, so that is done singly. */
export function isResumable({ paused, attention }: SessionView): boolean {
  return paused && attention?.kind !== 'blocked';
}
