import type { Client } from '../../clients/client.ts';
import { clientById } from '../../clients/clients.ts';
import {
  growHold,
  type HoldMemory,
  learnFromDeath,
  limitedHoldMs,
  retriesDeadCall,
} from '../../core/session/holds.ts';
import { SILENT_TIMEOUT_FLOOR_MS } from '../../core/session/receipts.ts';
import type { Report } from '../../core/session/report.ts';
import type { Session } from '../../core/session/session.ts';
import { type Call, planWait } from '../../core/session/wait.ts';
import type { Cancel, Clock } from '../lib/clock.ts';
import type { Table } from '../store/table.ts';
import type { ExpectedCalls } from './hooks.ts';
import type { Registry } from './registry.ts';
import type { Waits } from './waits.ts';

/** Time for a call to arrive by itself, as it does where the client runs calls side by side. */
const GRACE_MS = 1000;

interface HoldsParts {
  registry: Registry;
  waits: Waits;
  expectedCalls: ExpectedCalls;
  clock: Clock;
  memory: Table<HoldMemory>;
}

/** A chat that needs the server while another chat's wait holds it. */
interface Need {
  since: number;
  evictions: number;
}

/**
 * How long each wait holds. That goes by what became of the one before. A client may also run one call per server
 * at a time: until two calls have been seen to overlap, a wait is renewed early whenever another chat needs the
 * server. A mere renewal is no such need.
 */
export class Holds {
  readonly #parts: HoldsParts;
  /** The servers not yet known to run calls side by side. */
  readonly #serial = new Map<string, { client: string; needs: Map<string, Need>; cancel?: Cancel }>();
  readonly #parallel = new Set<string>();
  #unsubscribe: Cancel | undefined;

  constructor(parts: HoldsParts) {
    this.#parts = parts;
    parts.waits.opened.subscribe((token) => this.#schedule(parts.registry.get(token)?.serverId, 0));
  }

  /** `configuredMs` is `PCHAT_HOLD_MS`; `report` is absent in a renewal. */
  choose(
    token: string,
    given: { call: Call; client: Client; configuredMs?: number; report?: Report },
  ): number {
    const { registry, waits, clock, memory } = this.#parts;
    const { call, client, configuredMs, report } = given;
    const session = registry.require(token);
    const now = clock.now();
    const last = waits.takeLastCall(token);

    const baseMs = configuredMs ?? client.mcp.holdMs;
    // An install that raises the client's limit changes the base too, and so starts with a clean slate.
    const key = `${client.id} ${baseMs}`;
    if (last && retriesDeadCall(session, last, call, report, now))
      memory.set(key, learnFromDeath(memory.get(key), last.endedAt - last.openedAt, now));

    // A hold past the limit may end the turn, so it is tried only where a hook would bring the agent back.
    const grows = client.mcp.growsHold && configuredMs === undefined && session.hooks !== undefined;
    if (grows && last?.ending === 'expired' && !report)
      registry.change(token, (tx) => growHold(tx, last.holdMs));
    return limitedHoldMs((grows && registry.require(token).grownHoldMs) || baseMs, memory.get(key), now);
  }

  /** A call is on its way, and may need a server that a wait is holding. */
  makeRoom(): void {
    for (const serverId of this.#serial.keys()) this.#schedule(serverId, 0);
  }

  noteCall(serverId: string, client: string, token: string | undefined): void {
    if (this.#parallel.has(serverId) || !clientById(client).mcp.maybeSerial) return;
    const { registry, waits, clock } = this.#parts;
    // An older wait proves nothing: the client may have given up on it without a word.
    const overlaps = registry.findBy('server', serverId).some((other) => {
      const openedAt = waits.callOf(other.token)?.openedAt;
      return (
        other.token !== token && openedAt !== undefined && clock.now() - openedAt < SILENT_TIMEOUT_FLOOR_MS
      );
    });
    if (overlaps) {
      this.forget(serverId);
      this.#parallel.add(serverId);
    } else if (!this.#serial.has(serverId)) {
      this.#serial.set(serverId, { client, needs: new Map() });
      this.#unsubscribe ??= registry.changed.subscribe(({ after }) => this.#schedule(after.serverId, 0));
    }
  }

  /** Its next call may be standing in line behind another chat's wait, so its silence means nothing. */
  isInLine({ serverId, dialogueState }: Session): boolean {
    if (!serverId || dialogueState !== 'WAITING' || !this.#serial.has(serverId)) return false;
    return this.#parts.registry
      .findBy('server', serverId)
      .some(({ token }) => this.#parts.waits.callOf(token));
  }

  forget(serverId: string): void {
    this.#serial.get(serverId)?.cancel?.();
    this.#serial.delete(serverId);
    this.#parallel.delete(serverId);
  }

  stop(): void {
    for (const serverId of [...this.#serial.keys()]) this.forget(serverId);
    this.#unsubscribe?.();
  }

  #schedule(serverId: string | undefined, delayMs: number): void {
    const server = serverId && this.#serial.get(serverId);
    if (!server) return;
    server.cancel?.();
    server.cancel = this.#parts.clock.after(delayMs, () => this.#review(serverId));
  }

  #review(serverId: string): void {
    const { registry, waits, clock, expectedCalls } = this.#parts;
    const server = this.#serial.get(serverId);
    if (!server) return;
    const now = clock.now();
    const sessions = registry.findBy('server', serverId);

    const dueAt = new Map<string, number>(expectedCalls.newCalls(server.client).map((id) => [id, now]));
    for (const session of sessions) {
      if (session.dialogueState !== 'WAITING' || waits.callOf(session.token)) continue;
      const plan = planWait(session, registry.contextOf(session.token));
      const at = plan.action === 'hold' ? plan.wakeAt : now;
      if (at !== undefined) dueAt.set(session.token, at);
    }
    const due = [...dueAt].filter(([, at]) => at <= now).map(([id]) => id);
    server.needs = new Map(due.map((id) => [id, server.needs.get(id) ?? { since: now, evictions: 0 }]));

    // Once everyone in line has had a turn, a call that still has not come is not coming.
    const needs = [...server.needs.values()].filter(({ evictions }) => evictions <= sessions.length);
    const pressing = needs.filter(({ since }) => now - since >= GRACE_MS);
    const holder = sessions.find(({ token }) => waits.callOf(token));
    if (holder && pressing.length > 0) {
      for (const need of pressing) need.evictions += 1;
      waits.renewEarly(holder.token);
      return;
    }
    const later = [...dueAt.values(), ...needs.map(({ since }) => since + GRACE_MS)].filter((at) => at > now);
    if (later.length > 0) this.#schedule(serverId, Math.min(...later) - now);
  }
}
