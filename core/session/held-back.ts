import type { Session } from './session.ts';

/** Nothing automatic may happen until the person resumes it. */
export function isHeldBack(session: Session | undefined): boolean {
  return !!session?.paused || session?.attention?.kind === 'blocked';
}

/** The session as it will stand once the person's queued message has gone out. */
export function onceResumed({
  paused,
  attention,
  resumedBy,
}: Session): Pick<Session, 'paused' | 'attention'> {
  if (!resumedBy?.length) return { paused, attention };
  return { paused: false, attention: attention?.kind === 'question' ? attention : null };
}
