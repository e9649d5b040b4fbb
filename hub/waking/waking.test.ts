import { expect, test } from 'vitest';
import { needsOf, needsPerson } from '../../core/session/needs.ts';
import { repair, setPaused } from '../../core/session/person.ts';
import { HOUR, Loop, MINUTE } from '../sessions/loop.testing.ts';
import { Waking } from './waking.ts';

const ID = 'chat';
const OVERLOADED = { text: 'API Error: 529 Overloaded' };

/** A chat that has been given a task, with a waker that stays. */
async function chatAtWork(settings = {}, { hasWaker = true } = {}) {
  const loop = await Loop.start({ sessionAutoContinue: false, ...settings });
  const token = await loop.select({}, { conversationId: ID });
  loop.sessions.connections.attach('server');
  const chat = {
    loop,
    token,
    wakes: [],
    waking: new Waking({ ...loop, log: { error() {} } }),
    arm: () => chat.waking.attach(ID, { wake: (text) => chat.wakes.push(text) }),
    async fire(event) {
      const answer = loop.sessions.hooks.handle({ client: 'test', conversationId: ID, ...event });
      await loop.clock.advance();
      return answer;
    },
    fail: (outcome = 'error', failure = OVERLOADED) => chat.fire({ kind: 'stop', outcome, failure }),
    /** Ends the turn, and ignores each call-back. */
    async endTurn() {
      while ((await chat.fire({ kind: 'stop', outcome: 'completed' })).continueWith);
    },
    view: () => loop.view(token),
    dueInMs: () => chat.view().resumesAt - loop.clock.now(),
  };
  await loop.reply(token, 'Build it.');
  await loop.next(token, 'Ready.', 1);
  if (hasWaker) chat.arm();
  return chat;
}

test('a message wakes a chat whose turn is over, and only its wait delivers that message', async () => {
  const { loop, token, wakes, endTurn, view } = await chatAtWork();
  await endTurn();
  await loop.clock.advance(HOUR);
  expect([wakes, view()]).toMatchObject([[], { dialogueState: 'OFF', waking: 'wakes' }]);

  await loop.reply(token, 'Now the docs.');
  expect(wakes).toEqual([expect.stringMatching(`^\\[PERSISTENT_CHAT\\].*not from the user.*${token}`)]);
  expect(wakes[0]).not.toContain('docs');
  expect(await loop.next(token, 'Built.', 1)).toContain('Now the docs.');
  expect(view().spent.rounds).toBe(0);
});

test('a repair wakes it, and so does a script, for which the wake and the message are one round', async () => {
  const { loop, token, wakes, endTurn, view } = await chatAtWork({ maxRounds: 1 });
  await endTurn();
  await loop.reply(token, 'CI is red.', { source: 'script' });
  expect(await loop.next(token, 'Built.', 1)).toContain('CI is red.');
  expect([wakes.length, view().spent.rounds]).toEqual([1, 1]);

  await endTurn();
  await loop.reply(token, 'Still red.', { source: 'script' });
  expect([wakes.length, view().attention.cause]).toEqual([1, 'rounds']);
  await loop.act(token, repair);
  expect(wakes).toHaveLength(2);
});

test('a chat that the person stopped wakes for their next message, and for nothing else', async () => {
  const { loop, token, wakes, fire, fail } = await chatAtWork({ sessionAutoContinue: true });
  await loop.reply(token, 'Queued before the stop.');
  await fire({ kind: 'stop', outcome: 'aborted' });
  await fail();
  await loop.reply(token, 'A script.', { source: 'script' });
  await loop.clock.advance(HOUR);
  expect(wakes).toEqual([]);

  await loop.reply(token, 'Go on.');
  expect(wakes).toHaveLength(1);
});

test('wakes that bring no wait back off, are rounds, and then call the person', async () => {
  const { loop, endTurn, view, dueInMs, wakes } = await chatAtWork({ sessionAutoContinue: true });
  const delays = [];
  for (await endTurn(); view().resumesAt; await endTurn()) {
    expect(needsOf(view())).toEqual([]);
    delays.push(dueInMs() / 1000);
    await loop.clock.advance(dueInMs());
  }
  expect(delays).toEqual([10, 15, 45, 135, 405]);
  expect(view()).toMatchObject({ attention: { kind: 'blocked', cause: 'wakes' }, spent: { rounds: 5 } });
  await loop.clock.advance(HOUR);
  expect(wakes).toHaveLength(5);
});

