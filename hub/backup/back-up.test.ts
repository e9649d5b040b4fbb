import { randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { createSession } from '../../core/session/create.ts';
import { DEFAULT_SETTINGS } from '../../core/settings.ts';
import { writeIn } from '../../e2e/backup/support.ts';
import { CATALOG } from '../capabilities.ts';
import { RetiredSessions } from '../sessions/retired.ts';
import { archiveSource } from './archive.ts';
import { rowForBackup } from './contents.ts';
import {
  addGoal,
  backUp,
  contentsOf,
  fileOf,
  homeWith,
  openStore,
  restore,
  scratchFolder,
} from './homes.testing.ts';
import { StoreView } from './store-view.ts';

const TOKEN = 'ct_00000001';

/** A headless run with a goal, archived while its agent was at work. */
async function homeWithRetiredRun() {
  const home = scratchFolder();
  const store = await openStore(home);
  const retired = await RetiredSessions.open(store, CATALOG);
  const fields = { token: TOKEN, title: 'Old', workspace: join(home, 'worktrees', 'old'), archived: true };
  store.uncheckedTable('runs').set(TOKEN, { spec: { setup: 'psql postgres://me:hidden@db/shop' } });
  store.uncheckedTable('goals').set(TOKEN, { survey: { diff: '+KEY=hidden' } });
  store.append(TOKEN, { at: 1, text: 'Hello' });
  retired.add(createSession(fields, { now: 1, day: '', settings: DEFAULT_SETTINGS }));
  await store.compact();
  return { home, store, retired };
}

async function restoredElsewhere(file) {
  const other = scratchFolder();
  await restore(other, archiveSource(file), () => Promise.reject(new Error('asked')));
  return { other, ...(await contentsOf(other)) };
}

test('a backup replaces an earlier one of the same data, and no other file', async () => {
  const { home, store, retired } = await homeWithRetiredRun();
  const file = await fileOf(home);
  await backUp(home, file);
  const before = readFileSync(file);
  await expect(backUp(await homeWith(['another home']), file)).rejects.toThrow(/other data: 1 chat/);
  retired.erase(TOKEN);
  await store.close();
  await expect(backUp(home, file)).rejects.toThrow(/holds 1 chat, and this home has none of them/);
  expect(readFileSync(file)).toEqual(before);

  writeFileSync(file, 'Some notes');
  for (const place of [file, dirname(file)])
    await expect(backUp(home, place)).rejects.toThrow(/not a backup/);
  expect([readFileSync(file, 'utf8'), readdirSync(dirname(file))]).toEqual(['Some notes', ['backup']]);
});

test('a file that cannot be written is an ordinary failure', async () => {
  const home = await homeWith(['ours']);
  writeFileSync(join(home, 'attachments/ct_1/large.bin'), randomBytes(1024 * 1024));
  await expect(backUp(home, join(await fileOf(home), 'under a file'))).rejects.toMatchObject({
    syscall: 'mkdir',
  });
});

test('a backup is not put inside the home', async () => {
  const home = join(scratchFolder(), 'home');
  mkdirSync(join(home, 'data'), { recursive: true });
  for (const name of ['backup', 'data/journal-9.jsonl', '..backup'])
    await expect(backUp(home, join(home, name))).rejects.toMatchObject({ code: 'inside_home' });
  await backUp(home, `${home}.tar.gz`);
});

test('a password in an address, and the diff of a protected file, stay behind', () => {
  const args = ['postgres://me:hunter@2@db/shop', 'ssh://git@host/repo'];
  expect(rowForBackup(CATALOG, 'triggers', { args })).toEqual({
    args: ['postgres://REMOVED@db/shop', args[1]],
  });
  expect(rowForBackup(CATALOG, 'goals', { survey: { files: 1, diff: '+KEY=1' } })).toEqual({
    survey: { files: 1, diff: '' },
  });
});

test('a retired session leaves its secrets behind too, and comes back paused in the new home', async () => {
  const { home, store } = await homeWithRetiredRun();
  await store.close();
  const file = await fileOf(home);
  expect(String(gunzipSync(readFileSync(file)))).not.toContain('hidden');
  const { other, logs } = await restoredElsewhere(file);
  expect(logs[`retired-${TOKEN}`]).toMatchObject([
    { rows: { sessions: { paused: true, workspace: join(other, 'worktrees', 'old') } } },
  ]);
});

/** Between reading the tables and reading the logs. */
function changeMeanwhile(change) {
  vi.spyOn(StoreView.prototype, 'logs').mockImplementationOnce(async function () {
    vi.restoreAllMocks();
    await change();
    return this.logs();
  });
}

test.each(['revive', 'erase'])('a backup starts again when it goes out of date by: %s', async (change) => {
  const { home, store, retired } = await homeWithRetiredRun();
  changeMeanwhile(() => {
    retired[change](TOKEN);
    return store.compact();
  });
  const { tables, logs } = await restoredElsewhere(await fileOf(home));
  await store.close();
  const now = await contentsOf(home);
  expect([Object.keys(tables), logs]).toEqual([Object.keys(now.tables), now.logs]);
});

test.each([
  ['ends', { id: 'first', end: { state: 'completed' } }],
  ['is replaced', { id: 'second' }],
])('a goal that %s during a backup does not come back without its snapshot', async (_, next) => {
  const home = scratchFolder();
  const store = await openStore(home);
  const endGoal = await addGoal(home, store);
  changeMeanwhile(() => endGoal(next));
  const { tables } = await restoredElsewhere(await fileOf(home));
  await store.close();
  expect(tables.goals).toEqual([['ct_1', next]]);
});

test('a restore reports a broken snapshot that a goal needs, and not one that was still being taken', async () => {
  const home = scratchFolder();
  const store = await openStore(home);
  // None has its facts, so none can be rebuilt.
  for (const id of ['being-taken', 'live', 'resting']) writeIn(home, `snapshots/${id}/info/exclude`, '');
  const broken = async () => {
    await store.saved();
    return (await restore(scratchFolder(), archiveSource(await fileOf(home)), async () => {})).brokenFolders;
  };
  store.uncheckedTable('goals').set('ct_1', { id: 'over', end: { state: 'completed' } });
  expect(await broken()).toBe(0);
  store.uncheckedTable('goals').set('ct_2', { id: 'live' });
  store.uncheckedTable('retired').set('ct_3', { snapshot: 'resting' });
  expect(await broken()).toBe(2);
  await store.close();
});
