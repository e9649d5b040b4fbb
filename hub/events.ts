import { randomBytes } from 'node:crypto';
import { events } from '../core/api/hub.ts';
import type { HubEvent, HubEvents, HubState } from '../core/api/views.ts';
import { VERSION } from '../core/version.ts';
import type { Hub } from './hub.ts';
import type { Cancel } from './lib/clock.ts';
import { Signal } from './lib/signal.ts';

const REPLAY_EVENTS = 500;

type NumberedEvent = HubEvent & { id: string };

/** Changes, for whoever shows them. The latest are kept, so that a stream that broke can resume. */
export class EventBus extends Signal<NumberedEvent> {
  /** How many callers have the stream open, whenever that changes. */
  readonly readers = new Signal<number>();
  #readers = 0;
  /** Ids from an earlier run of the hub must never match. */
  readonly #run = randomBytes(4).toString('hex');
  readonly #latest: NumberedEvent[] = [];
  #count = 0;

  get lastId(): string {
    return `${this.#run}-${this.#count}`;
  }

  publish<Name extends keyof HubEvents>(name: Name, data: HubEvents[Name]): void {
    this.#count += 1;
    const event = { id: this.lastId, name, data } as NumberedEvent;
    if (this.#latest.push(event) > REPLAY_EVENTS) this.#latest.shift();
    this.emit(event);
  }

  onChanged(topics: string[], listener: () => void): Cancel {
    return this.subscribe(
      ({ name, data }) => name === 'changed' && topics.includes(data.topic) && listener(),
    );
  }

  /** Subscribes a caller from outside the hub. */
  read(listener: (event: NumberedEvent) => void): Cancel {
    const cancel = this.subscribe(listener);
    this.readers.emit(++this.#readers);
    return () => {
      cancel();
      this.readers.emit(--this.#readers);
    };
  }

  /** What came after `id`, or undefined when some of it has been forgotten. */
  since(id: string | undefined): NumberedEvent[] | undefined {
    const [run, count] = id?.split('-') ?? [];
    const missed = this.#count - Number(count);
    if (run !== this.#run || !(missed >= 0 && missed <= this.#latest.length)) return undefined;
    return this.#latest.slice(this.#latest.length - missed);
  }
}

/** A reader this far behind has stopped reading. It is dropped, and starts afresh when it comes back. */
const MAX_BACKLOG_BYTES = 32 * 1024 * 1024;

export function serveEventStream(hub: Hub): void {
  hub.api.serve(events, (_, { request, response }) => {
    const send = ({ id, name, data }: NumberedEvent): void => {
      if (response.writableLength > MAX_BACKLOG_BYTES) response.destroy();
      else response.write(`id: ${id}\nevent: ${name}\ndata: ${JSON.stringify(data)}\n\n`);
    };
    response.writeHead(200, {
      'content-type': 'text/event-stream; charset=utf-8',
      'cache-control': 'no-store',
      // Or nginx, as a tunnel's end, would hold events back.
      'x-accel-buffering': 'no',
    });
    response.flushHeaders();
    request.socket.setKeepAlive(true, 60_000);

    const missed = hub.events.since(request.get('last-event-id'));
    for (const event of missed ?? [{ id: hub.events.lastId, name: 'state', data: stateOf(hub) }]) send(event);
    response.once('close', hub.events.read(send));
    return {};
  });
}

export function stateOf({ sessions, settings, notices }: Hub): HubState {
  return {
    sessions: sessions.registry
      .all()
      .filter(({ archived }) => !archived)
      .map(sessions.view),
    settings: settings.current,
    language: settings.language,
    totals: { roundsToday: sessions.registry.roundsToday() },
    notices: notices.list(),
    version: VERSION,
  };
}
