import { randomBytes } from 'node:crypto';
import type { HubEvent, HubEvents } from '../core/api/views.ts';
import type { Cancel } from './lib/clock.ts';
import { Signal } from './lib/signal.ts';

const REPLAY_EVENTS = 500;

export type NumberedEvent = HubEvent & { id: string };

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
