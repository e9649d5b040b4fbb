import { join } from 'node:path';
import type { Swept } from '../../core/api/retention.ts';
import { homePaths } from '../../host/home.ts';
import { type DataCatalog, foldersInUse } from '../data.ts';
import type { Hub } from '../hub.ts';
import { periodicYield } from '../lib/yield.ts';
import { BOUNDS, DAY_MS } from './bounds.ts';
import { retireOldSessions } from './evict.ts';
import { entriesOf, hasDamage, removeIfOlder, removeTemporaries } from './files.ts';
import { removeOldImages } from './images.ts';

/** Applies the bounds that no write applies as it goes. */
export async function sweep(hub: Hub): Promise<Swept> {
  // First what frees space without needing any.
  const imagesRemoved = await removeOldImages(hub);
  await removeLeftovers(hub);
  for (const logs of hub.catalog.rowLogs) await trimLogs(hub, logs);
  const retired = await retireOldSessions(hub);
  if (retired + imagesRemoved > 0) hub.log.info('swept', { retired, imagesRemoved });
  return { retired, imagesRemoved };
}

type RowLogs = DataCatalog['rowLogs'][number];

async function trimLogs({ store }: Hub, { table, prefix, maxEntries }: RowLogs): Promise<void> {
  const yieldIfDue = periodicYield();
  for (const [key] of [...store.uncheckedTable(table).entries()]) {
    let count = 0;
    for await (const { seq } of store.history(prefix + key)) {
      if (++count > maxEntries) {
        store.removeLog(prefix + key, seq);
        break;
      }
      await yieldIfDue();
    }
  }
  await store.saved();
}

/** What a kill, or a removed row, leaves behind and nothing reads again. */
async function removeLeftovers(hub: Hub): Promise<void> {
  const { home, clock, catalog } = hub;
  const before = clock.now() - BOUNDS.graceMs;
  await removeTemporaries(home, 0, before);
  const places = catalog.files.filter(({ userMade, relocated }) => !userMade && !relocated);
  const folders = ['data', 'attachments', 'secrets', ...places.flatMap(({ place }) => place.split('/', 1))];
  for (const folder of new Set(folders)) await removeTemporaries(join(home, folder), 1, before);
  // After damage, a file that no row names may be what the person needs to recover.
  if (hasDamage(home)) return;
  for (const folder of catalog.folders) await removeLooseFolders(hub, folder);
  for (const logs of catalog.rowLogs) await removeLooseLogs(hub, logs);
}

async function removeLooseFolders(hub: Hub, folder: DataCatalog['folders'][number]): Promise<void> {
  const { home, clock, store, sessions } = hub;
  const [parent, ours] = [join(home, folder.parent), new RegExp(`^${folder.namePattern}$`)];
  const found = (await entriesOf(parent)).filter((entry) => entry.isDirectory() && ours.test(entry.name));
  const rows = store.uncheckedTable(folder.table).values();
  const needed = foldersInUse(folder, rows, sessions.registry.retired.all());
  // A row has given up its folder only once that is on disk.
  await store.saved();
  // A day, since a folder may be made long before its row.
  for (const { name } of found)
    if (!needed.has(name)) await removeIfOlder(join(parent, name), clock.now() - DAY_MS);
}

async function removeLooseLogs({ home, store }: Hub, { table, prefix, keyPattern }: RowLogs): Promise<void> {
  const ours = new RegExp(`^${prefix}(${keyPattern})\\.jsonl$`);
  for (const { name } of await entriesOf(join(homePaths(home).data, 'history'))) {
    const key = ours.exec(name)?.[1];
    if (key && !store.uncheckedTable(table).has(key)) store.removeLog(prefix + key);
  }
  await store.saved();
}
