import type { Cancel, Clock } from '../../../../hub/lib/clock.ts';
import type { BrainHealth } from '../../core/api.ts';

const DEGRADED_AT = { failures: 4, timeouts: 2 };
const RESTART_AT = { failures: 8, timeouts: 5 };
/** Time for one good answer to show that the trouble has passed, as a rate limit does. */
const RESTART_DEGRADED_AFTER_MS = 60_000;

type Report = Pick<
  BrainHealth,
  'status' | `consecutive${'Failures' | 'Timeouts'}` | `lastError${'Time' | 'Msg'}`
>;

/** Counts what goes wrong in a row, and asks for a restart when it does not stop. */
export class FailureCounter {
  readonly #clock: Clock;
  readonly #restart: () => void;
  #streak = { failures: 0, timeouts: 0 };
  #lastError = { lastErrorTime: 0, lastErrorMsg: '' };
  #cancelRestart: Cancel | undefined;

  constructor(clock: Clock, restart: () => void) {
    this.#clock = clock;
    this.#restart = restart;
  }

  succeeded(): void {
    this.#streak = { failures: 0, timeouts: 0 };
    this.#cancelRestart?.();
    this.#cancelRestart = undefined;
  }

  failed(kind: 'failures' | 'timeouts', message: string): void {
    this.#streak[kind]++;
    this.#lastError = { lastErrorTime: this.#clock.now(), lastErrorMsg: message.slice(0, 500) };
    if (this.#reached(RESTART_AT)) this.#restart();
    else if (this.#reached(DEGRADED_AT)) {
      this.#cancelRestart ??= this.#clock.after(RESTART_DEGRADED_AFTER_MS, this.#restart);
    }
  }

  report(): Report {
    return {
      status: this.#reached(DEGRADED_AT) ? 'degraded' : 'ok',
      consecutiveFailures: this.#streak.failures,
      consecutiveTimeouts: this.#streak.timeouts,
      ...this.#lastError,
    };
  }

  #reached({ failures, timeouts }: typeof DEGRADED_AT): boolean {
    return this.#streak.failures >= failures || this.#streak.timeouts >= timeouts;
  }
}
