import type { Swept } from '../../core/api/retention.ts';
import type { Hub } from '../hub.ts';
import { periodicYield } from '../lib/yield.ts';
import { BOUNDS } from './bounds.ts';
import { removeOldImages } from './images.ts';
import { removeLeftovers } from './leftovers.ts';
import { retireOldSessions } from './retire.ts';

/** Applies the bounds that no write applies as it goes. */
export async function sweep(hub: Hub): Promise<Swept> {
  // First what frees space without needing any.
  const imagesRemoved = await removeOldImages(hub);
  await removeLeftovers(hub);
  await trimTriggerLogs(hub);
  const retired = await retireOldSessions(hub);
  if (retired + imagesRemoved > 0) hub.log.info('swept', { retired, imagesRemoved });
  return { retired, imagesRemoved };
}

async function trimTriggerLogs({ store }: Hub): Promise<void> {
  const yieldIfDue = periodicYield();
  for (const [id] of [...store.uncheckedTable('triggers').entries()]) {
    let count = 0;
    for await (const { seq } of store.history(`trigger-${id}`)) {
      if (++count > BOUNDS.triggerEvents) {
        store.removeLog(`trigger-${id}`, seq);
        break;
      }
      await yieldIfDue();
    }
  }
}
