import { setTimeout as sleep } from 'node:timers/promises';
import { stopHub } from '../../core/api/hub.ts';
import { homePaths } from '../../host/home.ts';
import { HubClient } from '../../host/hub-client.ts';
import { isHomeLocked } from './lock.ts';

const STOP_WITHIN_MS = 30_000;

/** Returns once no hub is writing to this home. One that is still starting is stopped when it answers. */
export async function stopHubOf(home: string): Promise<void> {
  const hub = new HubClient({ PCHAT_HOME: home });
  const deadline = Date.now() + STOP_WITHIN_MS;
  try {
    while (await isHomeLocked(homePaths(home).locks)) {
      if (Date.now() > deadline) throw new Error(`The hub of ${home} does not stop.`);
      await hub.call(stopHub, { reason: 'quit' }, AbortSignal.timeout(5000)).catch(() => {});
      await sleep(50);
    }
  } finally {
    hub.close();
  }
}
