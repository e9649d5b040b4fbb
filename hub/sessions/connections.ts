import type { Session } from '../../core/session/session.ts';
import { goOff, isOccupied, noteClientLeft, silentAt } from '../../core/session/state.ts';
import type { LinkState } from '../../core/session/view.ts';
import type { Cancel, Clock } from '../lib/clock.ts';
import { Signal } from '../lib/signal.ts';
import type { Holds } from './holds.ts';
import type { Registry } from './registry.ts';
import type { Waits } from './waits.ts';

/** How long servers get to find a hub that has just started. They try at least every five seconds. */
const RECONNECT_GRACE_MS = 20_000;
const RECHECK_MS = 60_000;

interface ConnectionsParts {
  registry: Registry;
  waits: Waits;
  holds: Holds;
  clock: Clock;
}

/** Knows which MCP servers are attached, and turns a session OFF when its agent has left or fallen silent. */
export class Connections {
  /** The sessions of this server have become linked or unlinked. */
  readonly changed = new Signal<string>();
  readonly #parts: ConnectionsParts;
  readonly #links = new Map<string, number>();
  readonly #timers = new Map<string, Cancel>();
  readonly #cancelGrace: Cancel;
  #stopped = false;

  constructor(parts: ConnectionsParts) {
    this.#parts = parts;
    const { registry, waits, clock } = parts;
    registry.changed.subscribe(({ after }) => this.#watch(after.token));
    waits.closed.subscribe((token) => this.#watch(token));
    const startedAt = clock.now();
    this.#cancelGrace = clock.after(RECONNECT_GRACE_MS, () => this.#afterGrace(startedAt));
  }

  linkOf(session: Session): LinkState {
    const { token, serverId } = session;
    const linked = serverId !== undefined && this.#links.has(serverId);
    return { linked, pendingWait: this.#parts.waits.callOf(token) !== undefined };
  }

  attach(serverId: string): Cancel {
    this.#links.set(serverId, (this.#links.get(serverId) ?? 0) + 1);
    this.changed.emit(serverId);
    return () => this.#detach(serverId);
  }

  stop(): void {
    this.#stopped = true;
    this.#cancelGrace();
    for (const cancel of this.#timers.values()) cancel();
  }

  #detach(serverId: string): void {
    const { registry, waits, holds } = this.#parts;
    const links = (this.#links.get(serverId) ?? 1) - 1;
    if (links > 0) this.#links.set(serverId, links);
    if (links > 0 || this.#stopped) return;
    this.#links.delete(serverId);
    holds.forget(serverId);
    for (const { token } of registry.findBy('server', serverId)) {
      waits.drop(token);
      registry.change(token, noteClientLeft);
    }
    this.changed.emit(serverId);
  }

  /** Finds the sessions whose server went away while no hub was there to see it. */
  #afterGrace(startedAt: number): void {
    const { registry } = this.#parts;
    for (const session of registry.all().filter(isOccupied)) {
      const { token, serverId, lastContactAt } = session;
      const { linked, pendingWait } = this.linkOf(session);
      if (serverId && !linked && !pendingWait && lastContactAt < startedAt)
        registry.change(token, noteClientLeft);
      else if (!this.#timers.has(token)) this.#watch(token);
    }
  }

  #watch(token: string, atLeastMs = 1000): void {
    const { registry, waits, clock } = this.#parts;
    this.#timers.get(token)?.();
    this.#timers.delete(token);
    const session = registry.get(token);
    const dueAt =
      session && !this.#stopped && !waits.callOf(token) && silentAt(session, registry.contextOf(token));
    if (!dueAt) return;
    this.#timers.set(
      token,
      clock.after(Math.max(atLeastMs, dueAt - clock.now()), () => this.#onSilence(token)),
    );
  }

  #onSilence(token: string): void {
    const { registry, holds, waits } = this.#parts;
    const session = registry.get(token);
    if (!session || waits.callOf(token)) return;
    if (holds.isInLine(session)) this.#watch(token, RECHECK_MS);
    else registry.change(token, (tx) => goOff(tx, 'silent'));
  }
}
