import { expect, test } from 'vitest';
import { Loop } from './loop.testing.ts';

const UUID = '3f2b8c1e-6a4d-4e0b-9c57-1d2e3f4a5b6c';
const inChat = (conversationId) => ({ conversationId, serverId: `server of ${conversationId}` });

test('an agent that has forgotten its token is found by its conversation, with its queue and budget', async () => {
  const loop = await Loop.start();
  const token = await loop.select({}, inChat('a'));
  await loop.next(token, 'First.', 10_000, inChat('a'));
  await loop.reply(token, 'Queued meanwhile.', { source: 'script' });

  expect(await loop.select({ cursorTitle: 'After compaction' }, inChat('a'))).toBe(token);
  expect(await loop.next(undefined, 'Where was I?', 0, inChat('a'))).toMatch(/Queued meanwhile\.$/);
  expect(loop.view(token)).toMatchObject({ title: 'After compaction', spent: { rounds: 2 } });
});

test.each(['', ' ', 'null', 'undefined', '00000000-0000-0000-0000-000000000000'])(
  'the conversation id %j finds nothing',
  async (id) => {
    const loop = await Loop.start();
    const first = await loop.select({ composerId: id }, inChat(id));
    expect(await loop.select({ composerId: id }, inChat(id))).not.toBe(first);
    expect(await loop.next(undefined, { composerId: id }, 0, inChat(id))).toMatch(/^\[TOKEN_UNKNOWN\]/);
  },
);

test('an id from the model counts only if it is a UUID', async () => {
  const loop = await Loop.start();
  expect(await loop.select({ composerId: 'current-chat' })).not.toBe(
    await loop.select({ composerId: 'current-chat' }),
  );
  expect(await loop.select({ composerId: UUID })).toBe(await loop.select({ composerId: UUID.toUpperCase() }));
});

test('a prefix of a token neither finds a session nor makes one', async () => {
  const loop = await Loop.start();
  const token = await loop.select();
  const result = await loop.call('select_conversation', { token: token.slice(0, -1), cursorTitle: 'A chat' });
  expect(result).toMatchObject({ isError: true, text: expect.stringMatching(/^\[TOKEN_UNKNOWN\]/) });
  expect(loop.sessions.registry.all()).toHaveLength(1);
});

test('a new plan leaves the old one alive, and a call with no token then gets both listed', async () => {
  const loop = await Loop.start();
  const first = await loop.select({ planLabel: 'API' }, inChat('a'));
  expect((await loop.call('init_conversation', { title: 'A chat' }, inChat('a'))).text).toContain(first);
  const { text } = await loop.call(
    'init_conversation',
    { title: 'A chat', newPlan: true, planLabel: 'UI' },
    inChat('a'),
  );
  const second = /ct_\w+/.exec(text)[0];

  expect(await loop.next(undefined, 'Which?', 0, inChat('a'))).toContain(
    `- ${first} "API"\n- ${second} "UI"`,
  );
  expect(loop.view(first).connectionHeld).toBe(true);
});

test('a retried call creates no second session', async () => {
  const loop = await Loop.start();
  const token = await loop.select({}, { callId: 'once' });
  loop.crash();
  await loop.boot();
  expect(await loop.select({}, { callId: 'once' })).toBe(token);
});

test.each([
  ['keep', { a: true, b: false, sessions: 1 }],
  ['move', { a: false, b: true, sessions: 1 }],
  ['new', { a: true, b: false, sessions: 2 }],
])(
  'a token from another conversation gets no message until the person chooses: %s',
  async (choice, after) => {
    const loop = await Loop.start();
    const token = await loop.select({}, inChat('a'));
    await loop.reply(token, 'For chat A.');
    expect(await loop.next(token, 'Mine?', 0, inChat('b'))).toMatch(/^\[TOKEN_TITLE_MISMATCH\]/);
    expect(await loop.next(token, 'And with no id?', 0, { serverId: 'server of b' })).toMatch(
      /^\[TOKEN_TITLE/,
    );
    expect(loop.view(token)).toMatchObject({ queued: 1, conflict: { composerId: 'b' } });

    await loop.call('apply_binding_choice', { token, choice }, inChat('b'));
    expect(loop.view(token).conflict).toBeNull();
    const owns = async (id) =>
      (await loop.call('verify_binding', { token }, inChat(id))).text.startsWith('[BINDING] OK');
    expect({ a: await owns('a'), b: await owns('b'), sessions: loop.sessions.registry.all().length }).toEqual(
      after,
    );
  },
);

test("a subagent that a hook has named is released, and leaves its parent's queue alone", async () => {
  const loop = await Loop.start();
  const token = await loop.select({}, inChat('a'));
  await loop.reply(token, 'For the parent.');
  const chatTool = { name: 'wait_for_user_input', arguments: { 'pchat-token': token } };
  loop.sessions.hooks.handle({
    kind: 'before-tool',
    client: 'test',
    conversationId: 'a',
    subagent: true,
    toolUseId: 't1',
    chatTool,
  });

  expect(await loop.next(token, {}, 0, { toolUseId: 't1' })).toMatch(/^\[RELEASED\]/);
  expect(loop.view(token)).toMatchObject({ queued: 1, badge: 'working' });
});

test('one that nobody has named can be released by the person', async () => {
  const loop = await Loop.start({ sessionAutoContinue: false });
  const token = await loop.select();
  const wait = loop.wait(token, 'The subtask is done.');
  await loop.clock.advance();
  expect(loop.sessions.waits.release(token, 'person')).toBe(true);
  await loop.clock.advance();
  expect(wait.text).toMatch(/^\[RELEASED\]/);
  expect(loop.view(token).connectionHeld).toBe(true);
});

test('a new plan escapes neither the pause nor the budget of its conversation', async () => {
  const loop = await Loop.start({ maxRounds: 1 });
  const first = await loop.select({}, inChat('a'));
  await loop.next(first, 'One.', 10_000, inChat('a'));
  await loop.next(first, 'Two.', 10_000, inChat('a'));
  const { text } = await loop.call('init_conversation', { title: 'Afresh', newPlan: true }, inChat('a'));
  const second = /ct_\w+/.exec(text)[0];
  expect(await loop.next(second, 'Three.', 60_000, inChat('a'))).toBeUndefined();
  expect(loop.view(second)).toMatchObject({ paused: true, spent: { rounds: 1 } });
});

test('a check from another server does not take the session with it when it leaves', async () => {
  const loop = await Loop.start();
  loop.sessions.connections.attach('server');
  const token = await loop.select();
  const leave = loop.sessions.connections.attach('visitor');
  const { text } = await loop.call('verify_mcp_status', { token }, { serverId: 'visitor' });
  leave();
  expect(text).toMatch(/^\[MCP_LINK\] PASS/);
  expect(loop.view(token)).toMatchObject({ linked: true, badge: 'working' });
});

test("a client with no hooks that has taken over a session is not bound by another chat's hook", async () => {
  const loop = await Loop.start();
  const announce = (conversationId) =>
    loop.sessions.hooks.handle({
      kind: 'before-tool',
      client: 'claude',
      conversationId,
      chatTool: { name: 'select_conversation', arguments: { cursorTitle: 'A chat' } },
    });
  const stranger = { client: 'stranger', serverId: 'stranger' };
  announce('a');
  await loop.select({ token: await loop.select({}, { client: 'claude' }) }, stranger);
  announce('b');
  const token = await loop.select({}, { client: 'claude' });
  announce('b');
  expect(await loop.select({}, stranger)).not.toBe(token);
});
