import { MAX_DELAY_MS } from '../../core/settings.ts';

export type Cancel = () => void;

/** Passed in, so that a simulation can run a night in a moment. */
export interface Clock {
  now(): number;
  after(delayMs: number, run: () => void): Cancel;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  after(delayMs, run) {
    const timer = setTimeout(run, Math.max(0, Math.min(delayMs, MAX_DELAY_MS)));
    return () => clearTimeout(timer);
  },
};

export function localDay(now: number): string {
  const date = new Date(now);
  return `${date.getFullYear()}-${date.getMonth() + 1}-${date.getDate()}`;
}

/** Uptime is counted in timers of this length, so a sleep or a jump adds no more than one. */
export const UPTIME_STEP_MS = 5000;

/** Counts only time in which the hub runs. The date jumps, and on some systems timers count the machine's sleep too. */
export function afterUptime(clock: Clock, delayMs: number, run: () => void): Cancel {
  const step = (leftMs: number): Cancel =>
    clock.after(Math.min(leftMs, UPTIME_STEP_MS), () => {
      if (leftMs > UPTIME_STEP_MS) cancel = step(leftMs - UPTIME_STEP_MS);
      else run();
    });
  let cancel = step(delayMs);
  return () => cancel();
}

/** Resolves after `delayMs`, or as soon as the signal aborts. */
export function sleep(
  { hub, signal }: { hub: { clock: Clock }; signal: AbortSignal },
  delayMs: number,
): Promise<void> {
  return new Promise((resolve) => {
    const finish = (): void => {
      cancel();
      signal.removeEventListener('abort', finish);
      resolve();
    };
    const cancel = hub.clock.after(signal.aborted ? 0 : delayMs, finish);
    signal.addEventListener('abort', finish);
  });
}

/** The wait before another try: `firstMs`, doubled for each failure in a row. */
export function backOffMs(failures: number, firstMs: number, longestMs: number): number {
  return Math.max(firstMs, Math.min(firstMs * 2 ** failures, longestMs));
}
