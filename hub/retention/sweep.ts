import { join } from 'node:path';
import { brainPaths } from '../../addons/brain/hub/paths.ts';
import type { Swept } from '../../core/api/retention.ts';
import { homePaths } from '../../host/home.ts';
import type { Hub } from '../hub.ts';
import { periodicYield } from '../lib/yield.ts';
import { neededSnapshots } from '../sessions/retired.ts';
import { BOUNDS, DAY_MS } from './bounds.ts';
import { retireOldSessions } from './evict.ts';
import { entriesOf, hasDamage, removeIfOlder, removeTemporaries } from './files.ts';
import { removeOldImages } from './images.ts';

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

// What a kill, or a removed trigger, leaves behind and nothing reads again.

/** A goal's id. */
const SNAPSHOT = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;
const TRIGGER_LOG = /^(trigger-(tr_[0-9a-f]{12}))\.jsonl$/;

export async function removeLeftovers(hub: Hub): Promise<void> {
  const { home, clock } = hub;
  const { data, attachments } = homePaths(home);
  const before = clock.now() - BOUNDS.graceMs;
  await removeTemporaries(home, 0, before);
  const brain = join(brainPaths(home).settings, '..');
  for (const folder of [data, attachments, brain, join(home, 'secrets')])
    await removeTemporaries(folder, 1, before);
  // After damage, a file that no row names may be what the person needs to recover.
  if (hasDamage(home)) return;
  await removeLooseSnapshots(hub);
  await removeLooseTriggerLogs(hub);
}

async function removeLooseSnapshots({ home, clock, store, sessions }: Hub): Promise<void> {
  const { snapshots } = homePaths(home);
  const found = (await entriesOf(snapshots)).filter(
    (entry) => entry.isDirectory() && SNAPSHOT.test(entry.name),
  );
  const needed = neededSnapshots(store.uncheckedTable('goals').values(), sessions.registry.retired.all());
  // A goal's end counts only once it is on disk.
  await store.saved();
  for (const { name } of found) {
    // A day, since a goal gets its row only after its floors have been measured.
    if (!needed.has(name)) await removeIfOlder(join(snapshots, name), clock.now() - DAY_MS);
  }
}

async function removeLooseTriggerLogs({ home, store }: Hub): Promise<void> {
  for (const { name } of await entriesOf(join(homePaths(home).data, 'history'))) {
    const [, log, id] = TRIGGER_LOG.exec(name) ?? [];
    if (log && id && !store.uncheckedTable('triggers').has(id)) store.removeLog(log);
  }
  await store.saved();
}
