import { setTimeout as sleep } from 'node:timers/promises';
import type { HookAnswer, HookEvent } from '../../../core/api/hooks.ts';
import type { InputOf, OutputOf, Route } from '../../../core/api/route.ts';
import { holdAtHub, postToHub } from '../../../host/hub-post.ts';

/** A tool call waits for the hub's answer, and must not wait long. */
const DEADLINE_MS = 5000;
export const RETRY_MS = 500;

/** One chat's calls to the hub. None of them throws. */
export class HubLink {
  /** Spent, and not yet told. */
  tokens = 0;
  readonly #env: NodeJS.ProcessEnv;
  readonly #held = new Map<string, AbortController>();
  #told: Promise<unknown> = Promise.resolve();

  constructor(env: NodeJS.ProcessEnv) {
    this.#env = env;
  }

  /** Events reach the hub in the order in which they happened. Gives nothing when there is no hub. */
  tell(event: HookEvent): Promise<HookAnswer | undefined> {
    const options = { env: this.#env, signal: AbortSignal.timeout(DEADLINE_MS) };
    const telling = this.#told.then(async () => {
      const { tokens } = this;
      const answer = await postToHub<HookAnswer>('/api/agent/hook', { ...event, tokens }, options).catch(
        () => ({}),
      );
      if (answer) this.tokens -= tokens;
      return answer;
    });
    this.#told = telling;
    return telling;
  }

  /** Waits for an answer, from this hub or a later one. Gives nothing after a hang-up, or if `key` is held already. */
  async hold<R extends Route>(
    key: string,
    path: string,
    input: InputOf<R>,
  ): Promise<OutputOf<R> | undefined> {
    if (this.#held.has(key)) return undefined;
    const held = new AbortController();
    const { signal } = held;
    this.#held.set(key, held);
    // The hub must have heard what led up to this.
    await this.#told;
    while (!signal.aborted) {
      const answer = await holdAtHub(path, input as object, { env: this.#env, signal }).catch(() => ({}));
      if (answer && !signal.aborted) {
        this.#held.delete(key);
        return answer as OutputOf<R>;
      }
      await sleep(RETRY_MS);
    }
    return undefined;
  }

  isHolding(key: string): boolean {
    return this.#held.has(key);
  }

  /** Closes held calls, which the hub sees at once. */
  hangUp(which: (key: string) => boolean): void {
    for (const key of [...this.#held.keys()].filter(which)) {
      this.#held.get(key)?.abort();
      this.#held.delete(key);
    }
  }
}
