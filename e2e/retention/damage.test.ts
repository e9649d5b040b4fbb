import { once } from 'node:events';
import {
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runningHome } from '../support/fixtures.ts';
import { killAndWait } from '../support/home.ts';
import { png } from '../support/images.ts';
import { addTrigger } from '../triggers/support.ts';
import { deliverTo, plan } from './support.ts';

const CHOSEN = { requireKey: true, maxRounds: 7, maxDailyRounds: 9, sessionAutoContinue: false };
const IMAGE = { images: [{ mimeType: 'image/png', data: png(2, 2).toString('base64') }] };

const stop = (home) => killAndWait(home.hub, 'SIGTERM');
const noticesOf = async (home) => (await home.get('/api/state')).notices.map(({ text }) => text).join('\n');
const textsOf = async (home, token) => (await home.messages(token)).map(({ text }) => text);
const cut = (path, bytes) => truncateSync(path, statSync(path).size - bytes);

/** A session with a history, an image in it, and a queued message. The hub still runs. */
async function usedHome() {
  const home = await runningHome({ settings: CHOSEN });
  const token = await plan(home, 'Walrus');
  await deliverTo(home, token, 'Delivered', IMAGE);
  await home.reply(token, 'Queued');
  const at = (...path) => join(home.folder, ...path);
  const remove = (...names) => names.map((name) => rmSync(at(name), { recursive: true }));
  const journals = () => readdirSync(at('data')).filter((name) => name.startsWith('journal'));
  return { home, token, at, remove, journals, log: at('data/history', `${token}.jsonl`) };
}

test('a state file that is cut short loses nothing, and the notice stays until it is dismissed', async () => {
  const { home, token, at } = await usedHome();
  await stop(home);
  cut(at('data/state.json'), 300);
  await home.startHub();
  await home.restartHub();
  expect((await home.get('/api/state')).settings).toMatchObject(CHOSEN);
  expect(await home.session(token)).toMatchObject({ title: 'Walrus', queued: 1, paused: false });
  for (const args of [[], ['--dismiss']])
    expect((await home.run(['status', ...args])).stdout).toContain('state.json was damaged');
  await home.restartHub();
  expect(await noticesOf(home)).toBe('');
});

test('with no state file left, histories and what the journal has come back in paused sessions', async () => {
  const { home, token, remove } = await usedHome();
  await stop(home);
  await home.startHub();
  await home.reply(token, 'In the journal');
  await home.post('/api/session/budget', { token, maxTokens: 1000 });
  await home.killHub();
  remove('data/state.json', 'data/state.spare.json');
  await home.startHub();
  expect(await noticesOf(home)).toContain('state.json was missing');
  expect((await home.get('/api/state')).settings).toMatchObject(CHOSEN);
  expect(await home.session(token)).toMatchObject({
    paused: true,
    budget: { maxRounds: 7, maxTokens: 1000 },
  });
  expect(await textsOf(home, token)).toEqual(expect.arrayContaining(['Delivered', 'In the journal']));
});

test.each([
  ['deleted', (path) => rmSync(path)],
  ['emptied', (path) => truncateSync(path)],
])('a journal that is %s is told of, pauses what is left, and loosens nothing', async (_, harm) => {
  const { home, token, at, journals } = await usedHome();
  await addTrigger(home, { token });
  await stop(home);
  await home.startHub();
  await home.post('/api/settings', { maxMinutes: 5 });
  await home.post('/api/session/budget', { token, maxRounds: 2 });
  await home.post('/api/runs/limit', { maxAtOnce: 1 });
  await home.killHub();
  for (const name of journals()) harm(at('data', name));
  await home.startHub();
  await home.restartHub();
  expect(await noticesOf(home)).toMatch(/journal-\d+\.jsonl was missing or empty.*maxMinutes=5/s);
  expect((await home.get('/api/state')).settings).toMatchObject({ ...CHOSEN, maxMinutes: 5 });
  expect(await home.session(token)).toMatchObject({ paused: true, queued: 1, budget: { maxRounds: 2 } });
  expect(await home.get('/api/triggers')).toMatchObject({ triggers: [{ paused: true }] });
  expect(await home.get('/api/runs')).toMatchObject({ maxAtOnce: 1 });
});

test('what the person loosens stays so', async () => {
  const { home, token } = await usedHome();
  await home.post('/api/session/budget', { token, maxRounds: 2 });
  await home.post('/api/session/budget', { token, maxRounds: 900 });
  await home.post('/api/settings', { requireKey: false, maxRounds: 800 });
  await home.restartHub();
  const { settings, notices, sessions } = await home.get('/api/state');
  expect([settings.requireKey, settings.maxRounds, sessions[0].budget.maxRounds, notices]).toEqual([
    false,
    800,
    900,
    [],
  ]);
});

