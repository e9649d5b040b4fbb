import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { ApiError } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import { type Message, pendingMessages, withdrawQueued } from '../../core/session/message.ts';
import {
  type EventBody,
  type EventRecord,
  failedFilter,
  frameEvent,
  OWN_MARK,
  type TriggerEvent,
} from '../../core/triggers/event.ts';
import { requireTrigger, type Trigger } from '../../core/triggers/trigger.ts';
import type { Cancel } from '../lib/clock.ts';
import { withinTime } from '../lib/time-limit.ts';
import type { MessageFiles } from '../sessions/attachments.ts';
import type { EventResult, TriggerContext } from './context.ts';

const SUMMARY_CHARS = 200;
const RELEASE_AGAIN_MS = 60_000;

/** An event that came under Pause all, until it has become work. */
const heldEvent = z.object({
  triggerId: z.string(),
  kind: z.string(),
  summary: z.string(),
  text: z.string(),
  author: z.string().optional(),
  about: z.object({ subject: z.string(), version: z.string() }).optional(),
});
type HeldEvent = z.infer<typeof heldEvent>;

interface DispatchOptions {
  /** A repeat is expected, and leaves no line in the history. */
  again?: boolean;
  /** Stored with the event, so that both happen or neither does. */
  change?: Partial<Trigger>;
  /** The person fired it, so a pause and the filters do not apply. */
  isTest?: boolean;
}

export type Dispatcher = Awaited<ReturnType<typeof openDispatcher>>;