test('a passing error is retried with back-off, and the fifth calls the person with its cause', async () => {
  const { loop, token, fail, view, dueInMs, wakes } = await chatAtWork();
  const delays = [];
  for (expect(await fail()).toEqual({}); view().resumesAt; await fail()) {
    expect([needsOf(view()), view().failure.text]).toEqual([[], OVERLOADED.text]);
    delays.push(dueInMs() / 1000);
    await loop.clock.advance(dueInMs());
  }
  expect(delays).toEqual([15, 45, 135, 405]);
  expect(view().attention).toMatchObject({ kind: 'blocked', reason: expect.stringMatching(/5 turns.*529/) });

  await loop.act(token, (tx) => setPaused(tx, false));
  expect(wakes).toHaveLength(5);
});

test('the work that an error cut short goes on without autocontinue, for one round', async () => {
  const { loop, token, fire, fail, view } = await chatAtWork();
  await fire({ kind: 'before-tool' });
  await fail();
  await loop.clock.advance(15_000);
  expect(await loop.next(token, '', 1)).toMatch(/^\[AUTO_CONTINUE\]/);
  expect(view().spent.rounds).toBe(1);
});

test('a done that follows a retry stands, and no round follows it', async () => {
  const { loop, token, fire, fail, view } = await chatAtWork();
  await fire({ kind: 'before-tool' });
  await fail();
  await loop.clock.advance(15_000);
  expect(view().continueAsked).toBe(true);
  void loop.wait(token, { prompt: 'Finished.', status: 'done' });
  await loop.clock.advance(1000);
  expect(view()).toMatchObject({ attention: { kind: 'done' }, continueAsked: false });
});

test('a retry that finds something else to deliver leaves no round over to follow a done', async () => {
  const { loop, token, fire, fail, view } = await chatAtWork();
  await fire({ kind: 'before-tool' });
  await fail();
  await loop.reply(token, 'CI is red.', { source: 'script' });
  await loop.clock.advance(15_000);
  expect(await loop.next(token, 'Back.', 1)).toContain('CI is red.');
  expect(view().continueAsked).toBe(false);
});

test('an error that waiting cannot mend calls the person at once, without the key that it quotes', async () => {
  const { fail, view } = await chatAtWork();
  await fail('error', { text: `Invalid API key sk-ant-api03-${'aB3'.repeat(20)}`, isFinal: true });
  expect(view()).toMatchObject({
    resumesAt: undefined,
    attention: { reason: expect.stringContaining('Invalid API key') },
  });
  expect(JSON.stringify(view())).not.toContain('aB3aB3');
});

test('a limit with no reset time is tried at growing intervals up to 30 minutes, within the budget', async () => {
  const { loop, fail, view, dueInMs } = await chatAtWork({ maxRounds: 8 });
  const delays = [];
  for (await fail('rate-limit'); view().resumesAt; await fail('rate-limit')) {
    delays.push(dueInMs() / 1000);
    await loop.clock.advance(dueInMs());
  }
  expect(delays).toEqual([15, 45, 135, 405, 1215, 1800, 1800, 1800]);
  expect(view().attention.cause).toBe('rounds');
});

test('a limit ends at its reset time across a restart, and the client’s own resume is then dropped', async () => {
  const chat = await chatAtWork();
  const { loop, token, wakes, fire } = chat;
  const resetsAt = loop.clock.now() + 3 * HOUR;
  await chat.fail('rate-limit', { resetsAt });
  loop.crash(() => 1);
  chat.waking = new Waking(await loop.boot());
  chat.arm();
  await loop.clock.advance(3 * HOUR);
  expect([wakes, chat.view().resumesAt]).toEqual([[], resetsAt + 2000]);

  await loop.clock.advance(2000);
  await loop.next(token, 'Back.', 1);
  expect([wakes.length, await fire({ kind: 'resume' })]).toEqual([1, { skip: expect.any(String) }]);
});

test('the client’s own resume goes through when the hub never heard of the limit', async () => {
  const { fire } = await chatAtWork();
  expect(await fire({ kind: 'resume' })).toEqual({});
});

