import type { Clock } from './clock.ts';

/** Resolves after `delayMs`, or as soon as the signal aborts. */
export function rest(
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
