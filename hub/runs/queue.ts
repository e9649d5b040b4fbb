import type { Hub } from '../hub.ts';
import type { Table } from '../store/table.ts';
import type { RunRecords } from './records.ts';

const DEFAULT_AT_ONCE = 3;

/** Who may work now: so many runs at once, none that Pause all holds, and never two that name the same resource. */
export class RunQueue {
  readonly #hub: Hub;
  readonly #records: RunRecords;
  readonly #limits: Table<number>;
  readonly #working = new Set<string>();
  readonly #waiting = new Map<string, () => void>();

  constructor(hub: Hub, records: RunRecords, limits: Table<number>) {
    this.#hub = hub;
    this.#records = records;
    this.#limits = limits;
  }

  get maxAtOnce(): number {
    return this.#limits.get('atOnce') ?? DEFAULT_AT_ONCE;
  }

  set maxAtOnce(count: number) {
    this.#limits.set('atOnce', count);
    this.admit();
  }

  /** Resolves when it is this run's turn. `leave` must follow, even if this rejects. */
  enter(token: string, signal: AbortSignal, onWait: (why: 'allPaused' | 'queued') => void): Promise<void> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      signal.addEventListener('abort', () => reject(signal.reason), { once: true });
      this.#waiting.set(token, resolve);
      this.admit();
      if (this.#waiting.has(token)) onWait(this.#isPaused(token) ? 'allPaused' : 'queued');
    });
  }

  leave(token: string): void {
    this.#waiting.delete(token);
    this.#working.delete(token);
    this.admit();
  }

  admit(): void {
    for (const [token, start] of this.#waiting) {
      if (this.#working.size >= this.maxAtOnce) return;
      if (this.#isPaused(token) || this.#needsWhatIsHeld(token)) continue;
      this.#waiting.delete(token);
      this.#working.add(token);
      start();
    }
  }

  /** A run that has begun is the person's to resume by itself, as any session is. */
  #isPaused(token: string): boolean {
    const { settings, sessions } = this.#hub;
    return (
      settings.current.allPaused &&
      (!this.#records.find(token)?.task || !!sessions.registry.get(token)?.paused)
    );
  }

  /** Resources go with the lease, so they stay held between turns and across a restart. */
  #needsWhatIsHeld(token: string): boolean {
    const wanted = this.#records.find(token)?.spec.resources ?? [];
    if (wanted.length === 0) return false;
    return this.#records
      .all()
      .filter((other) => other.token !== token && (other.lease || this.#working.has(other.token)))
      .some(({ spec }) => spec.resources.some((name) => wanted.includes(name)));
  }
}
