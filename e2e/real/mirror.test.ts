import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { contentsOf } from '../../hub/backup/homes.testing.ts';
import { clockOf, expectWhole, FROZEN_HOMES, frozenHome } from '../backup/frozen.ts';
import { dump, inDatabase } from '../backup/mongod.ts';
import { backUp, exchange, filesIn, pchat, personsMessages, unpacked, writeIn } from '../backup/support.ts';
import { emptyHome, runningHome } from '../support/fixtures.ts';
import { killAndWait } from '../support/home.ts';
import { png } from '../support/images.ts';
import { addTrigger, SECRET } from '../triggers/support.ts';
import { mirrored, mongod, statusOf, test, until } from './rig/mirror.ts';

async function restoredFrom(uri, ...copy) {
  const other = emptyHome({ URI: uri });
  await pchat(other, ['restore', '--mirror', ...copy, '--uri-env', 'URI']);
  return other;
}

test('the mirror restores what a file does, and neither holds a secret', async (plain) => {
  const password = 'hidden:p@ss/word';
  await inDatabase(plain, (db) => db.command({ createUser: 'me', pwd: password, roles: ['readWrite'] }));
  const uri = plain.replace('//', `//me:${encodeURIComponent(password)}@`);
  const scene = await mirrored(uri);
  const { home, token } = scene;
  await exchange(scene, 'first', {
    id: '$a.b',
    images: [{ mimeType: 'image/png', data: png(3, 3).toString('base64') }],
  });
  await exchange(scene, '长'.repeat(100_000));
  writeIn(home.folder, 'playbooks/release.md', 'How to release');
  await addTrigger(home, { token });
  await home.reply(token, 'still queued');
  await until(home, 'synced');

  const file = await backUp(home);
  const [fromFile, fromMirror] = [emptyHome(), await restoredFrom(uri)];
  await pchat(fromFile, ['restore', file]);
  const essence = async ({ folder }) => ({
    ...JSON.parse(JSON.stringify(await contentsOf(folder)).replace(/"stateSince":\d+/g, '"stateSince":0')),
    files: Object.entries(filesIn(folder)).filter(([path]) => !path.startsWith('data')),
  });
  expect(await essence(fromMirror)).toEqual(await essence(fromFile));
  expect((await essence(fromMirror)).files).toHaveLength(3);

  const wrong = await home.run(['mirror', 'on', uri.replace('word', 'wrong')]);
  expect([wrong.code, wrong.stdout]).toEqual([1, expect.stringContaining('Authentication failed')]);
  const shown = [
    wrong,
    await home.run(['doctor']),
    await home.get('/api/state'),
    filesIn(join(home.folder, 'logs')),
  ];
  expect(shown[1].stdout).toMatch(/Mirror.*cannot be written/s);
  const everything = JSON.stringify([
    shown,
    await dump(plain),
    unpacked(home, file),
    filesIn(join(home.folder, 'data')),
  ]);
  for (const secret of ['hidden', SECRET, home.address.key]) expect(everything).not.toContain(secret);
});

test('replies go on while the database is frozen or dead, and the mirror catches up across restarts', async (uri) => {
  const scene = await mirrored(uri);
  const { home, token } = scene;
  await exchange(scene, 'healthy');
  await until(home, 'synced');

  mongod.child.kill('SIGSTOP');
  expect(await exchange(scene, 'frozen')).toBe('frozen');
  expect(await statusOf(home)).toMatchObject({ state: 'behind', behindSince: expect.any(Number) });
  await killAndWait(home.hub, 'SIGTERM');
  await home.startHub();
  await until(home, 'failing');
  mongod.child.kill('SIGCONT');
  const { copy } = await until(home, 'synced');

  await mongod.kill();
  expect(await exchange(scene, 'dead')).toBe('dead');
  await until(home, 'failing');
  await home.restartHub();
  await mongod.start();
  expect(await until(home, 'synced')).toMatchObject({ copy });
  const other = await (await restoredFrom(uri)).startHub();
  expect(await personsMessages(other, token)).toEqual(['healthy', 'frozen', 'dead']);
});

test('a deleted chat leaves the mirror', async (uri) => {
  const scene = await mirrored(uri);
  const { home, token } = scene;
  await exchange(scene, 'forget me '.repeat(5000));
  await until(home, 'synced');
  expect(await dump(uri)).toContain('forget me');
  await pchat(home, ['end', token]);
  await home.post('/api/session/delete', { tokens: [token] });
  await expect.poll(() => dump(uri)).not.toMatch(new RegExp(`forget me|${token}`));
});

for (const name of FROZEN_HOMES) {
  test(`the frozen home ${name} comes through the mirror whole`, async (uri) => {
    const { home } = await frozenHome(name);
    await home.startHub(clockOf(name));
    await pchat(home, ['mirror', 'on', uri]);
    await until(home, 'synced');
    await home.killHub();
    await expectWhole(await restoredFrom(uri), name, home.root);
  });
}

test('what a home loses stays in the copy that it had, and it starts another', async (uri) => {
  const scene = await mirrored(uri);
  const { home, token } = scene;
  await exchange(scene, 'only here', {
    images: [{ mimeType: 'image/png', data: png(3, 3).toString('base64') }],
  });
  const { copy } = await until(home, 'synced');
  await killAndWait(home.hub, 'SIGTERM');
  for (const name of ['attachments', 'data/history']) rmSync(join(home.folder, name), { recursive: true });

  expect((await until(await home.startHub(), 'synced')).copy).not.toBe(copy);
  const other = await (await restoredFrom(uri, copy)).startHub();
  expect(await personsMessages(other, token)).toEqual(['only here']);
  expect(Object.keys(filesIn(join(other.folder, 'attachments')))).toHaveLength(1);
});

test('a new home and a copied one each get a copy of their own', async (uri) => {
  const scene = await mirrored(uri);
  const { home, token } = scene;
  await exchange(scene, 'shared');
  const { copy } = await until(home, 'synced');

  const fresh = await runningHome();
  await pchat(fresh, ['mirror', 'on', uri]);
  expect(await personsMessages(await (await restoredFrom(uri)).startHub(), token)).toEqual(['shared']);

  const twin = emptyHome();
  cpSync(home.folder, twin.folder, { recursive: true });
  rmSync(join(twin.folder, 'locks'), { recursive: true });
  await until(await twin.startHub(), 'synced');
  await twin.reply(token, 'only in the twin');
  await home.reply(token, 'only in the first');
  const copies = [(await until(home, 'synced')).copy, (await until(twin, 'synced')).copy];
  expect(copies).toContain(copy);
  for (const [at, text] of ['only in the first', 'only in the twin'].entries()) {
    const other = await (await restoredFrom(uri, copies[at])).startHub();
    expect(await personsMessages(other, token)).toEqual(['shared', text]);
  }

  const unchosen = await home.run(['restore', '--mirror']);
  expect([unchosen.code, ...copies.map((id) => unchosen.stderr.includes(id))]).toEqual([1, true, true]);
  const older = await home.run(['restore', '--mirror', copies[1]]);
  expect(older.stderr).toContain('1 queued message');
  await pchat(twin, ['mirror', 'off']);
  await pchat(home, ['mirror', 'forget', copies[1]]);
  expect(await dump(uri)).not.toContain('only in the twin');
  expect((await pchat(home, ['mirror', 'copies'])).copies).toHaveLength(2);
});
