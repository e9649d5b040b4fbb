import type { TriggerView } from '../../core/api/triggers.ts';
import { messageOf } from '../../core/errors.ts';
import type { Source, Trigger } from '../../core/triggers/trigger.ts';
import type { Hub } from '../hub.ts';
import { sleep } from '../lib/clock.ts';
import type { SecretFiles } from '../secrets.ts';
import type { Table } from '../store/table.ts';
import { requireSecrets } from './credentials.ts';
import { type Intake, requireTrigger } from './intake.ts';
import type { EventMemory } from './memory.ts';
import type { Secrets, SourceContext } from './sources/source.ts';
import { kindOf } from './sources/sources.ts';

const RESTART_SOURCE_MS = 60_000;

interface WatchersParts {
  hub: Hub;
  triggers: Table<Trigger>;
  secrets: SecretFiles<Secrets>;
  memory: EventMemory;
  intake: Intake;
  announce(): void;
}

type Status = Pick<TriggerView, 'problem' | 'nextAt'>;

/** Keeps the source of each trigger that is on watching, and knows how it fares. */
export class Watchers {
  readonly #parts: WatchersParts;
  readonly #watching = new Map<string, AbortController>();
  readonly #status = new Map<string, Status>();

  constructor(parts: WatchersParts) {
    this.#parts = parts;
    parts.hub.onStop(() => {
      for (const watch of this.#watching.values()) watch.abort();
    });
  }

  start(): void {
    for (const { id } of this.#parts.triggers.values()) void this.restart(id);
  }

  statusOf(id: string): Status | undefined {
    return this.#status.get(id);
  }

  /** Follows the trigger as it is stored now. Resolves once its source has begun, so a timer knows its next time. */
  async restart(id: string): Promise<void> {
    this.#watching.get(id)?.abort();
    this.#watching.delete(id);
    this.#status.delete(id);
    if (this.#parts.triggers.get(id)?.paused !== false) return;
    const watch = new AbortController();
    this.#watching.set(id, watch);
    await new Promise<void>((begun) => void this.#watch(id, watch.signal, begun));
  }

  async contextOf(trigger: Trigger, signal: AbortSignal): Promise<SourceContext<Source>> {
    const { hub, triggers, secrets, memory, intake } = this.#parts;
    const { id, source } = trigger;
    return {
      ...{ hub, trigger, signal, config: source },
      secrets: await secrets.read(id),
      emit: (event, options) => intake.take(id, event, options),
      change: (change) => triggers.set(id, { ...requireTrigger(triggers, id), ...change }),
      hasSeen: (key) => memory.hasSeen(id, { key, text: '' }),
      setVersion: (subject, version) => intake.setVersion(id, subject, version),
      setStatus: (status) => {
        if (!signal.aborted) this.#setStatus(id, status);
      },
    };
  }

  async #watch(id: string, signal: AbortSignal, begun: () => void): Promise<void> {
    const { hub, triggers } = this.#parts;
    while (!signal.aborted) {
      try {
        const trigger = requireTrigger(triggers, id);
        const [kind, context] = await Promise.all([kindOf(trigger.source), this.contextOf(trigger, signal)]);
        requireSecrets(trigger, context.secrets, hub.settings.language);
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
    if (before?.problem !== status.problem || before?.nextAt !== status.nextAt) this.#parts.announce();
  }
}
