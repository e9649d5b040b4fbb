import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { runningSession } from '../support/fixtures.ts';
import { Home } from '../support/home.ts';

describe('one hub', () => {
  const home = new Home();
  const newSession = async () => (await home.post('/api/session/create', { title: 'A plan' })).session.token;
  const byToken = (path, body) => home.post(path, body, { key: false });
  beforeAll(async () => {
    await home.startHub();
    await home.post('/api/settings', { sessionAutoContinue: false });
  });
  afterAll(() => home.dispose());

  test('health says what it is, and nothing more', async () => {
    const { body } = await home.request('GET', '/api/health', { key: false });
    expect(body).toEqual({
      ok: true,
      name: 'persistent-chat',
      version: expect.any(String),
      panelVersion: '2.0.0',
    });
  });

  test('the token alone runs the loop, as with plain curl', async () => {
    const token = await newSession();
    const poll = (fields) => byToken('/api/wait/poll', { token, ...fields });
    expect((await poll({ prompt: 'Ready.', timeoutMs: 10 })).text).toMatch(/^\[RENEWAL\]/);

    const waiting = poll({ renewalOnly: true });
    await home.untilWaiting(token);
    expect((await home.request('GET', `/api/link/status?token=${token}`, { key: false })).body).toEqual({
      ...{ ok: true, pendingWait: true, connectionHeld: true },
      ...{ linked: false, cursorOccupied: true, dialogueState: 'WAITING' },
    });
    const headers = { 'content-type': 'application/x-www-form-urlencoded' };
    const body = `\uFEFF${JSON.stringify({ token, message: 'From a script.' })}\r\n`;
    expect((await home.request('POST', '/api/reply', { body, headers, key: false })).body.queued).toBe(false);
    expect((await waiting).text).toMatch(/^\[USER_MESSAGE\].*From a script\.$/s);

    await byToken('/api/session/config', { token, continueMode: 'optimize' });
    expect(await byToken('/api/continue', { token })).toEqual({ ok: true, queued: true });
    expect((await poll({ prompt: 'Read it.' })).text).toContain('Optimize 1/4');
    expect((await home.messages(token)).map(({ source }) => source)).toEqual([
      'agent',
      'script',
      'agent',
      'auto',
    ]);
  });

  test('sync-title renames within a conversation, and refuses another', async () => {
    const token = await newSession();
    const sync = (composerId, cursorTitle) =>
      home.request('POST', '/api/binding/sync-title', { body: { token, composerId, cursorTitle } });
    expect((await sync('chat-1', '新标题')).body.session).toMatchObject({
      title: '新标题',
      composerId: 'chat-1',
    });
    expect((await sync('chat-2', 'Stolen')).status).toBe(409);
    expect((await home.session(token)).title).toBe('新标题');
  });

  test('queued messages can be edited, reordered and withdrawn, and paged by id or seq', async () => {
    const token = await newSession();
    for (const id of ['a', 'b', 'c', 'd']) await home.reply(token, id, { id });
    await home.post('/api/queue/edit', { token, id: 'c', text: 'C' });
    await home.post('/api/queue/reorder', { token, ids: ['c', 'b'] });
    await home.post('/api/queue/withdraw', { token, id: 'a' });
    for (const prompt of ['one', 'two']) await byToken('/api/wait/poll', { token, prompt });

    const all = await home.messages(token);
    expect(all.map(({ text, state }) => `${text} ${state}`)).toEqual([
      ...['a withdrawn', 'one delivered', 'C delivered', 'two delivered', 'b sent', 'd queued'],
    ]);
    expect(await home.messages(token, { before: 'b', limit: 2 })).toEqual(all.slice(2, 4));
    expect(await home.messages(token, { before: all[2].seq })).toEqual(all.slice(0, 2));
    expect(
      (await home.request('POST', '/api/queue/edit', { body: { token, id: 'b', text: 'late' } })).status,
    ).toBe(409);
  });

  test("an id that looks like a seq is still the caller's id", async () => {
    const token = await newSession();
    const ids = ['1700000000001', '1700000000002'];
    for (const id of ids) await home.reply(token, 'x', { id });
    expect(await home.messages(token, { before: ids[1] })).toMatchObject([{ id: ids[0] }]);
  });

  test('the event stream tells each receipt in order, and resumes where it broke', async () => {
    const token = await newSession();
    const first = home.events();
    const { value: state } = await first.next();
    await first.return();
    const waiting = byToken('/api/wait/poll', { token, prompt: 'Ready.' });
    await home.untilWaiting(token);
    await home.reply(token, 'Hello.', { id: 'hello' });
    await waiting;
    await byToken('/api/wait/poll', { token, prompt: 'Read it.', timeoutMs: 0 });

    const receipts = [];
    for await (const { name, data } of home.events({ 'last-event-id': state.id })) {
      expect(name).not.toBe('state');
      if (data.message?.id === 'hello') receipts.push(data.message.state);
      if (data.message?.text === 'Read it.') break;
    }
    expect(receipts).toEqual(['queued', 'sent', 'delivered']);
  });

  test('bad input names its cause and changes nothing', async () => {
    const token = await newSession();
    const before = await home.session(token);
    const image = { mimeType: 'image/png', data: '' };
    const cases = [
      ['/api/reply', '{"token":', 400, /not valid JSON/],
      ['/api/reply', '[]', 400, /must be a JSON object/],
      ['/api/reply', { token, text: 7 }, 400, /^text must be text/],
      ['/api/reply', { token, text: ' ' }, 400, /needs text/],
      ['/api/reply', { token, text: 'x', id: 'a\nb' }, 400, /^id must be 1 to 200/],
      ['/api/reply', { token: token.slice(0, -1), text: 'x' }, 404, /only in full/],
      ['/api/reply', { token, text: '字'.repeat(350_000) }, 413, /1 MiB/],
      ['/api/reply', { token, text: 'x', images: Array(11).fill(image) }, 413, /10 images/],
      ['/api/reply', { token, text: 'x', images: [{ ...image, data: 'A'.repeat(14e6) }] }, 413, /10 MiB/],
      [
        '/api/session/config',
        { token, sessionAutoContinue: true, continueMode: 'fast' },
        400,
        /^continueMode must be one of .*turbo/,
      ],
      ['/api/session/config', { token, autoContinueDelayMs: -1 }, 400, /^autoContinueDelayMs/],
      ['/api/session/config', { token, mode: 'turbo' }, 400, /^mode is not a field/],
      ['/api/session/budget', { token, maxRounds: '3' }, 400, /^maxRounds/],
      ['/api/session/budget', { token, maxRounds: -3 }, 400, /^maxRounds/],
      ['/api/session/budget', { token, maxMinutes: 1.5 }, 400, /^maxMinutes/],
      ['/api/session/pause', { token, paused: 'yes' }, 400, /^paused/],
      [
        '/api/reply',
        { token, text: '\\",'.repeat(60_000), images: Array(60_000).fill({}) },
        413,
        /JSON values/,
      ],
      ['/api/reply', { token, text: '\\",'.repeat(60_000), steer: 1 }, 400, /^steer/],
      ['/api/session/pause', { tokne: token, paused: true }, 400, /^tokne/],
      ['/api/wait/poll', { token, timeoutMs: 'soon' }, 400, /^timeoutMs/],
      ['/api/nowhere', {}, 404, /nowhere/],
    ];
    for (const [path, body, status, message] of cases) {
      expect(await home.request('POST', path, { body }), `${path} ${message}`).toMatchObject({
        status,
        body: { ok: false, error: { code: expect.any(String), message: expect.stringMatching(message) } },
      });
    }
    expect([await home.session(token), await home.messages(token)]).toEqual([before, []]);
  });

  test('an oversized body is refused before it has been sent', async () => {
    const headers = { 'content-length': String(2 ** 30) };
    const { status, body } = await home.request('POST', '/api/reply', { headers, body: '{' });
    expect([status, body.error.message]).toEqual([413, expect.stringMatching(/limit of \d+ MiB/)]);
  });

  test('a queue takes a thousand messages and no more, yet still takes the stop phrase', async () => {
    const token = await newSession();
    for (let batch = 0; batch < 20; batch++)
      await Promise.all(Array.from({ length: 50 }, () => home.reply(token, 'x')));
    const { status, body } = await home.request('POST', '/api/reply', { body: { token, text: 'one more' } });
    expect([status, body.error.message]).toEqual([429, expect.stringContaining('1000')]);
    await home.reply(token, 'end persistent chat');
    expect(await home.session(token)).toMatchObject({ status: 'ended', queued: 1000 });
  });

  test.each([
    ['a foreign Host', { host: 'evil.example' }],
    ['a Host that only starts like ours', { host: 'localhost.evil.example:13458' }],
    ['a foreign Origin', { origin: 'https://evil.example' }],
    ['the Origin of another local port', { origin: 'http://127.0.0.1:1' }],
    ['a null Origin', { origin: 'null' }],
  ])('%s is refused everywhere, even with the key', async (_, headers) => {
    for (const path of ['/', '/api/health', '/api/state', '/api/events', '/api/nowhere']) {
      expect((await home.request('GET', path, { headers })).status, path).toBe(403);
    }
    expect((await home.request('POST', '/api/reply', { headers, body: {} })).status).toBe(403);
  });

  test('a cross-site request gets nothing from the API, and a forwarded port works', async () => {
    expect(
      (await home.request('GET', '/API/health', { headers: { 'sec-fetch-site': 'cross-site' } })).status,
    ).toBe(403);
    const forwarded = {
      host: 'localhost:4000',
      origin: 'http://localhost:4000',
      'sec-fetch-site': 'same-origin',
    };
    expect((await home.request('GET', '/api/state', { headers: forwarded })).status).toBe(200);
  });

  test('without the key, or with a wrong one, a 401 says where it is', async () => {
    for (const headers of [{}, { authorization: `Bearer ${'0'.repeat(64)}` }]) {
      for (const path of ['/api/state', '/api/events', '/api/nowhere']) {
        const { status, body } = await home.request('GET', path, { key: false, headers });
        expect([status, body.error.message]).toEqual([401, expect.stringContaining('hub.json')]);
      }
    }
  });

  test('a ticket signs in once', async () => {
    const body = await home.post('/api/tickets');
    const redeem = () => home.request('POST', '/api/tickets/redeem', { body, key: false });
    expect([(await redeem()).body.key, (await redeem()).status]).toEqual([
      expect.stringMatching(/^pchat_browser_/),
      401,
    ]);
  });
});

test('twenty unknown tokens lock out those without the key, and requireKey closes the token routes', async () => {
  const { home, token } = await runningSession();
  const status = async (given, key = false) =>
    (await home.request('GET', `/api/link/status?token=${given}`, { key })).status;
  for (let guess = 0; guess < 20; guess++) expect(await status(`ct_guess${guess}`)).toBe(404);
  expect([await status(token), await status(token, true)]).toEqual([429, 200]);

  await home.post('/api/settings', { requireKey: true });
  await home.restartHub();
  expect([await status(token), await status(token, true)]).toEqual([401, 200]);
});
