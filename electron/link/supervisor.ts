import type { Cancel, Clock } from '../../hub/lib/clock.ts';
import { Signal } from '../../hub/lib/signal.ts';
import type { Log } from '../../hub/log.ts';

const RESTART_AFTER_MS = [2000, 10_000];
const SLOWEST_RESTART_MS = 60_000;
const CHECK_EVERY_MS = 60_000;

export type LinkState = 'starting' | 'up' | 'broken';

export interface Connection {
  /** Rejects unless a call reaches the hub and its answer comes back. */
  roundTrip(): Promise<void>;
  closed: Promise<void>;
  close(): Promise<void>;
}

interface Parts {
  connect(): Promise<Connection>;
  clock: Clock;
  log: Log;
}

/** Keeps one MCP server running as a client would, so that the tray's dot says what an agent would find. */
export class Supervisor {
  readonly changed = new Signal();
  state: LinkState = 'starting';
  readonly #parts: Parts;
  #connection: Connection | undefined;
  #failures = 0;
  #isChecking = false;
  #isStopped = false;
  #cancelNext: Cancel = () => {};

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  checkNow(): void {
    if (this.#isChecking || this.#isStopped) return;
    this.#cancelNext();
    this.#isChecking = true;
    this.#check().then(
      () => this.#settle('up', CHECK_EVERY_MS),
      (error: unknown) => this.#fail(error),
    );
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    this.#cancelNext();
    await this.#disconnect();
  }

  async #check(): Promise<void> {
    const survivor = this.#connection;
    await (survivor ?? (await this.#connect())).roundTrip();
    // Only a server that has lasted clears the count, or one that dies after each start would never slow down.
    if (survivor) this.#failures = 0;
  }

  async #connect(): Promise<Connection> {
    const connection = await this.#parts.connect();
    this.#connection = connection;
    void connection.closed.then(() => {
      if (this.#connection === connection && !this.#isChecking) this.#fail(new Error('The server exited.'));
    });
    return connection;
  }

  #fail(error: unknown): void {
    if (!this.#isStopped) this.#parts.log.error('MCP link broken', error);
    void this.#disconnect();
    this.#settle('broken', RESTART_AFTER_MS[this.#failures++] ?? SLOWEST_RESTART_MS);
  }

  #settle(state: LinkState, nextCheckMs: number): void {
    this.#isChecking = false;
    this.#cancelNext();
    if (this.#isStopped) {
      void this.#disconnect();
      return;
    }
    this.#cancelNext = this.#parts.clock.after(nextCheckMs, () => this.checkNow());
    if (this.state === state) return;
    this.state = state;
    this.changed.emit();
  }

  async #disconnect(): Promise<void> {
    const connection = this.#connection;
    this.#connection = undefined;
    await connection?.close();
  }
}
