import type { SessionView } from '../api/views.ts';
import { needsPerson } from '../session/needs.ts';
import type { RequestView } from './request.ts';

/** The sessions that need the person, and the requests of chats that have no session. */
export function countWaiting(sessions: SessionView[], requests: RequestView[], seenAt: number): number {
  const inNeed = sessions.filter((session) => needsPerson(session, seenAt));
  return inNeed.length + requests.filter(({ token }) => !token).length;
}