/** Turns events into work, at most once each, and records what became of every one. */
export async function openDispatcher({ hub, runs, triggers, seen, targetOf, history }: TriggerContext) {
  const { registry, attachments } = hub.sessions;
  const held = await hub.store.table('heldEvents', heldEvent);
  let cancelRetry: Cancel | undefined;
  hub.onStop(() => cancelRetry?.());

  /** Resolves once it is on disk. `rejection` is set when the target could not take it, and a retry may. */
  function dispatch(id: string, event: TriggerEvent, options: DispatchOptions = {}) {
    return attachments.forMessage((files) => dispatchWith(files, id, event, options));
  }

  async function dispatchWith(
    files: MessageFiles,
    id: string,
    event: TriggerEvent,
    options: DispatchOptions,
  ) {
    const trigger = requireTrigger(triggers, id);
    let result = screen(trigger, event, options);
    let rejection: ApiError | undefined;
    const key = randomUUID();
    if (!result) {
      const enqueue = await prepare(trigger, key, event, files);
      try {
        // Asked again, since a repeat may have come in while its file was being written.
        if (seen.hasSeen(id, event)) result = { outcome: 'duplicate' };
        else result = hub.settings.current.allPaused && !options.isTest ? hold(id, key, event) : enqueue();
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        rejection = error;
        result = { outcome: 'refused', detail: error.words[hub.settings.language] };
      }
    }

    // A source that looks again would have a refusal recorded at every look.
    const mayComeAgain = result.outcome === 'paused' || (result.outcome === 'refused' && !options.again);
    const isRepeat = result.outcome === 'duplicate';
    const isWork = result.outcome === 'queued' || result.outcome === 'held';
    if (!mayComeAgain && !isRepeat && (event.key || isWork)) seen.remember(id, event);
    if (options.change) triggers.set(id, { ...requireTrigger(triggers, id), ...options.change });
    const entry = { at: hub.clock.now(), ...describe(event), ...result };
    if (!isRepeat || !options.again) history.record(id, entry, isWork ? key : undefined);
    await hub.store.saved();
    return { record: entry, rejection };
  }

  /** Turns held events into work. Those whose target is at a limit are tried again later. */
  async function releaseHeld(): Promise<void> {
    const mustRetry = new Set<string>();
    for (const [key, event] of [...held.entries()]) {
      if (mustRetry.has(event.triggerId)) continue;
      try {
        const outcome = await attachments.forMessage((files) => release(key, event, files));
        if (outcome === 'at-limit') mustRetry.add(event.triggerId);
      } catch (error) {
        hub.log.error('held events not released', error);
        mustRetry.add(event.triggerId);
        break;
      }
    }
    cancelRetry?.();
    if (mustRetry.size > 0) cancelRetry = hub.clock.after(RELEASE_AGAIN_MS, releaseHeld);
  }

  async function release(
    key: string,
    event: HeldEvent,
    files: MessageFiles,
  ): Promise<'at-limit' | undefined> {
    const id = event.triggerId;
    const isDue = (): boolean =>
      held.has(key) && !hub.settings.current.allPaused && triggers.get(id)?.paused === false;
    if (!triggers.has(id)) held.delete(key);
    const enqueue = isDue() && (await prepare(requireTrigger(triggers, id), key, event, files));
    if (!enqueue || !isDue()) return undefined;
    try {
      history.amend(id, key, enqueue());
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      // Its sender was told that we have it, and will not send it again.
      if (error.status === 429) return 'at-limit';
      history.amend(id, key, { outcome: 'refused', detail: error.words[hub.settings.language] });
    }
    held.delete(key);
    await hub.store.saved();
    return undefined;
  }

  /** Withdraws the work for the version before, unless it has begun. */
  function setVersion(id: string, subject: string, version: string): void {
    for (const [key, event] of [...held.entries()]) {
      if (event.triggerId !== id || event.about?.subject !== subject || event.about.version === version)
        continue;
      held.delete(key);
      history.amend(id, key, { outcome: 'superseded' });
    }
    for (const { token, messageId } of seen.setVersion(id, subject, version)) {
      for (const { event } of withdraw(id, token, (message) => message.id === messageId))
        if (event) history.amend(id, event.id, { outcome: 'superseded' });
    }
  }

  /** Takes a trigger's events out of a queue, and cancels a run that was to start for them. Gives those events. */
  function withdraw(id: string, token: string, isMeant: (message: Message) => boolean): Message[] {
    const session = registry.get(token);
    const pending = session ? pendingMessages(session).filter(isMeant) : [];
    const queued = pending.filter(({ state }) => state === 'queued');
    for (const message of queued) registry.change(token, (tx) => withdrawQueued(tx, message.id));
    // A run takes its message from the queue while it still waits for its turn.
    const isOwnRun = pending.length > 0 && runs.records.find(token)?.triggerId === id;
    return isOwnRun && runs.cancelQueued(token) ? pending : queued;
  }

  function withdrawAll(id: string): void {
    for (const { token } of registry.all()) withdraw(id, token, ({ event }) => event?.triggerId === id);
  }

  function screen(
    trigger: Trigger,
    event: TriggerEvent,
    { isTest }: DispatchOptions,
  ): EventResult | undefined {
    if (isTest) return undefined;
    if (seen.hasSeen(trigger.id, event)) return { outcome: 'duplicate' };
    if (trigger.paused) return { outcome: 'paused' };
    if (event.ignored) return { outcome: event.ignored };
    if (event.text.includes(OWN_MARK)) return { outcome: 'own' };
    if (event.isOutdated || (event.about && seen.isPast(trigger.id, event.about)))
      return { outcome: 'superseded' };
    const screened = targetOf(trigger).screen?.(trigger, event);
    if (screened) return screened;
    // A tick has no words and no author, so any filter would hold back every one.
    if (trigger.source.type === 'timer') return undefined;
    const detail = failedFilter(event, trigger.match ?? {}, matches);
    return detail && { outcome: 'filtered', detail };
  }

  /** Writes the event's file, if it needs one, and gives the step that queues it at once. */
  async function prepare(
    trigger: Trigger,
    key: string,
    event: TriggerEvent,
    files: MessageFiles,
  ): Promise<() => EventResult> {
    const target = targetOf(trigger);
    const token = target.session?.(trigger) ?? runs.newToken();
    const prompt = [target.instruction?.(trigger), trigger.prompt].filter(Boolean).join('\n\n');
    const text = frameEvent(trigger.name, prompt, event.text, hub.settings.language);
    const body = { ...(await files.keepText(token, text)), event: { triggerId: trigger.id, id: key } };
    return () => queueWork(requireTrigger(triggers, trigger.id), event, token, body);
  }

  function hold(triggerId: string, key: string, event: TriggerEvent): EventResult {
    const chars = [...held.values(), event].reduce((sum, { text }) => sum + text.length, 0);
    if (held.size >= LIMITS.heldEvents || chars > LIMITS.heldEventChars) {
      const limit = `${LIMITS.heldEvents} events or ${LIMITS.heldEventChars} characters`;
      throw new ApiError(429, 'queue_full', {
        en: `All is paused, and what is held is at its limit of ${limit}.`,
        zh: `已全部暂停，暂存的事件已达上限（${LIMITS.heldEvents} 个或 ${LIMITS.heldEventChars} 个字符）。`,
      });
    }
    held.set(key, heldEvent.parse({ ...event, ...describe(event), triggerId }));
    if (event.about) setVersion(triggerId, event.about.subject, event.about.version);
    return { outcome: 'held' };
  }

  function queueWork(trigger: Trigger, event: TriggerEvent, token: string, body: EventBody): EventResult {
    const messageId = targetOf(trigger).enqueue(trigger, event, token, body);
    if (event.about) {
      const { kind, summary } = describe(event);
      setVersion(trigger.id, event.about.subject, event.about.version);
      seen.addWork(trigger.id, event.about.subject, { token, messageId, kind, summary });
    }
    return { outcome: 'queued', token };
  }

  return { dispatch, releaseHeld, setVersion, withdrawAll };
}

function matches(pattern: string, text: string): boolean {
  return withinTime(LIMITS.eventPatternMs, () => new RegExp(pattern, 'i').test(text)) ?? false;
}

function describe({ kind, summary, author }: TriggerEvent): Pick<EventRecord, 'kind' | 'summary' | 'author'> {
  const short = (text: string): string => text.slice(0, SUMMARY_CHARS).replace(/\s+/g, ' ').trim();
  return { kind: short(kind), summary: short(summary), author: author && short(author) };
}
