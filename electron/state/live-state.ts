import { listRequests } from '../../core/api/requests.ts';
import type { HubEvent, SessionView } from '../../core/api/views.ts';
import type { Language } from '../../core/language.ts';
import type { RequestView } from '../../core/requests/request.ts';
import type { Settings } from '../../core/settings.ts';
import type { HubClient } from '../../host/hub-client.ts';
import { stateOf } from '../../hub/events.ts';
import type { Hub } from '../../hub/hub.ts';
import type { Cancel } from '../../hub/lib/clock.ts';
import { Signal } from '../../hub/lib/signal.ts';
import { WORDS, type Words } from '../words.ts';

/** A burst of changes is shown once, and never ahead of an agent's answer. */
const SETTLE_MS = 100;

/** What the panel knows, kept from the same events. */
export class LiveState {
  settings: Settings;
  language: Language;
  requests: RequestView[] = [];
  readonly #client: HubClient;
  readonly #sessions = new Map<string, SessionView>();
  readonly #changed = new Signal();
  #settling: NodeJS.Timeout | undefined;
  #reading = Promise.resolve();

  constructor(hub: Hub, client: HubClient) {
    this.#client = client;
    const { sessions, settings, language } = stateOf(hub);
    this.settings = settings;
    this.language = language;
    for (const session of sessions) this.#keep(session);
    hub.events.subscribe((event) => this.#apply(event));
    this.#readRequests();
  }

  /** Those that are neither ended nor archived. */
  get sessions(): SessionView[] {
    return [...this.#sessions.values()];
  }

  get words(): Words {
    return WORDS[this.language];
  }

  /** Runs `listener` now, and after each change. */
  follow(listener: () => void): Cancel {
    listener();
    return this.#changed.subscribe(listener);
  }

  #apply({ name, data }: HubEvent): void {
    if (name === 'session') this.#keep(data);
    if (name === 'settings') Object.assign(this, data);
    if (name === 'session' || name === 'settings') this.#announce();
    if (name === 'changed' && data.topic === 'requests') this.#readRequests();
  }

  /** In turn, so that an older list never replaces a newer one. Only a hub that is stopping fails to answer. */
  #readRequests(): void {
    this.#reading = this.#reading
      .then(async () => {
        this.requests = (await this.#client.call(listRequests, {})).requests;
        this.#announce();
      })
      .catch(() => {});
  }

  #announce(): void {
    this.#settling ??= setTimeout(() => {
      this.#settling = undefined;
      this.#changed.emit();
    }, SETTLE_MS);
  }

  #keep(session: SessionView): void {
    if (session.archived || session.status === 'ended') this.#sessions.delete(session.token);
    else this.#sessions.set(session.token, session);
  }
}
