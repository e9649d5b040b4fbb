import {
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { deliverTo, end, plan } from '../retention/support.ts';
import { runningHome } from '../support/fixtures.ts';
import { killAndWait } from '../support/home.ts';
import { png } from '../support/images.ts';
import { addTrigger } from '../triggers/support.ts';
import { backUp, pchat, writeIn } from './support.ts';

const IMAGE = { images: [{ mimeType: 'image/png', data: png(2, 2).toString('base64') }] };

/** Two sessions, one with a history and a queued message, in a backup. The hub has been restarted since. */
async function backedUp() {
  const home = await runningHome();
  const [token, other] = [await plan(home, 'Walrus'), await plan(home, 'Other')];
  await deliverTo(home, token, 'Delivered', IMAGE);
  await home.reply(token, 'Queued');
  writeIn(home.folder, 'playbooks/release.md', 'Tag it');
  await killAndWait(home.hub, 'SIGTERM');
  const folder = home.makeFolder('backups');
  const file = await backUp(home, join(folder, 'chats.tar.gz'));
  const log = join(home.folder, 'data/history', `${token}.jsonl`);
  return { home, token, other, folder, file, log, before: readFileSync(file) };
}

test('a home that was lost and has begun again does not replace its backup', async () => {
  const { home, folder, file, before } = await backedUp();
  rmSync(home.folder, { recursive: true });
  await plan(await home.startHub(), 'New');
  expect(await home.run(['backup', file])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('2 chats'),
  });
  expect([readdirSync(folder), readFileSync(file)]).toEqual([['chats.tar.gz'], before]);
});

test.each([
  [
    'a damaged line',
    ({ log }) => writeFileSync(log, readFileSync(log, 'utf8').replace('"Delivered"', '?')),
    '.jsonl',
  ],
  ['a history that is cut short', ({ log }) => truncateSync(log, statSync(log).size - 30), '.jsonl'],
  [
    'a damaged last line end',
    ({ log }) => writeFileSync(log, readFileSync(log, 'utf8').replace(/\n$/, '?')),
    '.jsonl',
  ],
  [
    'a line of zeros',
    ({ log }) =>
      writeFileSync(
        log,
        readFileSync(log, 'utf8').replace(/.*"Delivered".*/, (line) => '\0'.repeat(line.length)),
      ),
    '.jsonl',
  ],
  ['a missing history', ({ log }) => rmSync(log), '.jsonl'],
  ['a missing image', ({ home }) => rmSync(join(home.folder, 'attachments'), { recursive: true }), '.png'],
])('a backup names %s, fails, and keeps the earlier one', async (_, harm, name) => {
  const scene = await backedUp();
  harm(scene);
  const { code, stdout } = await scene.home.run(['backup', scene.file]);
  expect([code, stdout]).toEqual([1, expect.stringMatching(new RegExp(`${scene.token}.*${name}`))]);
  expect(readFileSync(/kept as (.*\.tar\.gz)/.exec(stdout)[1])).toEqual(scene.before);
});

test('a loss that lasts fails each backup until its notice is dismissed, and a new loss fails it again', async () => {
  const { home, token, file, log } = await backedUp();
  writeFileSync(log, readFileSync(log, 'utf8').replace('"Delivered"', '?'));
  await (await home.startHub()).messages(token);
  await expect.poll(async () => (await home.get('/api/state')).notices).toHaveLength(1);
  expect((await home.run(['backup', file])).code).toBe(1);

  await home.run(['status', '--dismiss']);
  const { code, stdout } = await home.run(['backup', file, '--json']);
  expect([code, JSON.parse(stdout)]).toMatchObject([
    0,
    { ok: true, damaged: [`data/history/${token}.jsonl`] },
  ]);

  await killAndWait(home.hub, 'SIGTERM');
  truncateSync(log, statSync(log).size - 30);
  expect((await home.run(['backup', file])).code).toBe(1);
});

test.each([
  ['a playbook that has gone', ({ home }) => rmSync(join(home.folder, 'playbooks/release.md'))],
  [
    'a word that has changed',
    ({ log }) => writeFileSync(log, readFileSync(log, 'utf8').replace('Delivered', 'Delivere?')),
  ],
  [
    'a session that has been deleted',
    async ({ home, other }) => {
      await end(await home.startHub(), other);
      await home.post('/api/session/delete', { tokens: [other] });
    },
  ],
])('the earlier backup is kept, once, for %s', async (_, change) => {
  const scene = await backedUp();
  await change(scene);
  expect(readFileSync((await pchat(scene.home, ['backup', scene.file])).kept)).toEqual(scene.before);
  await backUp(scene.home, scene.file);
  expect(readdirSync(scene.folder)).toHaveLength(2);
});

test('a home that has only gone on replaces its backup, through a link too', async () => {
  const { home, token, folder, file, before } = await backedUp();
  await home.startHub();
  for (const text of ['Next', 'And next']) await deliverTo(home, token, text);
  await addTrigger(home, { token });
  symlinkSync(file, join(home.root, 'latest'));
  expect(await pchat(home, ['backup', 'latest'])).toMatchObject({ skipped: [], damaged: [] });
  expect([readdirSync(folder), readFileSync(file).equals(before)]).toEqual([['chats.tar.gz'], false]);
});

test('a restore loosens no safety setting, and says which it has kept', async () => {
  const { home, token, file } = await backedUp();
  await home.startHub();
  await home.post('/api/settings', { maxMinutes: 30, theme: 'dark' });
  await home.post('/api/brain', { skipApprovals: true });
  await backUp(home, file);
  await home.post('/api/settings', { requireKey: true, maxDailyRounds: 5, maxMinutes: 60, theme: 'light' });
  await home.post('/api/session/budget', { token, maxRounds: 3 });
  await home.post('/api/runs/limit', { maxAtOnce: 1 });
  await home.post('/api/brain', { skipApprovals: false });
  await home.post('/api/session/pause', { paused: true });

  const { steps } = await pchat(home, ['restore', file, '--force']);
  expect(steps[0]).toContain('requireKey=true');
  const { settings, notices } = await (await home.startHub()).get('/api/state');
  expect(settings).toMatchObject({ requireKey: true, maxDailyRounds: 5, maxMinutes: 30, theme: 'dark' });
  expect(settings.allPaused).toBe(true);
  expect([notices, (await home.session(token)).budget.maxRounds]).toEqual([[], 3]);
  expect(await home.get('/api/runs')).toMatchObject({ maxAtOnce: 1 });
  expect(await home.get('/api/brain')).toMatchObject({ settings: { skipApprovals: false } });
});
