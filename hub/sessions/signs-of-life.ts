import type { Session } from '../../core/session/session.ts';
import type { Cancel, Clock } from '../lib/clock.ts';
import { diff } from '../store/journal.ts';
import type { Table } from '../store/table.ts';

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
