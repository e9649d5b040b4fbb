import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runningHome } from '../support/fixtures.ts';
import { age, DAY_MS, deliverTo, end, listed, plan, stateFileOf, sweep, withTables } from './support.ts';

test('an old ended session leaves the live state, and answers as it did before', async () => {
  const home = await runningHome();
  const composerId = randomUUID();
  const token = await plan(home, 'Old', { workspace: home.makeFolder('project') });
  const [recent, off] = [await plan(home, 'Recent'), await plan(home, 'Off')];
  await home.post('/api/binding/sync-title', { token, composerId, cursorTitle: 'Old' });
  await deliverTo(home, token, 'about walruses');
  await home.post('/api/goal', { token, text: 'Feed them', verify: ['true'] });
  await home.reply(token, 'never delivered');
  await Promise.all([end(home, token), end(home, recent)]);
  await age(home, { [token]: 15, [recent]: 13, [off]: 400 });
  const read = () =>
    Promise.all(
      ['session/messages', 'goal', 'link/status', 'session/export'].map((path) =>
        home.get(`/api/${path}`, { token }),
      ),
    );
  const [before, view] = [await read(), await home.session(token)];

  expect(await sweep(home)).toMatchObject({ retired: 1 });
  await home.restartHub();
  expect(await listed(home)).toEqual(['Recent', 'Off']);
  expect(JSON.stringify(stateFileOf(home))).not.toMatch(/Feed them|never delivered/);
  expect(await read()).toEqual(before);
  expect((await home.get('/api/session/archived')).sessions).toEqual([{ ...view, archived: true }]);
  expect((await home.get('/api/search', { query: 'about walruses' })).hits).toContainEqual(
    expect.objectContaining({ token, title: 'Old', source: 'user' }),
  );
  const refusals = [
    await home.request('POST', '/api/reply', { body: { token, text: 'Hello?' }, key: false }),
    await home.request('POST', '/api/session/create', { body: { token, title: 'Twin' } }),
  ];
  expect(refusals.map(({ status, body }) => `${status} ${body.error.code}`)).toEqual([
    '409 session_ended',
    '409 token_taken',
  ]);
  const agent = await home.connect();
  expect((await agent.call('wait_for_user_input', { composerId })).text).toMatch(/^\[ENDED\]/);
  expect((await agent.wait(token)).text).toMatch(/^\[ENDED\]/);

  await home.post('/api/session/archive', { tokens: [token], archived: false });
  expect(await sweep(home)).toMatchObject({ retired: 0 });
  await home.restartHub();
  expect(await listed(home)).toEqual(['Old', 'Recent', 'Off']);
  expect(await read()).toEqual(before);
});

test('an archived session that retired comes back with its agent, its queue and its goal', async () => {
  const home = await runningHome();
  const token = await plan(home, 'Shelved', { workspace: home.makeFolder('project') });
  await home.post('/api/goal', { token, text: 'Feed them', verify: ['true'] });
  await home.reply(token, 'still waiting');
  await home.post('/api/session/archive', { tokens: [token] });
  await age(home, { [token]: 15 });
  expect(await sweep(home)).toMatchObject({ retired: 1 });

  const { text } = await home.post('/api/wait/poll', { token, prompt: 'Back' });
  expect(text).toMatch(/^\[USER_MESSAGE\].*Feed them.*still waiting$/s);
  await home.restartHub();
  expect(await listed(home)).toEqual(['Shelved']);
  expect((await home.get('/api/goal', { token })).goal.text).toBe('Feed them');
});

test('only the latest 500 ended sessions stay, and one whose record is lost is still known', async () => {
  const home = await runningHome();
  await end(home, await plan(home, 'Model'));
  const tokenOf = (index) => `ct_${String(index).padStart(8, '0')}`;
  await withTables(home, (tables) => {
    const [[, model]] = tables.sessions;
    tables.sessions = Array.from({ length: 530 }, (_, index) => {
      const [token, at] = [tokenOf(index), Date.now() - DAY_MS + index];
      const hooks = { toolsRunning: 0, callsBack: 0, failedTurns: 0, compactions: 0, transcriptPath: token };
      return [token, { ...model, token, title: `Chat ${index}`, stateSince: at, lastContactAt: at, hooks }];
    });
    tables.transcripts = [0, 529].map((index) => [tokenOf(index), {}]);
  });
  expect(await sweep(home)).toMatchObject({ retired: 30 });
  expect((await listed(home))[0]).toBe('Chat 30');
  expect(stateFileOf(home).tables.transcripts).toEqual([[tokenOf(529), {}]]);

  rmSync(join(home.folder, `data/history/retired-${tokenOf(29)}.jsonl`));
  await home.restartHub();
  const { sessions, total } = await home.get('/api/session/archived', { query: 'chat 29', limit: 1 });
  expect([total, sessions]).toMatchObject([1, [{ title: 'Chat 29', status: 'ended' }]]);
});
