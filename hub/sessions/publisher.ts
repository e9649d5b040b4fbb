import { CLIENTS } from '../../clients/clients.ts';
import type { SessionView } from '../../core/api/views.ts';
import { changedPending, pendingMessages } from '../../core/session/message.ts';
import type { Session } from '../../core/session/session.ts';
import { viewOf } from '../../core/session/view.ts';
import type { EventBus } from '../events.ts';
import type { Log } from '../log.ts';
import type { Store } from '../store/store.ts';
import type { Connections } from './connections.ts';
import type { Registry, SessionChange } from './registry.ts';

const CLIENT_LABELS = new Map(CLIENTS.map(({ id, label }) => [id, label]));

interface PublisherParts {
  registry: Registry;
  store: Store;
  events: EventBus;
  log: Log;
  connections: Connections;
}

/** Turns changes into events: only once they are on disk, and after the answers that were waiting for that. */
export class Publisher {
  readonly #parts: PublisherParts;
  #changes: SessionChange[] = [];
  readonly #staleViews = new Set<string>();
  readonly #tools = new Map<string, SessionView['tool']>();
  #scheduled = false;
  #roundsToday: number;

  constructor(parts: PublisherParts) {
    this.#parts = parts;
    this.#roundsToday = parts.registry.roundsToday();
    parts.registry.changed.subscribe((change) => {
      parts.store.saved().then(
        () => {
          this.#changes.push(change);
          this.#refresh(change.after.token);
        },
        () => this.#refresh(change.after.token),
      );
    });
    parts.connections.changed.subscribe((serverId) => {
      for (const { token } of parts.registry.findBy('server', serverId)) this.#refresh(token);
    });
  }

  view(session: Session): SessionView {
    const { registry, connections } = this.#parts;
    const label = session.client && (CLIENT_LABELS.get(session.client) ?? session.client);
    const view = viewOf(session, registry.contextOf(session.token), connections.linkOf(session), label);
    return session.dialogueState === 'WORKING' ? { ...view, tool: this.#tools.get(session.token) } : view;
  }

  /** The tool that its agent is running, which is not stored with the session. */
  showTool(token: string, tool: SessionView['tool']): void {
    if (tool) this.#tools.set(token, tool);
    else if (!this.#tools.delete(token)) return;
    this.#parts.store.whenSettled(() => this.#refresh(token));
  }

  #refresh(token: string): void {
    this.#staleViews.add(token);
    if (this.#scheduled) return;
    this.#scheduled = true;
    setImmediate(() => this.#flush());
  }

  #flush(): void {
    const { registry, events } = this.#parts;
    const changes = this.#changes;
    this.#changes = [];
    this.#scheduled = false;
    for (const token of this.#staleViews) {
      const session = registry.get(token);
      if (session) events.publish('session', this.view(session));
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
    for (const message of [...added, ...changedPending(before, after)])
      events.publish('message', { token, message });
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
