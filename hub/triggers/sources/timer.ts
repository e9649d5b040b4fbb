import { randomUUID } from 'node:crypto';
import { Cron } from 'croner';
import { fieldError } from '../../../core/errors.ts';
import type { SourceOf, Trigger } from '../../../core/triggers/trigger.ts';
import { sleep } from '../../lib/clock.ts';
import type { SourceKind } from './source.ts';

type Timer = SourceOf<'timer'>;
type Times = Pick<Trigger, 'since' | 'firedAt'>;

/** Timers stand still while the machine sleeps, so the clock is read again this often. */
const LONGEST_SLEEP_MS = 60_000;
/** A time that was given as "in a second" may have passed on its way to the hub. */
const JUST_PAST_MS = 5000;
/** A clock set back by less than this was being corrected, and the time that it shows again has had its firing. */
const CORRECTION_MS = 3 * 60 * 60_000;

/** The first time after the last firing. However many were missed since, that makes one. */
export function nextTime(
  { at, everyMs, cron, timeZone }: Timer,
  { since, firedAt }: Times,
): number | undefined {
  const after = Math.max(since, firedAt ?? 0);
  if (everyMs) return since + (Math.floor((after - since) / everyMs) + 1) * everyMs;
  if (cron) return new Cron(cron, { timezone: timeZone }).nextRun(new Date(after))?.getTime();
  return firedAt === undefined ? at : undefined;
}

/** Times from before the clock was set back lie ahead, and would silence the timer until then. */
export function timesAsOf(now: number, config: Timer, times: Times): Times {
  const { since, firedAt = since } = times;
  const aheadMs = Math.max(since, firedAt) - now;
  if (aheadMs <= 0) return times;
  const afresh = { since: now, firedAt: undefined };
  if (times.firedAt === undefined || config.everyMs) return afresh;
  const again = nextTime(config, afresh) ?? now;
  const isOnlyTheLast = (nextTime(config, { since: now, firedAt: again }) ?? Infinity) > firedAt;
  return again <= now || (isOnlyTheLast && aheadMs < CORRECTION_MS) ? times : afresh;
}

export const timer: SourceKind<Timer> = {
  check(config) {
    const { at, cron, timeZone } = config;
    const now = Date.now();
    const read = <T>(field: keyof Timer, example: string, attempt: () => T): T => {
      try {
        return attempt();
      } catch {
        throw fieldError(`source.${field}`, {
          en: `must be like ${example}, not "${config[field]}"`,
          zh: `必须形如 ${example}，而不是“${config[field]}”`,
        });
      }
    };
    read('timeZone', 'Asia/Shanghai', () => new Intl.DateTimeFormat('en', { timeZone }));
    const time = read('at', `${now}`, () => new Date(at ?? now).toISOString());
    if (cron && read('cron', '"0 9 * * 1-5"', () => nextTime(config, { since: now })) === undefined)
      throw fieldError('source.cron', { en: 'names a time that never comes', zh: '指定的时间永远不会到来' });
    if ((at ?? now) < now - JUST_PAST_MS)
      throw fieldError('source.at', {
        en: `is in the past: ${at} milliseconds since 1970 is ${time}`,
        zh: `必须是将来的时间，而 ${time} 已经过去`,
      });
  },

  async watch(context) {
    const { config, trigger, hub, signal } = context;
    let times: Times = trigger;
    while (!signal.aborted) {
      const now = hub.clock.now();
      const corrected = timesAsOf(now, config, times);
      if (corrected !== times) context.change(corrected);
      times = corrected;
      const nextAt = nextTime(config, times);
      context.setStatus({ nextAt });
      if (nextAt === undefined) return;
      if (nextAt > now) {
        await sleep(context, Math.min(nextAt - now, LONGEST_SLEEP_MS));
        continue;
      }
      const summary = new Date(nextAt).toISOString();
      // A tick that is still queued gives way to this one, so that they never pile up.
      const about = { subject: 'timer', version: randomUUID() };
      const { rejection } = await context.emit(
        { kind: 'timer', summary, text: '', about, isUnique: true },
        { change: { firedAt: now } },
      );
      // An ended session stays so, and each further tick would only lengthen the history.
      if (rejection?.code === 'session_ended' || rejection?.status === 404) return context.setStatus({});
      times = { since: times.since, firedAt: now };
    }
  },
};
