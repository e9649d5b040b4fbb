import type { Session } from './session.ts';

/** Nothing automatic may happen until the person resumes it. */
export function isHeldBack(session: Session | undefined): boolean {
  return !!session?.paused || session?.attention?.kind === 'blocked';
}
