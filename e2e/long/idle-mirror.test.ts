import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { dump, inDatabase } from '../backup/mongod.ts';
import { exchange, pchat, writeIn } from '../backup/support.ts';
import { mirrored, test, until } from '../real/rig/mirror.ts';
import { png } from '../support/images.ts';

test('an idle hub hangs up on the mirror, and connects again for a change', async (uri) => {
  const { home } = await mirrored(`${uri}?appName=idle`);
  await until(home, 'synced');

  const connections = () =>
    inDatabase(
      uri,
      async (db) => (await db.admin().command({ currentOp: 1, $all: true, appName: 'idle' })).inprog,
    );
  expect(await connections()).not.toEqual([]);
  await expect.poll(connections, { timeout: 120_000, interval: 2000 }).toEqual([]);
  await home.post('/api/settings', { templates: [{ name: 'Awake', text: 'awake again' }] });
  await expect.poll(() => dump(uri)).toContain('awake again');
});

test("an edited playbook and an image's removal reach the mirror of an idle hub", async (uri) => {
  const scene = await mirrored(uri);
  const { home, token } = scene;
  // No message has it, so that its removal is no loss.
  const image = `attachments/${token}/unused.png`;
  writeIn(home.folder, image, png(3, 3));
  await exchange(scene, 'look');
  await pchat(home, ['end', token]);
  await until(home, 'synced');
  const patiently = { timeout: 90_000, interval: 1000 };
  writeIn(home.folder, 'playbooks/release.md', 'How to release');
  await expect.poll(() => dump(uri), patiently).toContain('How to release');
  expect(await dump(uri)).toContain(image);
  rmSync(join(home.folder, image));
  await expect.poll(() => dump(uri), patiently).not.toContain(image);
});
