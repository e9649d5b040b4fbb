import { ApiError } from '../../core/errors.ts';
import { inOrder, withdrawQueued } from '../../core/session/queue.ts';
import {
  type EventRecord,
  failedFilter,
  frameEvent,
  OWN_MARK,
  type TriggerEvent,
} from '../../core/triggers/event.ts';
import type { Trigger } from '../../core/triggers/trigger.ts';
import type { Hub } from '../hub.ts';
import { withinTime } from '../lib/time-limit.ts';
import type { Runs } from '../runs/runs.ts';
import type { MessageFiles } from '../sessions/attachments.ts';
import type { Table } from '../store/table.ts';
import type { HeldEvent, HeldEvents } from './held-events.ts';
import type { EventMemory } from './memory.ts';
import type { EventBody, Target, Verdict } from './targets.ts';

const SUMMARY_CHARS = 200;
const PATTERN_LIMIT_MS = 500;

interface IntakeParts {
  hub: Hub;
  runs: Runs;
  memory: EventMemory;
  held: HeldEvents;
  triggers: Table<Trigger>;
  targetOf(trigger: Trigger): Target;
  announce(): void;
}

export interface IntakeOptions {
  /** A repeat is expected, and leaves no line in the history. */
  again?: boolean;
  /** Stored with the event, so that both happen or neither does. */
  change?: Partial<Trigger>;
  /** The person fired it, so a pause and the filters do not apply. */
  isTest?: boolean;
}

interface Taken {
  record: EventRecord;
  refusal?: ApiError;
}

/** Turns events into work, at most once each, and records what became of every one. */
export class Intake {
  readonly #parts: IntakeParts;

  constructor(parts: IntakeParts) {
    this.#parts = parts;
  }

  /** Resolves once it is on disk. `refusal` is set when the target could not take it, and a retry may. */
  take(id: string, event: TriggerEvent, options: IntakeOptions = {}): Promise<Taken> {
    return this.#parts.hub.sessions.attachments.forMessage((files) => this.#take(id, event, options, files));
  }

  async #take(id: string, event: TriggerEvent, options: IntakeOptions, files: MessageFiles): Promise<Taken> {
    const { hub, triggers, memory } = this.#parts;
    const trigger = requireTrigger(triggers, id);
    let verdict = this.#screen(trigger, event, options);
    let refusal: ApiError | undefined;
    if (!verdict) {
      const place = await this.#prepare(trigger, event, files);
      try {
        // Asked again, since a repeat may have overtaken this one while its file was being written.
        if (memory.hasSeen(id, event)) verdict = { outcome: 'duplicate' };
        else verdict = hub.settings.current.allPaused && !options.isTest ? this.#hold(id, event) : place();
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        refusal = error;
        verdict = { outcome: 'refused', detail: error.message };
      }
    }

