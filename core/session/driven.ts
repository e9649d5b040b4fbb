import type { SessionView } from '../api/views.ts';

/** Its agent or its verifier is at work, or will be given more with nobody there. Keep-alives are not work. */
export function isDriven(session: SessionView): boolean {
  const { dialogueState, sessionAutoContinue, timedReplyIntervalMs } = session;
  // A request holds up a turn, and a machine that slept could not take the answer from a phone.
  if (session.attention?.kind === 'request') return dialogueState === 'WORKING';
  if (session.paused || session.archived || session.attention) return false;
  if (session.verifying || session.resumesAt !== undefined) return true;
  if (dialogueState === 'WAITING') return sessionAutoContinue && timedReplyIntervalMs === 0;
  return dialogueState === 'WORKING';
}

/** Its agent has asked a question, and would go on with the answer. */
export function awaitsAnswer({ attention, paused, archived, cursorOccupied, waking }: SessionView): boolean {
  return attention?.kind === 'question' && !paused && !archived && (cursorOccupied || waking === 'wakes');
}
