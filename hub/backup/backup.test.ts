import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { filesIn, writeIn } from '../../e2e/backup/support.ts';
import { homePaths } from '../../host/home.ts';
import { setDistFolder } from '../../host/program.ts';
import { CATALOG } from '../capabilities.ts';
import { startHub } from '../lifecycle/start.ts';
import { isHomeLocked } from '../lock/lock.ts';
import { archiveSource, writeArchive } from './archive.ts';
import { manifestOf } from './contents.ts';
import { contentsOf, fileOf, homeWith, openStore, restore, scratchFolder } from './homes.testing.ts';
import { StoreView } from './store-view.ts';

setDistFolder(import.meta.filename);

const agree = async () => {};

test('each place in the home is either carried or left out on purpose', () => {
  const leftOut = [
    'hub.json',
    'hub.key',
    'hub.quit',
    'locks',
    'locks.holder',
    'safety.json',
    'unheard-reports',
    'app',
    'app-copies',
    'logs',
    'restore-points',
    'restoring',
    'replaced',
  ];
  const known = [
    'data',
    ...CATALOG.files.map(({ place }) => place),
    ...leftOut,
    'secrets',
    'terminals',
    'worktrees',
  ];
  const places = Object.values(homePaths('home')).map((path) => relative('home', path).split(/[\\/]/)[0]);
  expect(places.filter((place) => !known.includes(place))).toEqual([]);
});

test('a view is of one moment, however many compactions overtake it', async () => {
  const home = scratchFolder();
  const store = await openStore(home, { compactAfterBytes: 2000 });
  const counts = store.uncheckedTable('counts');
  let count = 0;
  const writing = (async () => {
    while (count < 400) {
      counts.set('log', ++count);
      store.append('log', { at: 1, count, text: 'x'.repeat(500) });
      await store.saved();
    }
  })();
  do {
    const acknowledged = count - 1;
    const { tables, logs } = await contentsOf(home);
    const counted = tables.counts?.[0][1] ?? 0;
    expect(counted).toBeGreaterThanOrEqual(acknowledged);
    expect(logs.log?.map((entry) => entry.count) ?? []).toEqual(
      Array.from({ length: counted }, (_, at) => at + 1),
    );
  } while (count < 400);
  await writing;
  await store.close();

  const view = await StoreView.read(join(home, 'data'));
  for (const after of [1, 150, 399]) {
    const seqs = [];
    for await (const { seq } of view.entries('log', after)) seqs.push(seq);
    expect([seqs[0], seqs.length]).toEqual([after + 1, 400 - after]);
  }
});

test('any table and log comes back, in order, and removed history does not', async () => {
  const home = await homeWith(['2', '1', '__proto__', '$a.b\0']);
  const store = await openStore(home);
  store.append('gone', { at: 1 });
  await store.compact();
  store.removeLog('gone');
  await store.saved();
  const other = join(scratchFolder(), 'new');
  await restore(other, archiveSource(await fileOf(home)), () => Promise.reject(new Error('asked')));
  await store.close();
  expect(await contentsOf(other)).toEqual(await contentsOf(home));
});

test('a bad file is refused with its cause, and nothing changes', async () => {
  const [source, home, folder] = [await homeWith(['theirs']), await homeWith(['ours']), scratchFolder()];
  const good = readFileSync(await fileOf(source));
  const about = manifestOf(source, await StoreView.read(join(source, 'data')));
  const made = async (fields, ...names) => {
    const entries = names.map((name) => ({ name, content: 'x' }));
    await writeArchive(join(folder, 'made'), { ...about, ...fields }, entries);
    return readFileSync(join(folder, 'made'));
  };
  const flipped = (at) => good.map((byte, place) => (place === at ? byte ^ 0x10 : byte));
  const tar = gunzipSync(good);
  const cases = [
    [Buffer.alloc(0), /not a backup|incomplete/],
    [Buffer.from('Some notes'), /not a backup/],
    [gzipSync('Some notes'), /not a backup/],
    [good.subarray(0, good.length / 2), /incomplete/],
    [good.subarray(0, -3), /incomplete/],
    [gzipSync(tar.subarray(0, tar.indexOf('end.json'))), /incomplete/],
    [flipped(good.length >> 1), /damaged|incomplete/],
    [flipped(good.length - 6), /damaged/],
    [await made({ format: 99 }), /newer release/],
    [await made({ layout: 99 }), /newer release/],
    [await made({}, 'files/attachments/../../outside'), /no backup does/],
    [await made({}, 'files/hub.key'), /no backup does/],
    [await made({}, 'files/snapshots/a/config'), /no backup does/],
  ];
  const before = filesIn(home);
  for (const [bytes, cause] of cases) {
    writeFileSync(join(folder, 'bad'), bytes);
    await expect(restore(home, archiveSource(join(folder, 'bad')), agree)).rejects.toThrow(cause);
    expect(filesIn(home)).toEqual(before);
  }
  await expect(restore(home, archiveSource(join(folder, 'none')), agree)).rejects.toThrow(/no file/);
});

