// How the panel and the tray both read a session.
import type { SessionView } from '../api/views.ts';

/** The cause of the block on a session that may be an earlier one's agent. */
export const LOOKALIKE = 'lookalike';

export function needsPerson({ status, attention, conflict }: SessionView): boolean {
  return status !== 'ended' && !!(attention || conflict);
}

/** Those that repairing all would take. */
export function isRepairable({ dialogueState, offReason, paused, attention }: SessionView): boolean {
  return dialogueState === 'OFF' && offReason !== 'not-started' && !paused && attention?.kind !== 'blocked';
}
