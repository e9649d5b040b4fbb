import type { EventRecord } from '../../core/triggers/event.ts';
import type { SessionChange } from '../sessions/registry.ts';
import type { TriggerContext } from './context.ts';

/** The log only grows, so what becomes of an event later is a line that amends the event's own. */
type Line = (EventRecord & { id?: string }) | { at: number; amends: string; change: Partial<EventRecord> };

export type History = ReturnType<typeof openHistory>;

/** One entry for each event, which follows its message to the agent. */
export function openHistory({
  hub,
  triggers,
  announce,
}: Pick<TriggerContext, 'hub' | 'triggers' | 'announce'>) {
  function append(triggerId: string, line: Line): void {
    if (!triggers.has(triggerId)) return;
    hub.store.append(`trigger-${triggerId}`, line);
    announce();
  }

  /** With an `id`, it can be amended. */
  function record(triggerId: string, entry: Omit<EventRecord, 'at'>, id?: string): void {
    append(triggerId, { ...entry, at: hub.clock.now(), id });
  }

  function amend(triggerId: string, id: string, change: Partial<EventRecord>): void {
    append(triggerId, { at: hub.clock.now(), amends: id, change });
  }

  /** Newest first. */
  async function list(triggerId: string, limit: number, before = Infinity) {
    const changes = new Map<string | undefined, Partial<EventRecord>>();
    const events: (EventRecord & { seq: number })[] = [];
    for await (const line of hub.store.history<Line>(`trigger-${triggerId}`)) {
      if ('amends' in line) changes.set(line.amends, { ...line.change, ...changes.get(line.amends) });
      else if (line.seq < before) {
        const { id, ...event } = line;
        if (events.push({ ...event, ...changes.get(id) }) >= limit) break;
      }
    }
    return events;
  }

  function followMessages({ before, after, added }: SessionChange): void {
    for (const { message } of Object.values(before?.queue ?? {})) {
      const { event, id } = message;
      const left = event && [...added, after.outgoing?.message].find((each) => each?.id === id);
      const isStranded = after.dialogueState === 'ENDED' && before?.dialogueState !== 'ENDED';
      if (!event || !(left || isStranded)) continue;
      const delivery = !left ? 'undelivered' : left.state === 'withdrawn' ? 'withdrawn' : 'delivered';
      // A waiting agent gets an event before its own line is written.
      queueMicrotask(() => amend(event.triggerId, event.id, { delivery }));
    }
  }

  hub.onStop(hub.sessions.registry.changed.subscribe(followMessages));
  return { record, amend, list };
}
