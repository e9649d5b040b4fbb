import { expect, test } from 'vitest';
import { HOUR, Loop } from './loop.testing.ts';

const IN_CHAT = { conversationId: 'chat' };
const RUN_TESTS = { prompt: 'Run the tests?', options: ['Yes', 'No'] };
const DROP_TABLE = { prompt: 'Drop the table?', options: ['Yes', 'No'] };

/** An agent has asked, and died. */
async function asked() {
  const loop = await Loop.start({ sessionAutoContinue: false });
  const token = await loop.select({}, IN_CHAT);
  await loop.next(token, RUN_TESTS);
  loop.sessions.waits.drop(token);
  const hook = (event) => loop.sessions.hooks.handle({ client: 'test', ...IN_CHAT, ...event });
  const withdrawn = async () =>
    (await loop.history(token))
      .filter(({ state, note }) => state === 'withdrawn' || note === 'answer-withdrawn')
      .map(({ text }) => text);
  return { loop, token, hook, withdrawn, question: loop.view(token).attention.id };
}

const NOTE = expect.stringMatching(/^Your answer .*was withdrawn/);

test.each([
  ['reports', 'I am new here.'],
  ['asks the same', RUN_TESTS],
])('an answer names its question to a new agent that %s', async (_, report) => {
  const { loop, token } = await asked();
  await loop.reply(token, 'Yes');
  expect(await loop.next(token, report, 0, { serverId: 'new' })).toMatch(/"Run the tests\?"\n\nYes$/);
});

test('an answer is withdrawn when another question takes the place of its own', async () => {
  const { loop, token, withdrawn } = await asked();
  await loop.reply(token, 'Yes');
  const wait = loop.wait(token, DROP_TABLE, { serverId: 'new' });
  await loop.clock.advance(HOUR);
  expect(await withdrawn()).toEqual(['Yes', expect.stringContaining('“Run the tests?” was withdrawn')]);
  await loop.reply(token, 'No');
  expect(wait.text).toMatch(/\n\nNo$/);
  expect(await loop.next(token, 'Kept it.', HOUR, { serverId: 'new' })).toBeUndefined();
});

test('so is one that was on its way to the agent that died', async () => {
  const { loop, token, withdrawn } = await asked();
  loop.wait(token, RUN_TESTS);
  await loop.reply(token, 'Yes');
  expect(await loop.next(token, { ...DROP_TABLE, seen: null }, HOUR, { serverId: 'new' })).toBeUndefined();
  expect(await withdrawn()).toEqual(['Yes', expect.stringContaining('may not have seen')]);
});

test('so is one whose question the person answers in the client', async () => {
  const { loop, token, hook, withdrawn } = await asked();
  await loop.reply(token, 'Yes');
  hook({ kind: 'prompt', text: 'No, leave them.' });
  expect(await withdrawn()).toEqual(['Yes', NOTE]);
  expect(await loop.next(token, 'Left them.', HOUR)).toBeUndefined();
});

test('the first answer wins, and what else was written follows it', async () => {
  const { loop, token, withdrawn } = await asked();
  for (const text of ['Yes', 'No', 'Then update the docs.']) await loop.reply(token, text);
  expect(await loop.next(token, 'Back.', 0)).toMatch(/\n\nYes$/);
  expect(await loop.next(token, 'Ran them.', 0)).toMatch(/Then update the docs\.$/);
  expect(await withdrawn()).toEqual(['No', NOTE]);
});

test('a reply that was written to an earlier question, or to none, does not answer this one', async () => {
  const { loop, token, withdrawn, question } = await asked();
  const wait = loop.wait(token, DROP_TABLE);
  await loop.clock.advance();
  expect(await loop.reply(token, 'Yes', { question })).toMatchObject({ queued: false, withdrawn: true });
  await loop.reply(token, 'Carry on.', { question: null });
  expect([wait.text, loop.view(token).queued, await withdrawn()]).toEqual([undefined, 1, ['Yes', NOTE]]);

  await loop.reply(token, 'No', { question: loop.view(token).attention.id });
  expect(wait.text).toMatch(/"Drop the table\?"\n\nNo$/);
});

test('a rate limit leaves the question open', async () => {
  const { loop, token, hook } = await asked();
  hook({ kind: 'stop', outcome: 'rate-limit' });
  expect(loop.view(token).attention).toMatchObject({ kind: 'question', reason: 'Run the tests?' });
});
