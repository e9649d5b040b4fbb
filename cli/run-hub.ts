import { setFlagsFromString } from 'node:v8';
import type { Hub } from '../hub/hub.ts';

/**
 * V8 sizes its heap for throughput, and a burst of calls leaves a mostly idle hub 40 MB larger. Call this
 * before loading the hub, since loading is such a burst.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--heap-growing-percent=30');
}

/** Ties a hub to this process. Ctrl+C is the person quitting; any other signal may be a restart. */
export async function runUntilStopped(hub: Hub): Promise<void> {
  process.on('SIGINT', () => void hub.stop('quit'));
  for (const signal of ['SIGTERM', 'SIGHUP']) process.on(signal, () => void hub.stop('handover'));
  // A terminal or a pipe that closes must not take the hub with it.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  process.on('unhandledRejection', (error) => hub.log.error('unhandled rejection', error));
  process.on('uncaughtExceptionMonitor', (error) => hub.log.error('crashed', error));
  await hub.stopped;
}