test('a message that the backup lacks is asked about, even if the backup has later ones', async () => {
  const [home, twin] = [await homeWith(['shared']), scratchFolder()];
  cpSync(home, twin, { recursive: true });
  for (const [folder, at] of [
    [home, 10],
    [twin, 20],
  ]) {
    const store = await openStore(folder);
    store.append('a/log', { at });
    await store.close();
  }
  const asked = restore(home, archiveSource(await fileOf(twin)), (obstacles) => Promise.reject(obstacles));
  await expect(asked).rejects.toEqual({
    hubIsRunning: false,
    newer: [{ subject: 'a/log', kind: 'entries', count: 1, at: 10 }],
  });
});

test('no hub can start while a restore decides', async () => {
  const home = await homeWith(['ours']);
  const refuse = async () => {
    await startHub({ env: { PCHAT_HOME: home, PCHAT_PORT: '0' }, host: 'headless' });
  };
  const source = archiveSource(await fileOf(await homeWith(['theirs'])));
  await expect(restore(home, source, refuse)).rejects.toMatchObject({ code: 'already_running' });
  expect(await isHomeLocked(homePaths(home).locks)).toBe(false);
});

test.each([0, 1, 2, 3, 4])('the next hub finishes a restore that was killed after %i moves', async (done) => {
  const [home, theirs] = [await homeWith(['ours']), await homeWith(['theirs'])];
  const { restoring, replaced } = homePaths(home);
  const [kept, places] = [join(replaced, 'then'), ['data', 'attachments']];
  const before = await contentsOf(home);
  cpSync(theirs, restoring, { recursive: true });
  mkdirSync(kept, { recursive: true });
  writeIn(restoring, 'swap.json', JSON.stringify({ places, keptAs: basename(kept) }));
  const moves = places.flatMap((place) => [
    [join(home, place), join(kept, place)],
    [join(restoring, place), join(home, place)],
  ]);
  for (const [from, to] of moves.slice(0, done)) renameSync(from, to);

  await (await startHub({ env: { PCHAT_HOME: home, PCHAT_PORT: '0' }, host: 'headless' })).stop('handover');
  expect([await contentsOf(home), await contentsOf(kept)]).toEqual([await contentsOf(theirs), before]);
  expect(filesIn(join(home, 'attachments'))).toEqual({ 'ct_1/theirs.txt': 'theirs' });
  expect(existsSync(restoring)).toBe(false);
});

test("a row or a playbook that differs is asked about even if it is older, and the person's other files stay", async () => {
  const home = await homeWith(['shared']);
  const aside = join(scratchFolder(), 'aside');
  const setUp = async (text) => {
    const store = await openStore(home);
    store.uncheckedTable('a later table').set('shared', { text });
    await store.close();
    writeIn(home, 'playbooks/release.md', text);
  };
  // Two machines, with the home at one path.
  await setUp('ours');
  renameSync(home, aside);
  await setUp('theirs');
  const store = await openStore(home);
  store.append('a/log', { at: 1, text: 'shared' });
  await store.close();
  const source = archiveSource(await fileOf(home));
  rmSync(home, { recursive: true });
  renameSync(aside, home);
  for (const path of ['mine.md', 'deploy.sh', '.git/HEAD']) writeIn(home, `playbooks/${path}`, 'mine');

  const { newer } = await restore(home, source, (obstacles) => Promise.reject(obstacles)).catch((why) => why);
  expect(newer.map(({ subject }) => subject)).toEqual(['a later table/shared', 'playbooks/release.md']);
  await restore(home, source, agree);
  expect(filesIn(join(home, 'playbooks'))).toEqual({
    ...{ 'release.md': 'theirs', 'mine.md': 'mine' },
    ...{ 'deploy.sh': 'mine', '.git/HEAD': 'mine' },
  });
});
