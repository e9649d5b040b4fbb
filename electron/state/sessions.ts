// How the app reads a session that has not ended.
import type { SessionView } from '../../core/api/views.ts';

/** Its agent or its verifier is at work, or will be given more with nobody there. Keep-alives are not work. */
export function isDriven(session: SessionView): boolean {
  const { dialogueState, sessionAutoContinue, timedReplyIntervalMs } = session;
  if (session.paused || session.attention) return false;
  if (session.verifying) return true;
  if (dialogueState === 'WAITING') return sessionAutoContinue && timedReplyIntervalMs === 0;
  return dialogueState === 'WORKING';
}

/** An agent's text as one line of at most `length` characters. */
export function clip(text: string, length: number): string {
  const line = text.slice(0, length * 20).replace(/[\s\p{Cc}]+/gu, ' ');
  const characters = [...line.trim()];
  return characters.length > length ? `${characters.slice(0, length - 1).join('')}…` : characters.join('');
}
