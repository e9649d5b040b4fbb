import * as z from 'zod';
import { LIMITS } from '../../core/limits.ts';
import type { TriggerEvent } from '../../core/triggers/event.ts';
import type { Hub } from '../hub.ts';
import { digestOf } from '../lib/digest.ts';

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

export type SeenEvents = Awaited<ReturnType<typeof openSeenEvents>>;
type Identity = Pick<TriggerEvent, 'key' | 'text' | 'isUnique'>;

/** Which events have been seen, and which version each subject is at. It outlives restarts. */
export async function openSeenEvents({ store, clock }: Hub) {
  const keys = await store.table('eventKeys', z.number());
  const texts = await store.table('eventTexts', z.number());
  const subjects = await store.table('eventSubjects', subject);

  function hasSeen(triggerId: string, event: Identity): boolean {
    if (event.isUnique) return false;
    const { table, name, isRecent } = rowOf(triggerId, event);
    return isRecent(table.get(name) ?? Number.NEGATIVE_INFINITY);
  }

  function remember(triggerId: string, event: Identity): void {
    if (event.isUnique) return;
    const { table, name, isRecent } = rowOf(triggerId, event);
    for (const [old, seenAt] of table.entries()) {
      if (table.size < (isRecent(seenAt) ? MAX_REMEMBERED : ALWAYS_KEPT)) break;
      table.delete(old);
    }
    table.set(name, clock.now());
  }

  function isPast(triggerId: string, { subject, version }: NonNullable<TriggerEvent['about']>): boolean {
    return subjects.get(`${triggerId} ${subject}`)?.past.includes(version) ?? false;
  }

  /** Gives the work that was queued for the version before. */
  function setVersion(triggerId: string, subject: string, version: string): Work[] {
    const name = `${triggerId} ${subject}`;
    const before = subjects.get(name);
    if (before?.version === version) return [];
    const at = clock.now();
    // Set anew below, so that the rows stay in order of their last change.
    subjects.delete(name);
    for (const [old, row] of subjects.entries()) {
      if (subjects.size < (at - row.at <= KEY_MEMORY_MS ? MAX_SUBJECTS : ALWAYS_KEPT)) break;
      subjects.delete(old);
    }
    const past = before ? [...before.past, before.version].filter((each) => each !== version) : [];
    subjects.set(name, { at, version, past: past.slice(-MAX_PAST_VERSIONS), work: [] });
    return before?.work ?? [];
  }

  function addWork(triggerId: string, subject: string, added: Work): void {
    const name = `${triggerId} ${subject}`;
    const row = subjects.get(name);
    if (row) subjects.set(name, { ...row, work: [...row.work, added].slice(-LIMITS.queuedMessages) });
  }

  function rowOf(triggerId: string, { key, text }: Identity) {
    const name = digestOf([triggerId, ...(key ?? [text])]);
    const now = clock.now();
    // After the clock is set back, a key still names the same event, but a text may well be a new one.
    return key
      ? { table: keys, name, isRecent: (at: number) => now - at < KEY_MEMORY_MS }
      : { table: texts, name, isRecent: (at: number) => Math.abs(now - at) < TEXT_MEMORY_MS };
  }

  return { hasSeen, remember, isPast, setVersion, addWork };
}
