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
