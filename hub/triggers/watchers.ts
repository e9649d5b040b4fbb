import type { TriggerView } from '../../core/api/triggers.ts';
import { wordError } from '../../core/errors.ts';
import { requireTrigger, type Source, type Trigger } from '../../core/triggers/trigger.ts';
import { sleep } from '../lib/clock.ts';
import type { TriggerContext } from './context.ts';
import { requireSecrets } from './credentials.ts';
import type { Dispatcher } from './dispatcher.ts';
import { kindOf, type SourceContext } from './sources/source.ts';

const RESTART_SOURCE_MS = 60_000;

type Status = Pick<TriggerView, 'problem' | 'nextAt'>;

/** Keeps the source of each trigger that is on watching, and knows how it fares. */
export function sourceWatchers(
  { hub, triggers, secrets, seen, announce }: TriggerContext,
  dispatcher: Dispatcher,
) {
  const watching = new Map<string, AbortController>();
  const statuses = new Map<string, Status>();
  hub.onStop(() => {
    for (const stop of watching.values()) stop.abort();
  });

  /** Follows the trigger as it is stored now. Resolves once its source has begun, so a timer knows its next time. */
  async function restart(id: string): Promise<void> {
    watching.get(id)?.abort();
    watching.delete(id);
    statuses.delete(id);
    if (triggers.get(id)?.paused !== false) return;
    const stop = new AbortController();
    watching.set(id, stop);
    await new Promise<void>((begun) => void watch(id, stop.signal, begun));
  }

  async function contextOf(trigger: Trigger, signal: AbortSignal): Promise<SourceContext<Source>> {
    const { id, source } = trigger;
    return {
      ...{ hub, trigger, signal, config: source },
      secrets: await secrets.read(id),
      emit: (event, options) => dispatcher.dispatch(id, event, options),
      change: (change) => triggers.set(id, { ...requireTrigger(triggers, id), ...change }),
      hasSeen: (key) => seen.hasSeen(id, { key, text: '' }),
      setVersion: (subject, version) => dispatcher.setVersion(id, subject, version),
      setStatus: (status) => {
        if (!signal.aborted) setStatus(id, status);
      },
    };
  }

  async function watch(id: string, signal: AbortSignal, begun: () => void): Promise<void> {
    while (!signal.aborted) {
      try {
        const trigger = requireTrigger(triggers, id);
        const [kind, context] = await Promise.all([kindOf(trigger.source), contextOf(trigger, signal)]);
        requireSecrets(trigger, context.secrets);
        begun();
        if (!signal.aborted) await kind.watch?.(context);
        return;
      } catch (error) {
        begun();
        if (!signal.aborted) setStatus(id, { problem: wordError(error, hub.settings.language) });
        await sleep({ hub, signal }, RESTART_SOURCE_MS);
      }
    }
  }

  function setStatus(id: string, status: Status): void {
    const before = statuses.get(id);
    statuses.set(id, status);
    if (before?.problem !== status.problem || before?.nextAt !== status.nextAt) announce();
  }

  return { restart, contextOf, statusOf: (id: string) => statuses.get(id) };
}
