import * as z from 'zod';
import { LIMITS } from '../../core/limits.ts';
import type { TriggerEvent } from '../../core/triggers/event.ts';
import type { Hub } from '../hub.ts';
import type { Clock } from '../lib/clock.ts';
import { digestOf } from '../lib/digest.ts';
import type { Table } from '../store/table.ts';

export const KEY_MEMORY_MS = 30 * 24 * 60 * 60_000;
const TEXT_MEMORY_MS = 10 * 60_000;
const MAX_REMEMBERED = 100_000;
/** So many stay whatever their age, or a clock that is ahead for a moment would wipe out all. */
const ALWAYS_KEPT = 1000;
const MAX_SUBJECTS = 10_000;
const MAX_PAST_VERSIONS = 50;

const work = z.object({ token: z.string(), messageId: z.string(), kind: z.string(), summary: z.string() });
type Work = z.infer<typeof work>;

const subject = z.object({
  at: z.number(),
  version: z.string(),
  past: z.array(z.string()),
  /** What was queued for this version. */
  work: z.array(work),
});

type Tables = { keys: Table<number>; texts: Table<number>; subjects: Table<z.infer<typeof subject>> };
type Identity = Pick<TriggerEvent, 'key' | 'text' | 'isUnique'>;

/** Which events have been seen, and which version each subject is at. It outlives restarts. */
export class SeenEvents {
  readonly #clock: Clock;
  readonly #tables: Tables;

  static async open({ store, clock }: Hub): Promise<SeenEvents> {
    const keys = await store.table('eventKeys', z.number());
    const texts = await store.table('eventTexts', z.number());
    return new SeenEvents(clock, { keys, texts, subjects: await store.table('eventSubjects', subject) });
  }

  private constructor(clock: Clock, tables: Tables) {
    this.#clock = clock;
    this.#tables = tables;
  }

  hasSeen(triggerId: string, event: Identity): boolean {
    if (event.isUnique) return false;
    const { table, name, isRecent } = this.#rowOf(triggerId, event);
    return isRecent(table.get(name) ?? Number.NEGATIVE_INFINITY);
  }

  remember(triggerId: string, event: Identity): void {
    if (event.isUnique) return;
    const { table, name, isRecent } = this.#rowOf(triggerId, event);
    for (const [old, seenAt] of table.entries()) {
      if (table.size < (isRecent(seenAt) ? MAX_REMEMBERED : ALWAYS_KEPT)) break;
      table.delete(old);
    }
    table.set(name, this.#clock.now());
  }

  isPast(triggerId: string, { subject, version }: NonNullable<TriggerEvent['about']>): boolean {
    return this.#tables.subjects.get(`${triggerId} ${subject}`)?.past.includes(version) ?? false;
  }

  /** Gives the work that was queued for the version before. */
  setVersion(triggerId: string, subject: string, version: string): Work[] {
    const name = `${triggerId} ${subject}`;
    const before = this.#tables.subjects.get(name);
    if (before?.version === version) return [];
    const at = this.#clock.now();
    // Set anew below, so that the rows stay in order of their last change.
    this.#tables.subjects.delete(name);
    for (const [old, row] of this.#tables.subjects.entries()) {
      if (this.#tables.subjects.size < (at - row.at <= KEY_MEMORY_MS ? MAX_SUBJECTS : ALWAYS_KEPT)) break;
      this.#tables.subjects.delete(old);
    }
    const past = before ? [...before.past, before.version].filter((each) => each !== version) : [];
    this.#tables.subjects.set(name, { at, version, past: past.slice(-MAX_PAST_VERSIONS), work: [] });
    return before?.work ?? [];
  }

  addWork(triggerId: string, subject: string, added: Work): void {
    const name = `${triggerId} ${subject}`;
    const row = this.#tables.subjects.get(name);
    if (row)
      this.#tables.subjects.set(name, { ...row, work: [...row.work, added].slice(-LIMITS.queuedMessages) });
  }

  #rowOf(triggerId: string, { key, text }: Identity) {
    const name = digestOf([triggerId, ...(key ?? [text])]);
    const now = this.#clock.now();
    // After the clock is set back, a key still names the same event, but a text may well be a new one.
    return key
      ? { table: this.#tables.keys, name, isRecent: (at: number) => now - at < KEY_MEMORY_MS }
      : { table: this.#tables.texts, name, isRecent: (at: number) => Math.abs(now - at) < TEXT_MEMORY_MS };
  }
}