test.each([
  ['as they were', ['data'], CHOSEN],
  [
    'closed, when nothing says what they were',
    ['data', 'safety.json'],
    { requireKey: true, sessionAutoContinue: false },
  ],
])('a home that has lost data/ says so, with its safety settings %s', async (_, names, settings) => {
  const { home, remove } = await usedHome();
  await stop(home);
  remove(...names);
  await home.startHub();
  expect(await noticesOf(home)).toContain('state.json was missing');
  expect((await home.get('/api/state')).settings).toMatchObject(settings);
});

test.each([
  ['a history that is cut short', ({ log }) => cut(log, 30), 'history is lost'],
  ['a missing history', ({ log }) => rmSync(log), 'history is lost'],
  ['a missing attachment', ({ remove }) => remove('attachments'), '.png'],
])('%s is told of at the start, until that is dismissed', async (_, harm, words) => {
  const used = await usedHome();
  const { home, token } = used;
  await stop(home);
  harm(used);
  await home.startHub();
  await home.restartHub();
  expect(await noticesOf(home)).toContain(words);
  await home.post('/api/notices/dismiss');
  await home.restartHub();
  expect([await textsOf(home, token), await noticesOf(home)]).toEqual([
    expect.arrayContaining(['Queued']),
    '',
  ]);
});

test('damage inside a history or a long text is told of when it is read', async () => {
  const { home, token, at, log } = await usedHome();
  await home.reply(token, 'long '.repeat(7000));
  await stop(home);
  writeFileSync(log, readFileSync(log, 'utf8').replace('"Delivered"', '?Delivered"'));
  const text = readdirSync(at('attachments', token)).find((name) => name.endsWith('.txt'));
  cut(at('attachments', token, text), 10);
  await home.startHub();
  await home.request('GET', `/api/session/attachment?token=${token}&file=${'0'.repeat(24)}.png`);
  expect(await noticesOf(home)).toBe('');
  await home.messages(token);
  const { notices } = await home.get('/api/state');
  expect(notices.map((each) => [log, text].findIndex((name) => each.text.includes(name))).sort()).toEqual([
    0, 1,
  ]);
});

test('a history whose end is overwritten is told of, and what is left of that line stays', async () => {
  const { home, token, log } = await usedHome();
  await stop(home);
  const damaged = readFileSync(log, 'utf8').replace(/.\n$/, '\0\0');
  writeFileSync(log, damaged);
  await deliverTo(await home.startHub(), token, 'Afterwards');
  await stop(home);
  expect(await noticesOf(await home.startHub())).toContain(log);
  expect(readFileSync(log, 'utf8')).toContain(`${damaged}\n`);
});

describe('under a running hub', () => {
  test('removing locks/ lets no second hub start', async () => {
    const { home, token, remove } = await usedHome();
    remove('locks');
    expect(await home.run(['serve', '--json'])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('already_running'),
    });
    await home.reply(token, 'Afterwards');
    await home.restartHub();
    expect(await textsOf(home, token)).toContain('Afterwards');
  });

  test.each([
    ['data/ is removed', ({ remove }) => remove('data')],
    ['data/ is moved', ({ at }) => renameSync(at('data'), at('data.old'))],
    ['the journal is removed', ({ remove, journals }) => remove(`data/${journals()[0]}`)],
    ['the journal is emptied', ({ at, journals }) => truncateSync(at('data', journals()[0]))],
  ])('what is acknowledged after %s is on disk, with all that was in memory', async (_, harm) => {
    const used = await usedHome();
    const { home, token } = used;
    harm(used);
    await home.reply(token, 'Afterwards');
    await home.get('/api/state');
    await home.restartHub();
    expect(await textsOf(home, token)).toEqual(expect.arrayContaining(['Delivered', 'Queued', 'Afterwards']));
    expect(await noticesOf(home)).toContain('while the hub was running');
  });

  test('removing the home stops it, with nothing acknowledged and the next hub left alone', async () => {
    const { home, token, at } = await usedHome();
    const [first, { url, key }] = [home.hub, home.address];
    rmSync(home.folder, { recursive: true });
    await home.startHub();
    const exited = once(first, 'exit');
    const request = { method: 'POST', headers: { authorization: `Bearer ${key}` } };
    const answer = await fetch(`${url}/api/reply`, {
      ...request,
      body: JSON.stringify({ token, text: 'Lost' }),
    });
    await exited;
    expect([answer.status, existsSync(at('hub.json'))]).toEqual([507, true]);
    await home.restartHub();
    expect(await home.get('/api/state')).toMatchObject({ sessions: [], notices: [] });
  });
});
