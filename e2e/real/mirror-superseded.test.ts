// The mirror's rounds against a real server, while the hub removes what a round has yet to read.

import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { addGoal, contentsOf, openStore, restore, scratchFolder } from '../../hub/backup/homes.testing.ts';
import { Copy } from '../../hub/backup/mirror/copy.ts';
import { Database } from '../../hub/backup/mirror/database.ts';
import { startMirror } from '../../hub/backup/mirror/mirror.ts';
import { mirrorSource } from '../../hub/backup/mirror/source.ts';
import { CATALOG } from '../../hub/capabilities.ts';
import { systemClock } from '../../hub/lib/clock.ts';
import { Mongod } from '../backup/mongod.ts';
import { writeIn } from '../backup/support.ts';
import { testWith } from './rig/needs.ts';

testWith(['mongod'], 'a goal that ends during a round is never mirrored without its snapshot', async () => {
  const [mongod, home] = [new Mongod(), scratchFolder()];
  onTestFinished(() => mongod.dispose());
  const [store, database] = [await openStore(home), new Database((await mongod.start()).newUri())];
  const endGoal = await addGoal(home, store);
  const ended = { id: 'first', end: { state: 'completed' } };
  // It is sent first, so the goal ends after the tables were read and before its snapshot is.
  writeIn(home, 'attachments/ct_1/a.txt', 'a');
  const { put, commit } = Copy.prototype;
  vi.spyOn(Copy.prototype, 'put').mockImplementationOnce(async function (...item) {
    await endGoal(ended);
    return put.apply(this, item);
  });
  const restored = [];
  vi.spyOn(Copy.prototype, 'commit').mockImplementation(async function (about) {
    await commit.call(this, about);
    const other = join(scratchFolder(), 'restored');
    await restore(other, mirrorSource(database, mirror.status().copy), async () => {});
    restored.push((await contentsOf(other)).tables.goals[0][1]);
  });

  const states = new Set();
  const events = { publish: () => states.add(mirror.status().state) };
  const hub = { home, catalog: CATALOG, store, events, clock: systemClock, log: { info() {} } };
  const mirror = startMirror(hub, database, store.uncheckedTable('mirror'));
  onTestFinished(() => mirror.stop().then(() => store.close()));
  await expect.poll(() => mirror.status().state, { timeout: 60_000 }).toBe('synced');
  expect(restored[0]).toEqual(ended);
  expect(states).not.toContain('failing');
});
