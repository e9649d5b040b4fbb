import { randomUUID } from 'node:crypto';
import type { Decision } from '../../core/requests/request.ts';
import type { Cancel, Clock } from '../lib/clock.ts';
import type { Asking, Requests } from './requests.ts';

/** A run may have been started by a trigger, with nobody near, and has a lease to keep. */
const PATIENCE_MS = 15 * 60_000;

/** The turns of headless runs that may ask. A turn's hook names it by an id, since a command line is no secret. */
export class RunTurns {
  readonly #turns = new Map<string, { token: string; secrets: string[]; over: AbortController }>();
  readonly #requests: Requests;
  readonly #clock: Clock;

  constructor(requests: Requests, clock: Clock) {
    this.#requests = requests;
    this.#clock = clock;
  }

  begin(token: string, secrets: string[]): { id: string; end: Cancel } {
    const id = randomUUID();
    this.#turns.set(id, { token, secrets, over: new AbortController() });
    return { id, end: () => this.#end(id) };
  }

  /** With no decision the CLI refuses the tool and goes on. Once one request has gone unanswered, so do the rest. */
  async ask(id: string, asking: Omit<Asking, 'token'>, signal: AbortSignal): Promise<Decision | undefined> {
    const turn = this.#turns.get(id);
    if (!turn) return undefined;
    const { token, secrets, over } = turn;
    const cancel = this.#clock.after(PATIENCE_MS, () => this.#end(id));
    // A run has no prompt of its own to hide.
    const own = { ...asking, token, secrets, hidesPrompt: false };
    return this.#requests.ask(own, AbortSignal.any([signal, over.signal])).finally(cancel);
  }

  #end(id: string): void {
    this.#turns.get(id)?.over.abort();
    this.#turns.delete(id);
  }
}
