import pLimit from 'p-limit';

const MAX_WAITING = 100;

/** Lets callers through one at a time, in the order that they came. */
export class Turns {
  readonly #inTurn = pLimit(1);

  /** Resolves to the function that ends the turn, or to undefined if the line is full or `deadline` comes first. */
  async take(deadline: number): Promise<(() => void) | undefined> {
    if (this.#inTurn.pendingCount >= MAX_WAITING) return undefined;
    return new Promise((resolve) => {
      let isLate = false;
      const timer = setTimeout(() => {
        isLate = true;
        resolve(undefined);
      }, deadline - performance.now());
      void this.#inTurn(async () => {
        clearTimeout(timer);
        if (!isLate) await new Promise<void>((release) => resolve(release));
      });
    });
  }
}
