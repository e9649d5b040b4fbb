// A caller with the token and no key may be the agent itself.
import { expect, test } from 'vitest';
import { runningSession } from '../support/fixtures.ts';

async function joined() {
  const { home, agent, token } = await runningSession({ env: { PCHAT_HOLD_MS: '300' } });
  const byToken = (path, fields) => home.request('POST', path, { body: { token, ...fields }, key: false });
  const next = async (report) => (await agent.wait(token, report)).text;
  return { home, agent, token, byToken, next };
}

const RENEWAL = /^\[RENEWAL\]/;

test("its reply answers no question, and follows the person's, marked as a script's", async () => {
  const { home, token, byToken, next } = await joined();
  const question = { prompt: 'May I push?', status: 'question' };
  await next(question);
  expect((await byToken('/api/reply', { text: 'yes', steer: true })).body.queued).toBe(true);
  expect(await next(question)).toMatch(RENEWAL);
  expect((await home.session(token)).attention.kind).toBe('question');

  for (const text of ['No.', 'Rebase first.']) await home.reply(token, text);
  expect(await next(question)).toMatch(/No\.$/);
  expect(await next('Not pushing.')).toMatch(/Rebase first\.$/);
  expect(await next('Rebased.')).toMatch(/A script .* not the user.*\n\nyes$/);
});

const NUDGES = [
  ['a reply', '/api/reply', { text: 'Go on.' }],
  ['a continue', '/api/continue', {}],
  ['a keep-alive', '/api/session/config', { sessionAutoContinue: true, timedReplyIntervalMs: 1 }],
];

test.each(NUDGES)(
  '%s of its own is a round, held by a pause and by a spent budget',
  async (_, path, fields) => {
    const { home, token, byToken, next } = await joined();
    await home.post('/api/session/budget', { token, maxRounds: 2 });
    await home.post('/api/session/pause', { token, paused: true });
    await byToken(path, fields);
    expect(await next('Paused.')).toMatch(RENEWAL);
    await home.post('/api/session/pause', { token, paused: false });

    const renewals = [];
    for (const round of [1, 2, 3, 4]) {
      renewals.push(RENEWAL.test(await next(`Round ${round}.`)));
      await byToken(path, fields);
    }
    expect(renewals).toEqual([false, false, true, true]);
    expect(await home.session(token)).toMatchObject({ attention: { cause: 'rounds' }, spent: { rounds: 2 } });

    await home.post('/api/continue', { token });
    expect(await next('Blocked.')).toMatch(/^\[AUTO_CONTINUE\]/);
  },
);

test('it cannot poll a session that an MCP server has joined, even one that has gone', async () => {
  const { home, agent, token, byToken } = await joined();
  await home.reply(token, 'For the agent only.');
  expect((await byToken('/api/wait/poll', { timeoutMs: 0 })).status).toBe(401);
  agent.child.kill();
  await home.until(token, ({ linked }) => !linked);
  expect((await byToken('/api/wait/poll', { timeoutMs: 0 })).status).toBe(401);
  expect((await home.post('/api/wait/poll', { token })).text).toMatch(/For the agent only\.$/);
  expect((await byToken('/api/wait/poll', { timeoutMs: 0 })).status).toBe(401);
});

test('a poll that was open before the server joined is refused then', async () => {
  const { home, agent, byToken } = await joined();
  const { token } = (await home.post('/api/session/create', { title: 'A plan' })).session;
  const poll = byToken('/api/wait/poll', { token });
  await home.untilWaiting(token);
  await agent.select('A plan', { token });
  expect((await poll).status).toBe(401);
});

test('its stop phrase is a reply like any other, and the answer says that it ended nothing', async () => {
  const { byToken, next } = await joined();
  const { body } = await byToken('/api/reply', { text: 'end persistent chat' });
  expect(body).toMatchObject({ ok: true, queued: true, ended: false });
  expect(await next('Working.')).toMatch(/A script .* not the user.*\n\nend persistent chat$/);
});

test("it takes no id of the person's, and binds to no other session's chat", async () => {
  const { home, token, byToken } = await joined();
  const body = { token, id: 'deploy-2', text: 'Do not deploy.' };
  for (const text of ['Deploy.', 'A retry.']) await byToken('/api/reply', { id: body.id, text });
  expect((await home.request('POST', '/api/reply', { body })).body.error.code).toBe('id_taken');

  const other = (await home.post('/api/session/create', { title: 'Another' })).session.token;
  const chat = { composerId: 'chat-1', cursorTitle: 'A chat' };
  expect((await byToken('/api/binding/sync-title', { ...chat, token: other })).status).toBe(200);
  expect((await byToken('/api/binding/sync-title', chat)).status).toBe(409);
  expect(await home.session(token)).toMatchObject({ status: 'holding', queued: 1, composerId: null });
});
