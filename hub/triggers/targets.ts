import { ApiError } from '../../core/errors.ts';
import { requireLive } from '../../core/session/person.ts';
import { queueEvent, titleOf } from '../../core/triggers/event.ts';
import { localDay } from '../lib/clock.ts';
import { checkRun } from '../runs/check.ts';
import type { Target, TriggerContext } from './context.ts';

const DEFAULT_RUNS_PER_DAY = 20;

export function sessionTarget({ hub }: TriggerContext): Target {
  return {
    check: async ({ target }) => requireLive(hub.sessions.registry.require(target.token ?? '')),
    session: ({ target }) => target.token,
    enqueue: (_trigger, _event, token, body) =>
      hub.sessions.registry.change(token, (tx) => queueEvent(tx, body)),
  };
}

export function runTarget({ hub, runs, triggers }: TriggerContext): Target {
  return {
    check: async ({ target }) => target.run && checkRun(target.run, hub.env),

    enqueue(trigger, event, token, body) {
      const { id, name, target, runsToday, maxRunsPerDay = DEFAULT_RUNS_PER_DAY } = trigger;
      const day = localDay(hub.clock.now());
      const count = runsToday?.day === day ? runsToday.count : 0;
      if (count >= maxRunsPerDay || !target.run) {
        throw new ApiError(429, 'too_many_runs', {
          en: `This trigger is at its limit of ${maxRunsPerDay} runs a day.`,
          zh: `这个触发器已达每天 ${maxRunsPerDay} 次运行的上限。`,
        });
      }
      const title = `${name}: ${titleOf(event, hub.settings.language)}`.replace(/\s+/g, ' ').slice(0, 120);
      runs.create({ token, title, spec: target.run, kind: 'task', triggerId: id });
      triggers.set(id, { ...trigger, runsToday: { day, count: count + 1 } });
      return hub.sessions.registry.change(token, (tx) => queueEvent(tx, body));
    },
  };
}
