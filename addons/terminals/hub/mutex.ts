import pLimit from 'p-limit';

const MAX_WAITING = 100;

/** Lets callers through one at a time, in the order that they came. */
export class Mutex {
  readonly #queue = pLimit(1);

  /** Resolves to the function that releases it, or to undefined if the queue is full or `deadline` comes first. */
  async acquire(deadline: number): Promise<(() => void) | undefined> {
    if (this.#queue.pendingCount >= MAX_WAITING) return undefined;
    return new Promise((resolve) => {
      let isLate = false;
      const timer = setTimeout(() => {
        isLate = true;
        resolve(undefined);
      }, deadline - performance.now());
      void this.#queue(async () => {
        clearTimeout(timer);
        if (!isLate) await new Promise<void>((release) => resolve(release));
      });
    });
  }
}
