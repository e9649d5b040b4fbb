import type { TriggerView } from '../../core/api/triggers.ts';
import { messageOf } from '../../core/errors.ts';
import type { Source, Trigger } from '../../core/triggers/trigger.ts';
import { sleep } from '../lib/clock.ts';
import { requireTrigger, type TriggerContext } from './context.ts';
import { requireSecrets } from './credentials.ts';
import type { Dispatcher } from './dispatcher.ts';
import type { SourceContext } from './sources/source.ts';
import { kindOf } from './sources/source.ts';

const RESTART_SOURCE_MS = 60_000;

type Status = Pick<TriggerView, 'problem' | 'nextAt'>;

/** Keeps the source of each trigger that is on watching, and knows how it fares. */
export class Watchers {
  readonly #shared: TriggerContext & { dispatcher: Dispatcher };
  readonly #watching = new Map<string, AbortController>();
  readonly #status = new Map<string, Status>();

  constructor(shared: TriggerContext & { dispatcher: Dispatcher }) {
    this.#shared = shared;
    shared.hub.onStop(() => {
      for (const watch of this.#watching.values()) watch.abort();
    });
  }

  statusOf(id: string): Status | undefined {
    return this.#status.get(id);
  }

  /** Follows the trigger as it is stored now. Resolves once its source has begun, so a timer knows its next time. */
  async restart(id: string): Promise<void> {
    this.#watching.get(id)?.abort();
    this.#watching.delete(id);
    this.#status.delete(id);
    if (this.#shared.triggers.get(id)?.paused !== false) return;
    const watch = new AbortController();
    this.#watching.set(id, watch);
    await new Promise<void>((begun) => void this.#watch(id, watch.signal, begun));
  }

  async contextOf(trigger: Trigger, signal: AbortSignal): Promise<SourceContext<Source>> {
    const { hub, triggers, secrets, seen, dispatcher } = this.#shared;
    const { id, source } = trigger;
    return {
      ...{ hub, trigger, signal, config: source },
      secrets: await secrets.read(id),
      emit: (event, options) => dispatcher.dispatch(id, event, options),
      change: (change) => triggers.set(id, { ...requireTrigger(triggers, id), ...change }),
      hasSeen: (key) => seen.hasSeen(id, { key, text: '' }),
      setVersion: (subject, version) => dispatcher.setVersion(id, subject, version),
      setStatus: (status) => {
        if (!signal.aborted) this.#setStatus(id, status);
      },
    };
  }

  async #watch(id: string, signal: AbortSignal, begun: () => void): Promise<void> {
    const { hub, triggers } = this.#shared;
    while (!signal.aborted) {
      try {
        const trigger = requireTrigger(triggers, id);
        const [kind, context] = await Promise.all([kindOf(trigger.source), this.contextOf(trigger, signal)]);
        requireSecrets(trigger, context.secrets);
        begun();
        if (!signal.aborted) await kind.watch?.(context);
        return;
      } catch (error) {
        begun();
        if (!signal.aborted) this.#setStatus(id, { problem: messageOf(error) });
        await sleep({ hub, signal }, RESTART_SOURCE_MS);
      }
    }
  }

  #setStatus(id: string, status: Status): void {
    const before = this.#status.get(id);
    this.#status.set(id, status);
    if (before?.problem !== status.problem || before?.nextAt !== status.nextAt) this.#shared.announce();
  }
}
