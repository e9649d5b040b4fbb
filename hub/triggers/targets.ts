import { ApiError } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import type { Message } from '../../core/session/message.ts';
import { requireLive } from '../../core/session/person.ts';
import { enqueue, placesTaken } from '../../core/session/queue.ts';
import { newMessage } from '../../core/session/transaction.ts';
import type { EventRecord, TriggerEvent } from '../../core/triggers/event.ts';
import type { Trigger } from '../../core/triggers/trigger.ts';
import type { Hub } from '../hub.ts';
import { localDay } from '../lib/clock.ts';
import { checkRun } from '../runs/check.ts';
import type { Runs } from '../runs/runs.ts';
import type { Table } from '../store/table.ts';
import type { Secrets } from './sources/source.ts';

/** The rest of a session's queue is kept for the person. */
const MAX_QUEUED_EVENTS = LIMITS.queuedMessages - 100;
const DEFAULT_RUNS_PER_DAY = 20;

export type Verdict = Pick<EventRecord, 'outcome' | 'detail' | 'token'>;
export type EventBody = Pick<Message, 'text' | 'overflow'>;

/** Where a trigger's work goes. */
export interface Target {
  /** Refuses a trigger that could not work. */
  check(trigger: Trigger, secrets: Secrets): Promise<void>;
  /** Follows the trigger's being stored, in the same write. */
  attach?(trigger: Trigger): void;
  detach?(trigger: Trigger): void;
  /** Settles an event that is not to become work, ahead of the filters. */
  screen?(trigger: Trigger, event: TriggerEvent): Verdict | undefined;
  instruction?(trigger: Trigger): string;
  /** The session that gets every event. Without one, each event gets a new one. */
  session?(trigger: Trigger): string | undefined;
  /** Gives the id of the queued message. If it throws, it has changed nothing. */
  place(trigger: Trigger, event: TriggerEvent, token: string, body: EventBody): string;
}

export function queueEvent({ sessions }: Hub, token: string, body: EventBody, idSuffix = ''): string {
  return sessions.registry.change(token, (tx) => {
    requireLive(tx.session);
    if (placesTaken(tx.session, 'event') >= MAX_QUEUED_EVENTS) {
      throw new ApiError(429, 'queue_full', `The queue is at its limit of ${MAX_QUEUED_EVENTS} events.`);
    }
    const id = tx.newId() + idSuffix;
    enqueue(tx, newMessage(tx, { id, source: 'event', ...body }));
    return id;
  });
}

export function sessionTarget(hub: Hub): Target {
  return {
    check: async ({ target }) => requireLive(hub.sessions.registry.require(target.token ?? '')),
    session: ({ target }) => target.token,
    place: (_trigger, _event, token, body) => queueEvent(hub, token, body),
  };
}

export function runTarget(hub: Hub, runs: Runs, triggers: Table<Trigger>): Target {
  return {
    check: async ({ target }) => target.run && checkRun(target.run, hub.env),

    place(trigger, { summary }, token, body) {
      const { id, name, target, runsToday, maxRunsPerDay = DEFAULT_RUNS_PER_DAY } = trigger;
      const day = localDay(hub.clock.now());
      const count = runsToday?.day === day ? runsToday.count : 0;
      if (count >= maxRunsPerDay || !target.run) {
        throw new ApiError(
          429,
          'too_many_runs',
          `This trigger is at its limit of ${maxRunsPerDay} runs a day.`,
        );
      }
      const title = `${name}: ${summary}`.replace(/\s+/g, ' ').slice(0, 120);
      runs.create({ token, title, spec: target.run, kind: 'task', triggerId: id });
      triggers.set(id, { ...trigger, runsToday: { day, count: count + 1 } });
      return queueEvent(hub, token, body);
    },
  };
}
