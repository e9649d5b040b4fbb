import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { ApiError } from '../../core/errors.ts';
import { inOrder, withdrawQueued } from '../../core/session/message.ts';
import {
  type EventBody,
  type EventRecord,
  failedFilter,
  frameEvent,
  OWN_MARK,
  type TriggerEvent,
} from '../../core/triggers/event.ts';
import type { Trigger } from '../../core/triggers/trigger.ts';
import type { Cancel } from '../lib/clock.ts';
import { withinTime } from '../lib/time-limit.ts';
import type { MessageFiles } from '../sessions/attachments.ts';
import type { Table } from '../store/table.ts';
import { type EventResult, requireTrigger, type TriggerContext } from './context.ts';

const SUMMARY_CHARS = 200;
const PATTERN_LIMIT_MS = 500;
const RELEASE_AGAIN_MS = 60_000;
const MAX_HELD_EVENTS = 1000;
/** They are part of the live state, which is all in memory. */
const MAX_HELD_CHARS = 20_000_000;

/** An event that came under Pause all, until it has become work. */
export const heldEvent = z.object({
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

interface DispatchResult {
  record: EventRecord;
  rejection?: ApiError;
}

/** Turns events into work, at most once each, and records what became of every one. */
export class Dispatcher {
  readonly #shared: TriggerContext;
  readonly #held: Table<HeldEvent>;
  #cancelRetry: Cancel | undefined;

  constructor(shared: TriggerContext, held: Table<HeldEvent>) {
    this.#shared = shared;
    this.#held = held;
    shared.hub.onStop(() => this.#cancelRetry?.());
  }

  /** Resolves once it is on disk. `rejection` is set when the target could not take it, and a retry may. */
  dispatch(id: string, event: TriggerEvent, options: DispatchOptions = {}): Promise<DispatchResult> {
    return this.#shared.hub.sessions.attachments.forMessage((files) =>
      this.#dispatch(id, event, options, files),
    );
  }

  async #dispatch(
    id: string,
    event: TriggerEvent,
    options: DispatchOptions,
    files: MessageFiles,
  ): Promise<DispatchResult> {
    const { hub, triggers, seen } = this.#shared;
    const trigger = requireTrigger(triggers, id);
    let result = this.#screen(trigger, event, options);
    let rejection: ApiError | undefined;
    if (!result) {
      const enqueue = await this.#prepare(trigger, event, files);
      try {
        // Asked again, since a repeat may have come in while its file was being written.
        if (seen.hasSeen(id, event)) result = { outcome: 'duplicate' };
        else result = hub.settings.current.allPaused && !options.isTest ? this.#hold(id, event) : enqueue();
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        rejection = error;
        result = { outcome: 'refused', detail: error.message };
      }
    }

    // A source that looks again would have a refusal recorded at every look.
    const mayComeAgain = result.outcome === 'paused' || (result.outcome === 'refused' && !options.again);
    const isRepeat = result.outcome === 'duplicate';
    const isWork = result.outcome === 'queued' || result.outcome === 'held';
    if (!mayComeAgain && !isRepeat && (event.key || isWork)) seen.remember(id, event);
    if (options.change) triggers.set(id, { ...requireTrigger(triggers, id), ...options.change });
    const record = { at: hub.clock.now(), ...describe(event), ...result };
    if (!isRepeat || !options.again) this.record(id, record);
    await hub.store.saved();
    return { record, rejection };
  }

  /** Turns held events into work. Those whose target is at a limit are tried again later. */
  async releaseHeld(): Promise<void> {
    const { clock, log, sessions } = this.#shared.hub;
    const mustRetry = new Set<string>();
    for (const [key, event] of [...this.#held.entries()]) {
      if (mustRetry.has(event.triggerId)) continue;
      try {
        const outcome = await sessions.attachments.forMessage((files) => this.#release(key, event, files));
        if (outcome === 'at-limit') mustRetry.add(event.triggerId);
      } catch (error) {
        log.error('held events not released', error);
        mustRetry.add(event.triggerId);
        break;
      }
    }
    this.#cancelRetry?.();
    if (mustRetry.size > 0) this.#cancelRetry = clock.after(RELEASE_AGAIN_MS, () => this.releaseHeld());
  }

  async #release(key: string, event: HeldEvent, files: MessageFiles): Promise<'at-limit' | undefined> {
    const { hub, triggers } = this.#shared;
    const id = event.triggerId;
    const isDue = (): boolean =>
      this.#held.has(key) && !hub.settings.current.allPaused && triggers.get(id)?.paused === false;
    if (!triggers.has(id)) this.#held.delete(key);
    const enqueue = isDue() && (await this.#prepare(requireTrigger(triggers, id), event, files));
    if (!enqueue || !isDue()) return undefined;
    try {
      this.record(id, { ...describe(event), ...enqueue() });
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      // Its sender was told that we have it, and will not send it again.
      if (error.status === 429) return 'at-limit';
      this.record(id, { ...describe(event), outcome: 'refused', detail: error.message });
    }
    this.#held.delete(key);
    await hub.store.saved();
    return undefined;
  }

  record(id: string, record: Omit<EventRecord, 'at'>): void {
    const { hub, announce } = this.#shared;
    hub.store.append(`trigger-${id}`, { ...record, at: hub.clock.now() });
    announce();
  }

  /** Withdraws the work for the version before, unless it has begun. */
  setVersion(id: string, subject: string, version: string): void {
    const { hub, runs, seen } = this.#shared;
    const { registry } = hub.sessions;
    for (const [key, event] of [...this.#held.entries()]) {
      if (event.triggerId !== id || event.about?.subject !== subject || event.about.version === version)
        continue;
      this.#held.delete(key);
      this.record(id, { ...describe(event), outcome: 'superseded' });
    }
    for (const { token, messageId, kind, summary } of seen.setVersion(id, subject, version)) {
      const session = registry.get(token);
      const wasOwnRun = runs.records.find(token)?.triggerId === id && runs.cancelQueued(token);
      const isQueued = session && inOrder(session).some(({ message }) => message.id === messageId);
      if (isQueued) registry.change(token, (tx) => withdrawQueued(tx, messageId));
      if (isQueued || wasOwnRun) this.record(id, { kind, summary, outcome: 'superseded', token });
    }
  }

  #screen(trigger: Trigger, event: TriggerEvent, { isTest }: DispatchOptions): EventResult | undefined {
    const { seen, targetOf } = this.#shared;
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
  async #prepare(trigger: Trigger, event: TriggerEvent, files: MessageFiles): Promise<() => EventResult> {
    const { hub, runs, triggers, targetOf } = this.#shared;
    const target = targetOf(trigger);
    const token = target.session?.(trigger) ?? runs.newToken();
    const prompt = [target.instruction?.(trigger), trigger.prompt].filter(Boolean).join('\n\n');
    const body = await files.keepText(
      token,
      frameEvent(trigger.name, prompt, event.text, hub.settings.language),
    );
    return () => this.#enqueue(requireTrigger(triggers, trigger.id), event, token, body);
  }

  #hold(triggerId: string, event: TriggerEvent): EventResult {
    const chars = [...this.#held.values(), event].reduce((sum, { text }) => sum + text.length, 0);
    if (this.#held.size >= MAX_HELD_EVENTS || chars > MAX_HELD_CHARS) {
      const limit = `${MAX_HELD_EVENTS} events or ${MAX_HELD_CHARS} characters`;
      throw new ApiError(429, 'queue_full', {
        en: `All is paused, and what is held is at its limit of ${limit}.`,
        zh: `已全部暂停，暂存的事件已达上限（${MAX_HELD_EVENTS} 个或 ${MAX_HELD_CHARS} 个字符）。`,
      });
    }
    this.#held.set(randomUUID(), heldEvent.parse({ ...event, ...describe(event), triggerId }));
    if (event.about) this.setVersion(triggerId, event.about.subject, event.about.version);
    return { outcome: 'held' };
  }

  #enqueue(trigger: Trigger, event: TriggerEvent, token: string, body: EventBody): EventResult {
    const { seen, targetOf } = this.#shared;
    const messageId = targetOf(trigger).enqueue(trigger, event, token, body);
    if (event.about) {
      const { kind, summary } = describe(event);
      this.setVersion(trigger.id, event.about.subject, event.about.version);
      seen.addWork(trigger.id, event.about.subject, { token, messageId, kind, summary });
    }
    return { outcome: 'queued', token };
  }
}

function matches(pattern: string, text: string): boolean {
  return withinTime(PATTERN_LIMIT_MS, () => new RegExp(pattern, 'i').test(text)) ?? false;
}

function describe({ kind, summary, author }: TriggerEvent): Pick<EventRecord, 'kind' | 'summary' | 'author'> {
  const short = (text: string): string => text.slice(0, SUMMARY_CHARS).replace(/\s+/g, ' ').trim();
  return { kind: short(kind), summary: short(summary), author: author && short(author) };
}
