import type { Hub } from '../hub.ts';
import type { Cancel } from '../lib/clock.ts';
import { BOUNDS } from './bounds.ts';

/** Only a hub in use grows, so activity is what makes a sweep due, and an idle hub has no timer for it. */
export function sweepAfterActivity(
  { events, clock }: Pick<Hub, 'events' | 'clock'>,
  sweep: () => void,
): Cancel {
  let lastAt = Number.NEGATIVE_INFINITY;
  let cancel: Cancel | undefined;
  const unsubscribe = events.subscribe(() => {
    if (Math.abs(clock.now() - lastAt) < BOUNDS.sweepEveryMs) return;
    lastAt = clock.now();
    cancel?.();
    cancel = clock.after(BOUNDS.sweepDelayMs, sweep);
  });
  return () => {
    unsubscribe();
    cancel?.();
  };
}
