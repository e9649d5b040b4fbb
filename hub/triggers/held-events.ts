import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { ApiError } from '../../core/errors.ts';
import type { Store } from '../store/store.ts';
import type { Table } from '../store/table.ts';

const MAX_EVENTS = 1000;
/** They are part of the live state, which is all in memory. */
const MAX_CHARS = 20_000_000;

const heldEvent = z.object({
  triggerId: z.string(),
  kind: z.string(),
  summary: z.string(),
  text: z.string(),
  author: z.string().optional(),
  about: z.object({ subject: z.string(), version: z.string() }).optional(),
});
export type HeldEvent = z.infer<typeof heldEvent>;

/** The events that came under Pause all, until they have become work. */
export class HeldEvents {
  readonly #table: Table<HeldEvent>;

  static async open(store: Store): Promise<HeldEvents> {
    return new HeldEvents(await store.table('heldEvents', heldEvent));
  }

  private constructor(table: Table<HeldEvent>) {
    this.#table = table;
  }

  /** Oldest first, each with its key. */
  all(): [string, HeldEvent][] {
    return [...this.#table.entries()];
  }

  has(key: string): boolean {
    return this.#table.has(key);
  }

  add(event: HeldEvent): void {
    const chars = [...this.#table.values(), event].reduce((sum, { text }) => sum + text.length, 0);
    if (this.#table.size >= MAX_EVENTS || chars > MAX_CHARS) {
      const limit = `${MAX_EVENTS} events or ${MAX_CHARS} characters`;
      throw new ApiError(429, 'queue_full', `All is paused, and what is held is at its limit of ${limit}.`);
    }
    this.#table.set(randomUUID(), heldEvent.parse(event));
  }

  remove(key: string): void {
    this.#table.delete(key);
  }
}
