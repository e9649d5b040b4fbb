import * as z from 'zod';
import { textLike } from '../api/parse.ts';
import { NEED_KINDS, type Need } from '../session/needs.ts';

const timeOfDay = textLike(
  /^([01]?\d|2[0-3]):[0-5]\d$/,
  'must be a time such as 22:30',
  '必须是 22:30 这样的时间',
);

/** By the hub's own clock and time zone. They may run past midnight. */
export const quietHours = z.object({
  from: timeOfDay,
  to: timeOfDay,
  /** What is sent all the same. */
  except: z.array(z.enum(NEED_KINDS)).default([]),
});
export type QuietHours = z.infer<typeof quietHours>;

const DAY_MINUTES = 24 * 60;

function minutesOf(time: string): number {
  const [hours = 0, minutes = 0] = time.split(':').map(Number);
  return hours * 60 + minutes;
}

export function isQuiet({ from, to }: QuietHours, now: Date): boolean {
  const sinceStart = (minutes: number): number => (minutes - minutesOf(from) + DAY_MINUTES) % DAY_MINUTES;
  return sinceStart(now.getHours() * 60 + now.getMinutes()) < sinceStart(minutesOf(to));
}

/** A request is a client's question, so whoever wants questions wants those too. */
export function includesKind(kinds: Need['kind'][], kind: Need['kind']): boolean {
  return kinds.includes(kind) || (kind === 'request' && kinds.includes('question'));
}
