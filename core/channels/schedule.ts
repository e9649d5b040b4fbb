// When a channel gets what it has not been told yet.
import type { Channel } from '../api/channels.ts';
import type { Need } from '../session/needs.ts';
import { includesKind, isQuiet } from './quiet-hours.ts';

/** Nothing is sent for this long after the panel's last input. */
const PRESENT_MS = 60_000;
/** What begins within this time of the first counts as together with it. */
const TOGETHER_MS = 10_000;
/** How long the latest of those waits for another, even where `afterMs` is less. */
const GATHER_MS = 1000;
/** Two make a message each. */
const FEWEST_TOGETHER = 3;
const QUIET_CHECK_MS = 60_000;

interface Moment {
  now: number;
  /** The panel's last input. */
  presentAt: number;
}

/** `messages` are to go out now, each with one need or several. The rest is to be looked at again at `nextAt`. */
export function schedule<Untold extends Need>(
  needs: Untold[],
  { afterMs, quiet, twoWay }: Channel,
  { now, presentAt }: Moment,
): { messages: Untold[][]; nextAt: number } {
  const isHeld = ({ kind }: Need): boolean =>
    !!quiet && isQuiet(quiet, new Date(now)) && !includesKind(quiet.except, kind);
  // A time that lies ahead is from before the clock was set back, and delays nothing.
  const after = (since: number, delayMs: number): number => (since > now ? now : since + delayMs);
  const free = needs.filter((need) => !isHeld(need)).sort((a, b) => a.since - b.since);
  const times = free.length < needs.length ? [now + QUIET_CHECK_MS - (now % QUIET_CHECK_MS)] : [];
  const isDue = (at: number): boolean => {
    const dueAt = Math.max(at, after(presentAt, PRESENT_MS));
    if (dueAt > now) times.push(dueAt);
    return dueAt <= now;
  };

  // A program at the other end of an alert expects one for each.
  const news = twoWay ? free.filter(({ kind }) => kind !== 'question' && kind !== 'request') : [];
  const messages = free
    .filter((need) => !news.includes(need) && isDue(after(need.since, afterMs)))
    .map((need) => [need]);

  const waitMs = Math.max(afterMs, GATHER_MS);
  const together = news.filter(
    ({ since }) => since <= Math.max((news[0]?.since ?? 0) + TOGETHER_MS, now - waitMs),
  );
  const latest = together.at(-1);
  if (latest && isDue(after(latest.since, waitMs))) {
    messages.push(...(together.length < FEWEST_TOGETHER ? together.map((need) => [need]) : [together]));
    if (together.length < news.length) times.push(now);
  }
  return { messages, nextAt: Math.min(...times) };
}
