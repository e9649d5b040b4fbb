import { expect, test } from 'vitest';
import { Loop, started } from './loop.testing.ts';

const REPEAT = /^\[USER_MESSAGE\] id=\S+ repeat\n/;

test('a new server gets the last result again, although no hub saw the old one die', async () => {
  const { loop, token } = await started();
  await loop.reply(token, 'Do not lose me.');
  await loop.next(token, 'Ready.', 0);
  loop.crash();
  await loop.boot();
  expect(await loop.next(token, 'Something broke.', 0, { serverId: 'another' })).toMatch(REPEAT);
});

test('in a client that cancels every call, a repeated report brings the message once more', async () => {
  const { loop, token } = await started();
  const next = () => loop.next(token, 'Ready.', 0, { client: 'opencode' });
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
    loop.next(token, 'A long report.', 0, { receipts: [{ callId: 'crossed', outcome: 'cancelled' }] });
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