test('a client that retries by itself is woken only if it does not', async () => {
  const { loop, fail, fire, wakes, view } = await chatAtWork();
  const retryIn = (ms) => fail('rate-limit', { resetsAt: loop.clock.now() + ms, retriesItself: true });
  await retryIn(HOUR);
  expect(view().resumesAt).toBe(loop.clock.now() + HOUR);
  await loop.clock.advance(HOUR + MINUTE);
  await fire({ kind: 'before-tool' });
  await loop.clock.advance(5 * MINUTE);
  expect(wakes).toEqual([]);

  await retryIn(HOUR);
  await loop.clock.advance(HOUR + 3 * MINUTE);
  expect(wakes).toHaveLength(1);
});

test('nor is one woken whose own retry was due by the time that the hub heard of it', async () => {
  const { loop, fail, wakes } = await chatAtWork();
  await fail('error', { resetsAt: loop.clock.now(), retriesItself: true });
  await loop.clock.advance(2 * MINUTE);
  expect(wakes).toEqual([]);
});

test('with no waker a limit blocks, and a reply clears no need until a waker comes', async () => {
  const { loop, token, fail, view, arm, wakes } = await chatAtWork({}, { hasWaker: false });
  await fail('rate-limit');
  await loop.reply(token, 'Hello?');
  expect(view()).toMatchObject({ waking: 'cannot', attention: { kind: 'blocked' }, resumesAt: undefined });
  expect(needsOf(view()).map(({ kind }) => kind)).toEqual(['blocked', 'off']);

  arm();
  await loop.clock.advance();
  expect(wakes).toHaveLength(1);
});

test('a message that nothing can deliver keeps its chat under Needs me, also once it has been looked at', async () => {
  const { loop, token, fire, view } = await chatAtWork({}, { hasWaker: false });
  await fire({ kind: 'stop', outcome: 'aborted' });
  expect(needsPerson(view(), 0)).toBe(false);
  await loop.reply(token, 'Hello?');
  for (const session of [view(), loop.sessions.registry.require(token)])
    expect(needsPerson(session, loop.clock.now() + 1)).toBe(true);
});

test('a waker that goes, fails or stays away after a restart calls the person', async () => {
  const chat = await chatAtWork();
  const { loop, fail, view, arm } = chat;
  const stalled = [{ kind: 'off' }];
  await fail('rate-limit', { resetsAt: loop.clock.now() + HOUR });
  arm()();
  expect(needsOf(view())).toMatchObject(stalled);

  arm();
  await loop.store.saved();
  loop.crash(() => 1);
  chat.waking = new Waking({ ...(await loop.boot()), log: { error() {} } });
  expect(needsOf(view())).toEqual([]);
  await loop.clock.advance(MINUTE);
  expect(needsOf(view())).toMatchObject(stalled);

  chat.waking.attach(ID, { wake: () => Promise.reject(new Error('No such thread.')) });
  await loop.clock.advance(HOUR);
  expect(needsOf(view())).toMatchObject(stalled);
});

test('no wake goes out while the files are being restored', async () => {
  const { loop, token, endTurn, wakes } = await chatAtWork();
  await endTurn();
  const letThrough = loop.sessions.waits.holdBack(token);
  await loop.reply(token, 'Go on.');
  expect(wakes).toEqual([]);
  letThrough();
  await loop.clock.advance();
  expect(wakes).toHaveLength(1);
});

test('a cleared chat is woken only to carry its session over, which the next chat then takes', async () => {
  const chat = await chatAtWork();
  const { loop, token, wakes } = chat;
  await expect(chat.waking.carryOver(token)).rejects.toMatchObject({ status: 409 });
  await chat.endTurn();
  await chat.fire({ kind: 'end', cleared: true });
  await loop.reply(token, 'Still there?');
  expect([wakes, chat.view().waking]).toEqual([[], 'cleared']);

  await chat.waking.carryOver(token);
  expect(wakes).toEqual([expect.stringContaining(`select_conversation with pchat-token ${token}`)]);
  await loop.select({ token }, { conversationId: 'next' });
  expect(await loop.next(token, 'Here.', 1, { conversationId: 'next' })).toContain('Still there?');
});
