// The mirror's writer and reader against a real server that fails at each write in turn.

import { randomBytes } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, onTestFinished } from 'vitest';
import { contentsOf, openStore, restore, scratchFolder } from '../../hub/backup/homes.testing.ts';
import { Copy, claimCopy } from '../../hub/backup/mirror/copy.ts';
import { Database } from '../../hub/backup/mirror/database.ts';
import { mirrorSource } from '../../hub/backup/mirror/source.ts';
import { sync } from '../../hub/backup/mirror/sync.ts';
import { StoreView } from '../../hub/backup/store-view.ts';
import { CATALOG } from '../../hub/capabilities.ts';
import { dump, inDatabase, Mongod } from '../backup/mongod.ts';
import { writeIn } from '../backup/support.ts';
import { testWith } from './rig/needs.ts';

const mongod = new Mongod();
let started;
afterAll(() => mongod.dispose());

async function scene() {
  started ??= mongod.start();
  const [home, uri] = [scratchFolder(), (await started).newUri()];
  const [store, database] = [await openStore(home), new Database(uri)];
  onTestFinished(() => Promise.all([store.close(), database.close()]));
  const identity = store.uncheckedTable('mirror');
  return {
    ...{ home, uri, store, database, rows: store.uncheckedTable('rows') },
    async send() {
      await store.saved();
      const copy = await Copy.open(database, await claimCopy(database, store, identity));
      await sync({
        catalog: CATALOG,
        home,
        copy,
        view: new StoreView(join(home, 'data'), store.savedState()),
      });
    },
    async restored() {
      const other = scratchFolder();
      await restore(other, mirrorSource(database, identity.get('copy').id), async () => {});
      return other;
    },
  };
}

function failWrites(uri, mode) {
  const data = { failCommands: ['insert', 'update', 'delete', 'findAndModify'], errorCode: 8 };
  return inDatabase(uri, (db) => db.admin().command({ configureFailPoint: 'failCommand', mode, data }));
}

testWith(
  ['mongod'],
  'cut off at any write, the mirror holds the state before or the state after',
  async () => {
    const { home, uri, store, rows, send, restored } = await scene();
    await send();
    const outcomes = new Set();
    for (let writes = 0, isCut = true; isCut; writes++) {
      const before = await contentsOf(home);
      rows.delete(`row ${writes - 1}`);
      rows.set(`row ${writes}`, { text: 'x'.repeat(300_000) });
      rows.set('count', writes);
      for (const text of ['a', 'b'.repeat(700_000), 'c']) store.append('log', { at: 1, text });
      store.removeLog(`short ${writes - 1}`);
      store.append(`short ${writes}`, { at: 1 });
      await store.saved();
      const after = await contentsOf(home);

      await failWrites(uri, { skip: writes });
      isCut = await send().then(
        () => false,
        () => true,
      );
      await failWrites(uri, 'off');
      const held = JSON.stringify(await contentsOf(await restored()));
      outcomes.add(`${isCut} ${[before, after].findIndex((each) => JSON.stringify(each) === held)}`);
      await send();
      expect(await contentsOf(await restored())).toEqual(after);
    }
    expect([...outcomes]).toEqual(['true 0', 'true 1', 'false 1']);
  },
);

testWith(['mongod'], 'what has gone from the home with no one yet told stays in the mirror', async () => {
  const { home, uri, store, send } = await scene();
  store.uncheckedTable('attachments').set('ct_1', { 'a.txt': true });
  for (const path of ['attachments/ct_1/a.txt', 'playbooks/a.md']) writeIn(home, path, 'keep me');
  store.append('log', { at: 1, text: 'keep me' });
  await store.compact();
  await send();
  const before = (await dump(uri)).match(/keep me/g);
  for (const name of ['attachments', 'playbooks', 'data/history'])
    rmSync(join(home, name), { recursive: true });
  await send();
  expect([before.length, (await dump(uri)).match(/keep me/g)]).toEqual([3, before]);
});

testWith(['mongod'], 'records past 16 MiB and odd keys come back, in order', async () => {
  const { home, store, rows, send, restored } = await scene();
  const large = '😀'.repeat(4_500_000);
  for (const key of ['2', '1', '$where', 'a.b', '\0', '\ud800', '']) rows.set(key, { [key]: { $gt: key } });
  rows.set('large', large);
  store.append('$a.b', { at: 1, large });
  const bytes = randomBytes(17 * 2 ** 20);
  writeIn(home, 'attachments/ct_1/large.bin', bytes);
  await send();
  const other = await restored();
  expect(JSON.stringify(await contentsOf(other)) === JSON.stringify(await contentsOf(home))).toBe(true);
  expect(readFileSync(join(other, 'attachments/ct_1/large.bin')).equals(bytes)).toBe(true);
});

testWith(
  ['mongod'],
  'what is deleted leaves the mirror, and a mirror with a hole is refused and mended',
  async () => {
    const { home, uri, store, rows, database, send, restored } = await scene();
    rows.set('forget me', 1);
    writeIn(home, 'attachments/ct_1/a.txt', 'forget me');
    for (const log of ['whole', 'front']) store.append(log, { at: 1, text: 'forget me' });
    await send();
    expect((await dump(uri)).match(/forget me/g)).toHaveLength(4);

    rows.delete('forget me');
    rmSync(join(home, 'attachments'), { recursive: true });
    for (const log of ['whole', 'front']) store.removeLog(log);
    for (const text of ['one', 'two', 'three']) store.append('front', { at: 1, text });
    await send();
    expect(await dump(uri)).not.toContain('forget me');

    await database.entries.deleteOne({ data: /two/ });
    await expect(restored()).rejects.toThrow(/incomplete/);
    await send();
    expect(await contentsOf(await restored())).toEqual(await contentsOf(home));
  },
);
