import pLimit, { type LimitFunction } from 'p-limit';
import { ApiError } from '../../../../core/errors.ts';
import { KeyedQueue } from '../../../../hub/lib/keyed-queue.ts';

const MAX_WAITING = 100;

/** One chat's requests run in order of arrival, and only so many agents run at once. */
export class RequestQueue {
  readonly #slots: LimitFunction;
  readonly #byChat = new KeyedQueue<string | symbol>();
  readonly #open = new Set<Promise<void>>();

  constructor(maxConcurrent: number) {
    this.#slots = pLimit(maxConcurrent);
  }

  async run(key: string | undefined, task: () => Promise<void>): Promise<void> {
    if (this.#open.size - this.#slots.activeCount >= MAX_WAITING) {
      throw new ApiError(429, 'too_many_requests', {
        en: `${MAX_WAITING} requests are already waiting for their turn.`,
        zh: `已有 ${MAX_WAITING} 个请求在排队。`,
      });
    }
    // A request takes a slot only once its chat is free, so one busy chat cannot hold them all.
    const done = this.#byChat.run(key ?? Symbol(), () => this.#slots(task));
    this.#open.add(done);
    await done.finally(() => this.#open.delete(done));
  }

  async idle(): Promise<void> {
    while (this.#open.size > 0) await Promise.allSettled([...this.#open, new Promise(setImmediate)]);
  }
}
