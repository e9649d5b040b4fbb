import { Cron } from 'croner';
import { messageOf, Refusal } from '../../../core/errors.ts';
import type { SourceOf, Trigger } from '../../../core/triggers/trigger.ts';
import { rest } from '../../kit/rest.ts';
import type { SourceKind } from './source.ts';

type Timer = SourceOf<'timer'>;

/** Timers stand still while the machine sleeps, so the clock is read again this often. */
const LONGEST_REST_MS = 60_000;

/** The first time after the last firing. However many were missed since, that makes one. */
export function nextTime(
  { at, everyMs, cron, timeZone }: Timer,
  { since, firedAt }: Pick<Trigger, 'since' | 'firedAt'>,
): number | undefined {
  const after = Math.max(since, firedAt ?? 0);
  if (everyMs) return since + (Math.floor((after - since) / everyMs) + 1) * everyMs;
  if (cron) return new Cron(cron, { timezone: timeZone }).nextRun(new Date(after))?.getTime();
  return firedAt === undefined ? at : undefined;
}

export const timer: SourceKind<Timer> = {
  check(config) {
    try {
      new Intl.DateTimeFormat('en', { timeZone: config.timeZone }).format(config.at);
      if (nextTime(config, { since: Date.now() }) === undefined) throw new Error('that time never comes');
    } catch (error) {
      throw new Refusal(400, 'invalid_input', `source: ${messageOf(error)}`);
    }
  },

  async watch(context) {
    const { config, trigger, hub, signal } = context;
    let nextAt = nextTime(config, trigger);
    while (!signal.aborted) {
      context.setStatus({ nextAt });
      if (nextAt === undefined) return;
      const now = hub.clock.now();
      if (nextAt > now) {
        await rest(context, Math.min(nextAt - now, LONGEST_REST_MS));
        continue;
      }
      const summary = new Date(nextAt).toISOString();
      // A tick that is still queued gives way to this one, so that they never pile up.
      const about = { subject: 'timer', version: summary };
      const { refusal } = await context.emit(
        { kind: 'timer', summary, text: '', about, isUnique: true },
        { change: { firedAt: now } },
      );
      // An ended session stays so, and each further tick would only lengthen the history.
      const isInVain = refusal?.code === 'session_ended' || refusal?.status === 404;
      nextAt = isInVain ? undefined : nextTime(config, { ...trigger, firedAt: now });
    }
  },
};
