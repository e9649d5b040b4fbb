import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 1;

/** Await what it returns at each step of a long read, and a reply never waits behind more than a slice. */
export function periodicYield(): () => Promise<void> | undefined {
  let sliceEnd = performance.now() + SLICE_MS;
  return () => {
    if (performance.now() < sliceEnd) return;
    return setImmediate().then(() => {
      sliceEnd = performance.now() + SLICE_MS;
    });
  };
}
