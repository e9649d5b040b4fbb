import { setFlagsFromString } from 'node:v8';

/**
 * V8 sizes its heap for throughput, and a burst of calls leaves a mostly idle hub 40 MB larger. Call this
 * before loading the hub, since loading is such a burst.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--heap-growing-percent=30');
}
