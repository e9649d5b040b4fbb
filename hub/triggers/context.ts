import type { EventBody, EventRecord, TriggerEvent } from '../../core/triggers/event.ts';
import type { Trigger } from '../../core/triggers/trigger.ts';
import type { Hub } from '../hub.ts';
import type { Runs } from '../runs/runs.ts';
import type { SecretFiles } from '../secrets.ts';
import type { Table } from '../store/table.ts';
import type { History } from './history.ts';
import type { SeenEvents } from './seen-events.ts';
import type { Secrets } from './sources/source.ts';

/** What all the parts of triggers share. */
export interface TriggerContext {
  hub: Hub;
  runs: Runs;
  triggers: Table<Trigger>;
  secrets: SecretFiles<Secrets>;
  seen: SeenEvents;
  history: History;
  targetOf(trigger: Trigger): Target;
  /** Tells the panel of a change. */
  announce(): void;
}

export type EventResult = Pick<EventRecord, 'outcome' | 'detail' | 'token'>;

/** Where a trigger's work goes. */
export interface Target {
  /** Refuses a trigger that could not work. */
  check(trigger: Trigger, secrets: Secrets): Promise<void>;
  /** Follows the trigger's being stored, in the same write. */
  attach?(trigger: Trigger): void;
  detach?(trigger: Trigger): void;
  /** Settles an event that is not to become work, ahead of the filters. */
  screen?(trigger: Trigger, event: TriggerEvent): EventResult | undefined;
  instruction?(trigger: Trigger): string;
  /** The session that gets every event. Without one, each event gets a new one. */
  session?(trigger: Trigger): string | undefined;
  /** Gives the id of the queued message. If it throws, it has changed nothing. */
  enqueue(trigger: Trigger, event: TriggerEvent, token: string, body: EventBody): string;
}
