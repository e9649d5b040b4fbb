import type { Session } from './session.ts';
import type { Transaction } from './transaction.ts';

export function isAheadOf(now: number, session: Session): boolean {
  const { lastContactAt, stateSince, stretch, idleSince = 0, revivedAt = 0 } = session;
  return Math.max(lastContactAt, stateSince, stretch.startedAt, idleSince, revivedAt) > now;
}

/** After the clock is set back, what has happened seems still to come, and whatever counts from it would wait. */
export function followClockBack({ session, now }: Transaction): void {
  if (!isAheadOf(now, session)) return;
  if (session.wakeAt !== undefined) session.wakeAt -= Math.max(0, session.lastContactAt - now);
  session.stretch.startedAt = Math.min(session.stretch.startedAt, now);
  for (const name of ['lastContactAt', 'stateSince', 'idleSince', 'revivedAt'] as const) {
    if ((session[name] ?? 0) > now) session[name] = now;
  }
}
