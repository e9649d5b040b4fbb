// Time in which the hub is running. The date jumps, and on some systems timers count the machine's sleep too.
import type { Cancel, Clock } from './clock.ts';

/** Time is counted in timers of this length, so a sleep or a jump adds no more than one. */
export const STEP_MS = 5000;

export function afterAwake(clock: Clock, delayMs: number, run: () => void): Cancel {
  const step = (leftMs: number): Cancel =>
    clock.after(Math.min(leftMs, STEP_MS), () => {
      if (leftMs > STEP_MS) cancel = step(leftMs - STEP_MS);
      else run();
    });
  let cancel = step(delayMs);
  return () => cancel();
}
