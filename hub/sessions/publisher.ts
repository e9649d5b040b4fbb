import type { SessionView } from '../../core/api/views.ts';
import { pendingMessages } from '../../core/session/message.ts';
import type { Session } from '../../core/session/session.ts';
import type { EventBus } from '../events.ts';
import type { Log } from '../log.ts';
import type { Store } from '../store/store.ts';
import type { Registry, SessionChange } from './registry.ts';

interface PublisherParts {
  registry: Registry;
  store: Store;
  events: EventBus;
  log: Log;
  view(session: Session): SessionView;
}

/** Turns changes into events: only once they are on disk, and after the answers that were waiting for that. */
export class Publisher {
  readonly #parts: PublisherParts;
  #changes: SessionChange[] = [];
  readonly #staleViews = new Set<string>();
  #scheduled = false;
  #roundsToday: number;

  constructor(parts: PublisherParts) {
    this.#parts = parts;
    this.#roundsToday = parts.registry.roundsToday();
    parts.registry.changed.subscribe((change) => {
      parts.store.saved().then(
        () => {
          this.#changes.push(change);
          this.refresh(change.after.token);
        },
        () => this.refresh(change.after.token),
      );
    });
  }

  /** For what a view shows beyond the stored session, such as an open wait. */
  refresh(token: string): void {
    this.#staleViews.add(token);
    if (this.#scheduled) return;
    this.#scheduled = true;
    setImmediate(() => this.#flush());
  }

  #flush(): void {
    const { registry, events, view } = this.#parts;
    const changes = this.#changes;
    this.#changes = [];
    this.#scheduled = false;
    for (const token of this.#staleViews) {
      const session = registry.get(token);
      if (session) events.publish('session', view(session));
    }
    this.#staleViews.clear();
    for (const change of changes) {
      this.#publishMessages(change);
      this.#logState(change);
    }
    if (this.#roundsToday === registry.roundsToday()) return;
    this.#roundsToday = registry.roundsToday();
    events.publish('totals', { roundsToday: this.#roundsToday });
  }

  #publishMessages({ before, after, added }: SessionChange): void {
    const { events } = this.#parts;
    const { token } = after;
    const earlier = before ? pendingMessages(before) : [];
    const pending = pendingMessages(after);
    // Queued messages are never changed in place. The outgoing one is copied, but changes only by leaving.
    const known = new Set(earlier);
    if (after.outgoing && after.outgoing.callId === before?.outgoing?.callId)
      known.add(after.outgoing.message);
    for (const message of [...added, ...pending.filter((each) => !known.has(each))]) {
      events.publish('message', { token, message });
    }
    if (earlier.length !== pending.length || pending.some(({ id }, place) => id !== earlier[place]?.id)) {
      events.publish('pending', { token, ids: pending.map(({ id }) => id) });
    }
  }

  #logState({ before, after, added }: SessionChange): void {
    const { token, client, offReason, attention } = after;
    if (!before) this.#parts.log.info('session created', { token, client });
    for (const { note } of added) {
      if (note) this.#parts.log.info(`session ${note}`, { token, cause: offReason ?? attention?.cause });
    }
  }
}
