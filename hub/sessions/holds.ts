import type { Client } from '../../clients/client.ts';
import {
  grownHoldMs,
  type HoldMemory,
  learnFromDeath,
  limitedHoldMs,
  RETRY_WITHIN_MS,
} from '../../core/session/holds.ts';
import type { Report } from '../../core/session/report.ts';
import type { Clock } from '../lib/clock.ts';
import type { Table } from '../store/table.ts';
import type { Registry } from './registry.ts';
import type { Waits } from './waits.ts';

interface HoldsParts {
  registry: Registry;
  waits: Waits;
  clock: Clock;
  memory: Table<HoldMemory>;
}

interface LastCall {
  id: string;
  ending: 'held' | 'died';
  holdMs: number;
  ageMs: number;
  endedAt: number;
}

/** Chooses the hold of each wait, from what became of the one before. */
export class Holds {
  readonly #parts: HoldsParts;
  readonly #last = new Map<string, LastCall>();

  constructor(parts: HoldsParts) {
    this.#parts = parts;
    parts.registry.left.subscribe((token) => this.forgetLastCall(token));
    parts.waits.closed.subscribe(({ token, call, holdMs, ending }) => {
      const endedAt = parts.clock.now();
      if (ending === 'cut') this.#last.delete(token);
      else this.#last.set(token, { id: call.id, ending, holdMs, ageMs: endedAt - call.openedAt, endedAt });
    });
  }

  /** The person has spoken in the client, so it was they who stopped the last call. */
  forgetLastCall(token: string): void {
    this.#last.delete(token);
  }

  /** `configuredMs` is `PCHAT_HOLD_MS`; `report` is absent in a renewal. */
  choose(
    token: string,
    call: { id: string; client: Client; configuredMs?: number; report?: Report },
  ): number {
    const { registry, clock, memory } = this.#parts;
    const { client, configuredMs, report } = call;
    const session = registry.require(token);
    const now = clock.now();
    const last = this.#last.get(token);
    this.#last.delete(token);

    const baseMs = configuredMs ?? client.mcp.holdMs;
    // An install that raises the client's limit changes the base too, and so starts with a clean slate.
    const key = `${client.id} ${baseMs}`;
    const isRetry = !report || report.digest === session.report?.digest || session.hooks !== undefined;
    if (last?.ending === 'died' && last.id !== call.id && isRetry && now - last.endedAt < RETRY_WITHIN_MS) {
      memory.set(key, learnFromDeath(memory.get(key), last.ageMs, now));
    }

    // A hold past the limit may end the turn, so it is tried only where a hook would bring the agent back.
    const grows = client.id === 'cursor' && configuredMs === undefined && session.hooks !== undefined;
    if (grows && last?.ending === 'held' && !report) {
      registry.change(token, (tx) => {
        tx.session.grownHoldMs = grownHoldMs(last.holdMs);
      });
    }
    return limitedHoldMs((grows && registry.require(token).grownHoldMs) || baseMs, memory.get(key), now);
  }
}
