import { describe, expect, test } from 'vitest';
import { withdrawQueued } from '../../core/session/message.ts';
import { askContinue, setPaused } from '../../core/session/person.ts';
import { HOUR, MINUTE, started } from './loop.testing.ts';

describe('the person always wins', () => {
  test('neither a continue nor an older message answers a question', async () => {
    const { loop, token } = await started({ continueMode: 'turbo' });
    await loop.reply(token, 'Then update the docs.', { steer: true });
    const wait = loop.wait(token, {
      prompt: 'Delete 21 files? Say "continue" to confirm.',
      options: ['continue', 'no'],
    });
    await loop.act(token, askContinue);
    await loop.clock.advance(8 * HOUR);
    expect([wait.text, loop.view(token).badge, loop.view(token).queued]).toEqual([undefined, 'question', 1]);

    await loop.reply(token, 'no');
    expect(wait.text).toMatch(/\n\nno$/);
    expect(await loop.next(token, 'Kept them.', 0)).toContain('Then update the docs.');
  });

  test('an agent cannot close its own question by reporting progress or done', async () => {
    const { loop, token } = await started();
    await loop.next(token, { prompt: 'May I push?', status: 'question' });
    expect(await loop.next(token, 'Still here.', HOUR)).toBeUndefined();
    expect(await loop.next(token, { prompt: 'Finished.', status: 'done' }, HOUR)).toBeUndefined();
    expect(loop.view(token).attention).toMatchObject({ kind: 'question', reason: 'May I push?' });
  });

  test('a new question counts even if the model has left renewalOnly on', async () => {
    const { loop, token } = await started();
    await loop.next(token, 'Working.');
    const question = { prompt: 'Drop the table?', status: 'question', renewalOnly: true };
    expect(await loop.next(token, question, HOUR)).toBeUndefined();
    await loop.reply(token, 'No.');
    expect(await loop.next(token, { ...question, seen: null }, 0)).toMatch(/ repeat\n.*No\.$/s);
  });

  test('a polite question in a progress report does not halt the night', async () => {
    const { loop, token } = await started();
    expect(await loop.next(token, 'Shall I go on?')).toMatch(/^\[AUTO_CONTINUE\]/);
  });

  test('typing holds the countdown, and steering goes first', async () => {
    const { loop, token } = await started();
    loop.sessions.registry.setTyping(token, loop.clock.now() + MINUTE);
    const wait = loop.wait(token, 'a');
    await loop.clock.advance(MINUTE - 1);
    expect(wait.text).toBeUndefined();
    await loop.clock.advance(1);
    expect(wait.text).toMatch(/^\[AUTO_CONTINUE\]/);

    await loop.reply(token, 'later');
    await loop.reply(token, 'now', { steer: true });
    expect(await loop.next(token, 'b', 0)).toMatch(/now$/);
  });

  test('the stop phrase ends a session only as a whole message from the person', async () => {
    const { loop, token } = await started({ sessionAutoContinue: false });
    await loop.reply(token, '不要结束持久对话');
    await loop.next(token, '结束持久对话');
    const wait = loop.wait(token, 'Still here.');
    await loop.reply(token, '「结束持久对话」');
    expect(wait.text).toMatch(/^\[ENDED\]/);
    expect(await loop.next(token, 'Again?')).toMatch(/^\[ENDED\]/);
    await expect(loop.reply(token, 'Hello?')).rejects.toMatchObject({ status: 409 });
  });
});

test('the report of an agent that was at work when its session ended is kept', async () => {
  const { loop, token } = await started();
  await loop.next(token, 'Starting.');
  await loop.reply(token, 'end persistent chat');
  for (const prompt of ['Here is what I did.', 'And again.'])
    expect(await loop.next(token, prompt)).toMatch(/^\[ENDED\]/);
  expect((await loop.history(token)).at(-1).text).toBe('Here is what I did.');
});

describe.each([
  ['paused', (loop, token) => loop.act(token, (tx) => setPaused(tx, true))],
  ['blocked', (loop, token) => loop.next(token, { prompt: 'I have no key.', status: 'blocked' })],
  ['done', (loop, token) => loop.next(token, { prompt: 'Finished.', status: 'done' })],
])('a chat that is %s, with no wait open', (_, stop) => {
  async function stopped() {
    const { loop, token } = await started();
    await loop.next(token, 'Working.');
    await stop(loop, token);
    loop.sessions.waits.drop(token);
    const withdraw = (id) => loop.act(token, (tx) => withdrawQueued(tx, id));
    return { loop, token, withdraw };
  }

  test('is left as it was by messages that are withdrawn, across a restart too', async () => {
    const { loop, token, withdraw } = await stopped();
    const before = loop.view(token);
    for (const id of ['a', 'b']) await loop.reply(token, 'Go on.', { id });
    await withdraw('a');
    expect(loop.view(token)).toMatchObject({ paused: false, attention: null });
    loop.crash(() => 1);
    await loop.boot();
    await withdraw('b');
    for (const field of ['paused', 'attention', 'spent'])
      expect(loop.view(token)[field]).toEqual(before[field]);
    expect(await loop.next(token, 'Anything?', HOUR)).toBeUndefined();
  });

  test('is resumed, with a fresh budget, by one that goes out', async () => {
    const { loop, token } = await stopped();
    await loop.reply(token, 'Go on.');
    expect(await loop.next(token, 'Anything?', 0)).toMatch(/Go on\.$/);
    expect(loop.view(token).spent.rounds).toBe(0);
    expect(await loop.next(token, 'Going on.')).toMatch(/^\[AUTO_CONTINUE\]/);
  });

  test('keeps a pause that came after the message', async () => {
    const { loop, token } = await stopped();
    await loop.reply(token, 'One more thing.');
    await loop.act(token, (tx) => setPaused(tx, true));
    expect(await loop.next(token, 'Anything?', 0)).toMatch(/One more thing\.$/);
    expect(await loop.next(token, 'Did it.', HOUR)).toBeUndefined();
  });
});

test.each([
  ['init_conversation', { newPlan: true }, 'question'],
  ['apply_binding_choice', { choice: 'new' }, 'question'],
  ['apply_binding_choice', { choice: 'new' }, 'blocked'],
])('%s with %j takes no agent past its own %s', async (tool, args, status) => {
  const { loop, token } = await started();
  const inChat = { conversationId: 'chat' };
  await loop.next(token, { prompt: 'May I push?', status }, 0, inChat);
  const { text } = await loop.call(tool, { token, cursorTitle: 'Afresh', ...args }, inChat);
  const [fresh] = /ct_\w+/.exec(text);
  expect(fresh).not.toBe(token);
  expect(await loop.next(fresh, 'Pushing.', HOUR, inChat)).toBeUndefined();
});
