// What changes all the time while an agent works, and so is stored only now and then.
import { isSpendingTime } from '../../core/session/breakers.ts';
import type { Session } from '../../core/session/session.ts';
import type { Cancel, Clock } from '../lib/clock.ts';
import { UPTIME_STEP_MS } from '../lib/clock.ts';
import { diff } from '../store/journal.ts';
import type { Table } from '../store/table.ts';

/** What a crash can leave uncounted. */
const STORE_EVERY_MS = 60_000;

/** Measures the time that sessions spend against their budgets. It has no timer while none does. */
export class WorkTime {
  readonly #clock: Clock;
  readonly #store: (token: string) => void;
  /** For each session that is spending: the reading up to which its time has been stored. */
  readonly #storedUpTo = new Map<string, number>();
  readonly #exempt = new Set<string>();
  #stepsMs = 0;
  #steppedAt = 0;
  #cancelStep: Cancel | undefined;

  /** `store` makes a change to the session, which takes in its time. */
  constructor(clock: Clock, store: (token: string) => void) {
    this.#clock = clock;
    this.#store = store;
  }

  /** In whole seconds, so that a change which alters nothing else seldom costs a write. */
  unstoredMs(token: string): number {
    const spentMs = this.#reading - (this.#storedUpTo.get(token) ?? this.#reading);
    return Math.max(0, spentMs - (spentMs % 1000));
  }

  /** The session is now stored like this, with `addedMs` taken in. */
  follow(session: Session, addedMs: number): void {
    const { token } = session;
    if (!isSpendingTime(session) || this.#exempt.has(token)) {
      this.#storedUpTo.delete(token);
      return;
    }
    if (!this.#cancelStep) this.#step();
    this.#storedUpTo.set(token, (this.#storedUpTo.get(token) ?? this.#reading) + addedMs);
  }

  /** For a run that waits for its turn, though its session says that it works. */
  exempt(token: string): Cancel {
    this.#exempt.add(token);
    this.#store(token);
    return () => {
      this.#exempt.delete(token);
      this.#store(token);
    };
  }

  forget(token: string): void {
    this.#storedUpTo.delete(token);
  }

  stop(): void {
    this.#cancelStep?.();
    this.#cancelStep = () => {};
  }

  get #reading(): number {
    return this.#stepsMs + Math.max(0, Math.min(this.#clock.now() - this.#steppedAt, UPTIME_STEP_MS));
  }

  #step(): void {
    this.#steppedAt = this.#clock.now();
    this.#cancelStep = this.#clock.after(UPTIME_STEP_MS, () => {
      this.#stepsMs += UPTIME_STEP_MS;
      this.#cancelStep = undefined;
      if (this.#storedUpTo.size > 0) this.#step();
      for (const token of [...this.#storedUpTo.keys()])
        if (this.unstoredMs(token) >= STORE_EVERY_MS) this.#store(token);
    });
  }
}

/** What every tool call changes, and a crash may lose. */
const FIELDS = ['lastContactAt', 'hooks.toolsRunning', 'stretch.spentMs'];
const STORE_AFTER_MS = 30_000;

/** Sessions that differ from their stored rows only in signs of life. Those wait, so that a tool call costs no sync. */
export class SignsOfLife {
  readonly #table: Table<Session>;
  readonly #clock: Clock;
  readonly #ahead = new Map<string, Session>();
  #cancel: Cancel | undefined;
  #isStopped = false;

  constructor(table: Table<Session>, clock: Clock) {
    this.#table = table;
    this.#clock = clock;
  }

  get(token: string): Session | undefined {
    return this.#ahead.get(token);
  }

  /** False if more than signs of life has changed, so that it has to be stored now. */
  hold(session: Session): boolean {
    const { token } = session;
    const patches = this.#table.has(token) ? diff([], this.#table.get(token), session) : undefined;
    if (this.#isStopped || !patches?.every(([path]) => FIELDS.includes(path.join('.')))) return false;
    this.#ahead.set(token, session);
    this.#cancel ??= this.#clock.after(STORE_AFTER_MS, () => this.#store());
    return true;
  }

  stop(): void {
    this.#isStopped = true;
    this.#store();
  }

  #store(): void {
    this.#cancel?.();
    this.#cancel = undefined;
    for (const [token, session] of this.#ahead) this.#table.set(token, session);
    this.#ahead.clear();
  }

  forget(token: string): void {
    this.#ahead.delete(token);
  }

  /** They may rest on changes that have been undone. */
  forgetAll(): void {
    this.#ahead.clear();
  }
}
