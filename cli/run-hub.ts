import type { Hub } from '../hub/hub.ts';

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
