import type { Table } from '../store/table.ts';
import type { RunBook } from './book.ts';

const DEFAULT_AT_ONCE = 3;

/** Who may work now: so many runs at once, none that Pause all holds, and never two that name the same resource. */
export class Places {
  readonly #book: RunBook;
  readonly #limits: Table<number>;
  readonly #isPaused: (token: string) => boolean;
  readonly #working = new Set<string>();
  readonly #inLine = new Map<string, () => void>();

  constructor(book: RunBook, limits: Table<number>, isPaused: (token: string) => boolean) {
    this.#book = book;
    this.#limits = limits;
    this.#isPaused = isPaused;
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
      this.#inLine.set(token, resolve);
      this.admit();
      if (this.#inLine.has(token)) onWait(this.#isPaused(token) ? 'allPaused' : 'queued');
    });
  }

  leave(token: string): void {
    this.#inLine.delete(token);
    this.#working.delete(token);
    this.admit();
  }

  admit(): void {
    for (const [token, start] of this.#inLine) {
      if (this.#working.size >= this.maxAtOnce) return;
      if (this.#isPaused(token) || this.#needsWhatIsHeld(token)) continue;
      this.#inLine.delete(token);
      this.#working.add(token);
      start();
    }
  }

  /** Resources go with the lease, so they stay held between turns and across a restart. */
  #needsWhatIsHeld(token: string): boolean {
    const wanted = this.#book.find(token)?.spec.resources ?? [];
    if (wanted.length === 0) return false;
    return this.#book
      .all()
      .filter((other) => other.token !== token && (other.lease || this.#working.has(other.token)))
      .some(({ spec }) => spec.resources.some((name) => wanted.includes(name)));
  }
}
