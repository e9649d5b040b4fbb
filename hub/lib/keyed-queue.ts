import pLimit, { type LimitFunction } from 'p-limit';

/** Jobs under one key run one at a time, in order of arrival. A key with no job costs nothing. */
export class KeyedQueue<Key> {
  readonly #lines = new Map<Key, { inTurn: LimitFunction; jobs: number }>();

  async run<Result>(key: Key, job: () => Promise<Result>): Promise<Result> {
    const line = this.#lines.get(key) ?? { inTurn: pLimit(1), jobs: 0 };
    this.#lines.set(key, line);
    line.jobs++;
    try {
      return await line.inTurn(job);
    } finally {
      if (--line.jobs === 0) this.#lines.delete(key);
    }
  }
}
