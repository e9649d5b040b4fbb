import { describe, expect, test } from 'vitest';
import { endSession } from '../../core/session/person.ts';
import { Loop, started } from './loop.testing.ts';

const REPEAT = /^\[USER_MESSAGE\] id=\S+ repeat\n/;
const unaware = (prompt) => ({ prompt, seen: null });

test('a new server gets the last result again, although no hub saw the old one die', async () => {
  const { loop, token } = await started();
  await loop.reply(token, 'Do not lose me.');
  await loop.next(token, 'Ready.', 0);
  loop.crash();
  await loop.boot();
  expect(await loop.next(token, unaware('Something broke.'), 0, { serverId: 'another' })).toMatch(REPEAT);
});

test('in a client that cancels every call, a repeated report brings the message once more', async () => {
  const { loop, token } = await started();
  const next = () => loop.next(token, unaware('Ready.'), 0, { client: 'opencode' });
  await loop.reply(token, 'Do not lose me.');
  await next();
  expect(await next()).toMatch(REPEAT);
  expect(await next()).toBeUndefined();
});

test('a receipt that a full disk undid is asked for again, even when the report was saved after it', async () => {
  const { loop, token } = await started();
  await loop.reply(token, 'Do not lose me.');
  await loop.next(token, 'Ready.', 0, { callId: 'crossed' });
  loop.sessions.attachments.keepText = async (_, text) => {
    await loop.store.saved().catch(() => {});
    loop.platter.full = false;
    return { text, overflow: { file: 'long.txt', bytes: 40_000 } };
  };
  const next = () =>
    loop.next(token, unaware('A long report.'), 0, {
      receipts: [{ callId: 'crossed', outcome: 'cancelled' }],
    });
  loop.platter.full = true;
  expect(await next()).toBeUndefined();
  expect(await next()).toMatch(REPEAT);
});

test("a retry of a saved message is not refused for another message's failed write", async () => {
  const loop = await Loop.start();
  const token = await loop.select();
  await loop.reply(token, 'Saved.', { id: 'saved' });
  Object.assign(loop.disk, { manual: true });
  loop.platter.full = true;
  const refused = loop.reply(token, 'Too late.', { id: 'refused' }).catch(({ status }) => status);
  await loop.clock.advance();
  const retry = loop.reply(token, 'Saved.', { id: 'saved' });
  loop.disk.manual = false;
  loop.disk.finishWrite();
  expect(await Promise.all([refused, retry])).toEqual([507, { id: 'saved', queued: true }]);
});

test('a report that is retried past an automatic message that never arrived is stored once', async () => {
  const { loop, token } = await started();
  const lost = loop.call('wait_for_user_input', { token, prompt: 'Ready.' });
  await loop.clock.advance(10_000);
  expect((await lost).text).toMatch(/^\[AUTO_CONTINUE\]/);
  await loop.next(token, 'Ready.', 0);
  expect((await loop.history(token)).map(({ source, state }) => `${source} ${state}`)).toEqual([
    'agent delivered',
    'auto withdrawn',
  ]);
});

describe('a result that went to a call open for 21 s', () => {
  const IN_CHAT = { conversationId: 'a' };

  async function sentLate() {
    const loop = await Loop.start({ sessionAutoContinue: false });
    const token = await loop.select({}, IN_CHAT);
    await loop.next(token, 'Ready.', 21_000);
    await loop.reply(token, 'DO NOT DEPLOY', { id: 'm1' });
    const hook = (event) => loop.sessions.hooks.handle({ client: 'test', ...IN_CHAT, ...event });
    const showResult = (resultText) =>
      hook({ kind: 'after-tool', chatTool: { name: 'wait_for_user_input', arguments: {} }, resultText });
    const isDelivered = async () => (await loop.history(token)).some(({ id }) => id === 'm1');
    return { loop, token, hook, showResult, isDelivered };
  }

  test.each([
    ['a new report', { prompt: 'Deploying.', seen: null }],
    ['a claim to be done', { prompt: 'Deployed.', status: 'done', seen: null }],
    ['a report that names another message', { prompt: 'Deploying.', seen: 'm0' }],
    ['a report that names none', { prompt: 'Deploying.', seen: true }],
  ])('is sent once more, marked, after %s', async (_, report) => {
    const { loop, token, isDelivered } = await sentLate();
    expect(await loop.next(token, report, 0)).toMatch(/^\[USER_MESSAGE\] id=m1 repeat\n.*DO NOT DEPLOY$/s);
    expect(await isDelivered()).toBe(false);
    expect(await loop.next(token, unaware('Stopped.'), 0)).toBeUndefined();
    expect(await isDelivered()).toBe(true);
  });

  test.each(['m1', 'id=m1', '[USER_MESSAGE] id=m1 repeat'])('is delivered by seen: %j', async (seen) => {
    const { loop, token, isDelivered } = await sentLate();
    expect(await loop.next(token, { prompt: 'Stopped.', seen }, 0)).toBeUndefined();
    expect(await isDelivered()).toBe(true);
  });

  test('is delivered by a hook that shows it, and by no other', async () => {
    const { hook, showResult, isDelivered } = await sentLate();
    showResult('MCP error -32001: Request timed out');
    showResult('[USER_MESSAGE] id=m10\n');
    hook({ kind: 'before-tool' });
    expect(await isDelivered()).toBe(false);
    showResult('[USER_MESSAGE] id=m1\n');
    expect(await isDelivered()).toBe(true);
  });

  test('is not delivered by the end of its session, whose last report is kept and may name it', async () => {
    const { loop, token, isDelivered } = await sentLate();
    await loop.act(token, endSession);
    expect(await isDelivered()).toBe(false);
    expect((await loop.history(token)).at(-1).text).toMatch(/has not confirmed the last message/);
    await loop.next(token, 'I did not deploy.', 0);
    expect(await isDelivered()).toBe(true);
    expect((await loop.history(token)).at(-1).text).toBe('I did not deploy.');
  });
});

test('a wait that names an earlier message brings the last one once more, however quick its call was', async () => {
  const { loop, token } = await started({ sessionAutoContinue: false });
  await loop.reply(token, 'Taken by a subagent.');
  await loop.next(token, 'The subtask is done.', 0);
  const next = (prompt) => loop.next(token, { prompt, seen: 'earlier' }, 0);
  expect(await next('The parent goes on.')).toMatch(REPEAT);
  expect(await next('And on.')).toBeUndefined();
});

test('in a client that cancels every call, a long message has to be named', async () => {
  const { loop, token } = await started();
  await loop.reply(token, 'Long. '.repeat(1000));
  await loop.next(token, 'Ready.', 0, { client: 'opencode' });
  expect(await loop.next(token, unaware('Going on.'), 0, { client: 'opencode' })).toMatch(REPEAT);
});