    // A source that looks again would have a refusal recorded at every look.
    const mayComeAgain = verdict.outcome === 'paused' || (verdict.outcome === 'refused' && !options.again);
    const isRepeat = verdict.outcome === 'duplicate';
    const isWork = verdict.outcome === 'queued' || verdict.outcome === 'held';
    if (!mayComeAgain && !isRepeat && (event.key || isWork)) memory.remember(id, event);
    if (options.change) triggers.set(id, { ...requireTrigger(triggers, id), ...options.change });
    const record = { at: hub.clock.now(), ...describe(event), ...verdict };
    if (!isRepeat || !options.again) this.record(id, record);
    await hub.store.saved();
    return { record, refusal };
  }

  /** Turns held events into work. Resolves to whether any must wait, since its target is at a limit. */
  async releaseHeld(): Promise<boolean> {
    const { hub, held } = this.#parts;
    const atLimit = new Set<string>();
    for (const [key, event] of held.all()) {
      if (atLimit.has(event.triggerId)) continue;
      const outcome = await hub.sessions.attachments.forMessage((files) => this.#release(key, event, files));
      if (outcome === 'at-limit') atLimit.add(event.triggerId);
    }
    return atLimit.size > 0;
  }

  async #release(key: string, event: HeldEvent, files: MessageFiles): Promise<'at-limit' | undefined> {
    const { hub, triggers, held } = this.#parts;
    const id = event.triggerId;
    const isDue = (): boolean =>
      held.has(key) && !hub.settings.current.allPaused && triggers.get(id)?.paused === false;
    if (!triggers.has(id)) held.remove(key);
    const place = isDue() && (await this.#prepare(requireTrigger(triggers, id), event, files));
    if (!place || !isDue()) return undefined;
    try {
      this.record(id, { ...describe(event), ...place() });
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      // Its sender was told that we have it, and will not send it again.
      if (error.status === 429) return 'at-limit';
      this.record(id, { ...describe(event), outcome: 'refused', detail: error.message });
    }
    held.remove(key);
    await hub.store.saved();
    return undefined;
  }

  record(id: string, record: Omit<EventRecord, 'at'>): void {
    const { hub, announce } = this.#parts;
    hub.store.append(`trigger-${id}`, { ...record, at: hub.clock.now() });
    announce();
  }

  /** Withdraws the work for the version before, unless it has begun. */
  setVersion(id: string, subject: string, version: string): void {
    const { hub, runs, memory, held } = this.#parts;
    const { registry } = hub.sessions;
    for (const [key, event] of held.all()) {
      if (event.triggerId !== id || event.about?.subject !== subject || event.about.version === version)
        continue;
      held.remove(key);
      this.record(id, { ...describe(event), outcome: 'superseded' });
    }
    for (const { token, messageId, kind, summary } of memory.setVersion(id, subject, version)) {
      const session = registry.get(token);
      const wasOwnRun = runs.parts.book.find(token)?.triggerId === id && runs.cancelQueued(token);
      const isQueued = session && inOrder(session).some(({ message }) => message.id === messageId);
      if (isQueued) registry.change(token, (tx) => withdrawQueued(tx, messageId));
      if (isQueued || wasOwnRun) this.record(id, { kind, summary, outcome: 'superseded', token });
    }
  }

  #screen(trigger: Trigger, event: TriggerEvent, { isTest }: IntakeOptions): Verdict | undefined {
    const { memory, targetOf } = this.#parts;
    if (isTest) return undefined;
    if (memory.hasSeen(trigger.id, event)) return { outcome: 'duplicate' };
    if (trigger.paused) return { outcome: 'paused' };
    if (event.ignored) return { outcome: event.ignored };
    if (event.text.includes(OWN_MARK)) return { outcome: 'own' };
    if (event.isOutdated || (event.about && memory.isPast(trigger.id, event.about)))
      return { outcome: 'superseded' };
    const screened = targetOf(trigger).screen?.(trigger, event);
    if (screened) return screened;
    // A tick has no words and no author, so any filter would hold back every one.
    if (trigger.source.type === 'timer') return undefined;
    const detail = failedFilter(event, trigger.match ?? {}, matches);
    return detail && { outcome: 'filtered', detail };
  }

  /** Writes the event's file, if it needs one, and gives the step that queues it at once. */
  async #prepare(trigger: Trigger, event: TriggerEvent, files: MessageFiles): Promise<() => Verdict> {
    const { hub, runs, triggers, targetOf } = this.#parts;
    const target = targetOf(trigger);
    const token = target.session?.(trigger) ?? runs.newToken();
    const prompt = [target.instruction?.(trigger), trigger.prompt].filter(Boolean).join('\n\n');
    const body = await files.keepText(
      token,
      frameEvent(trigger.name, prompt, event.text, hub.settings.language),
    );
    return () => this.#place(requireTrigger(triggers, trigger.id), event, token, body);
  }

  #hold(triggerId: string, event: TriggerEvent): Verdict {
    this.#parts.held.add({ ...event, ...describe(event), triggerId });
    if (event.about) this.setVersion(triggerId, event.about.subject, event.about.version);
    return { outcome: 'held' };
  }

  #place(trigger: Trigger, event: TriggerEvent, token: string, body: EventBody): Verdict {
    const { memory, targetOf } = this.#parts;
    const messageId = targetOf(trigger).place(trigger, event, token, body);
    if (event.about) {
      const { kind, summary } = describe(event);
      this.setVersion(trigger.id, event.about.subject, event.about.version);
      memory.addWork(trigger.id, event.about.subject, { token, messageId, kind, summary });
    }
    return { outcome: 'queued', token };
  }
}

function matches(pattern: string, text: string): boolean {
  return withinTime(PATTERN_LIMIT_MS, () => new RegExp(pattern, 'i').test(text)) ?? false;
}

export function requireTrigger(triggers: Table<Trigger>, id: string): Trigger {
  const found = triggers.get(id);
  if (found) return found;
  throw new ApiError(404, 'trigger_unknown', 'No trigger has this id.');
}

function describe({ kind, summary, author }: TriggerEvent): Pick<EventRecord, 'kind' | 'summary' | 'author'> {
  const short = (text: string): string => text.slice(0, SUMMARY_CHARS).replace(/\s+/g, ' ').trim();
  return { kind: short(kind), summary: short(summary), author: author && short(author) };
}
