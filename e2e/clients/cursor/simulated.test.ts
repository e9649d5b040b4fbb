import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { startChat } from './model.ts';
import { simulatedHub } from './simulated.ts';
import { CursorStandIn } from './stand-in.ts';

const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];
const pass = (ms) => vi.advanceTimersByTimeAsync(ms);

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

async function within(ms, promise) {
  let isSettled = false;
  promise.finally(() => (isSettled = true));
  for (let waited = 0; !isSettled && waited < ms; waited += 100) await pass(100);
  expect(isSettled).toBe(true);
  return promise;
}

async function idleChats(behaviour, count = 3) {
  const hub = await within(SECOND, simulatedHub());
  const cursor = new CursorStandIn(hub.ports, behaviour);
  const chats = [];
  while (chats.length < count) chats.push(await within(15 * SECOND, startChat(cursor.openTab())));

  async function expectEachReachable() {
    for (const { token, received } of chats) {
      const text = `For ${token} at ${Date.now()}`;
      expect(hub.session(token).dialogueState).toBe('WAITING');
      await within(SECOND, hub.reply(token, text));
      await pass(10 * SECOND);
      expect(received.filter((message) => message.text === text)).toHaveLength(1);
    }
  }
  return { hub, cursor, chats, expectEachReachable };
}

describe.each([true, false])('three chats idle for ten hours (one call at a time: %s)', (serial) => {
  test('cost at most 100 model calls when the limit is an hour', async () => {
    const { cursor, expectEachReachable } = await idleChats({ limitMs: HOUR, serial });
    await pass(10 * HOUR);
    expect(cursor.modelCalls).toBeLessThanOrEqual(100);
    expect(cursor.timeOuts).toBe(0);
    await expectEachReachable();
  });

  test.each([30 * SECOND, 5 * MINUTE])('settle under a limit of %i ms', async (limitMs) => {
    const { cursor, expectEachReachable } = await idleChats({ limitMs, serial });
    await pass(HOUR);
    const whileLearning = cursor.timeOuts;
    expect(whileLearning).toBeGreaterThanOrEqual(2);
    await pass(9 * HOUR);
    expect(cursor.timeOuts).toBe(whileLearning);
    await expectEachReachable();
  });

  test('lose no message that is sent into a call which Cursor has just given up on', async () => {
    const { hub, chats } = await idleChats({ limitMs: 30 * SECOND, serial });
    const sent = chats.map(() => []);
    // Gaps that fall on every stage of the hold's growth, of its time-outs and of what follows.
    for (let round = 0; round < 40; round++) {
      await pass(((round * 37) % 90) * SECOND);
      sent[round % 3].push(`Message ${round}`);
      await within(SECOND, hub.reply(chats[round % 3].token, `Message ${round}`));
    }
    await pass(MINUTE);
    expect(chats.map(({ received }) => received.map(({ text }) => text))).toEqual(sent);
  });
});

test.each(['cursor', 'cursor-cli'])(
  'with its stop hook held, %s idles for free and is woken',
  async (client) => {
    const hub = await within(SECOND, simulatedHub({ client, wakes: true }));
    const cursor = new CursorStandIn(hub.ports, { limitMs: MINUTE, serial: true });
    const chats = [];
    while (chats.length < 3) chats.push(await within(15 * SECOND, startChat(cursor.openTab())));
    await pass(3 * MINUTE);
    const callsAtRest = cursor.modelCalls;
    await pass(10 * HOUR);
    expect(cursor.modelCalls).toBe(callsAtRest);

    for (const { token, received } of chats) {
      expect(hub.session(token)).toMatchObject({ offReason: 'resting', waking: 'wakes', badge: 'waiting' });
      await within(SECOND, hub.reply(token, 'Good morning'));
      await pass(10 * SECOND);
      expect(received).toEqual([{ text: 'Good morning', repeat: false }]);
    }
  },
);

test('five chats that all have work for a long time are served in turn', async () => {
  const { hub, chats } = await idleChats({ limitMs: HOUR, serial: true }, 5);
  await pass(3 * HOUR);
  for (let round = 0; round < 10; round++) {
    for (const { token } of chats.slice(0, 1 + (round % 5)))
      await within(SECOND, hub.reply(token, `${round}`));
    await pass(15 * SECOND);
    expect(chats.map(({ token }) => hub.session(token).queued)).toEqual([0, 0, 0, 0, 0]);
  }
  expect(chats.map(({ received }) => received.length)).toEqual([10, 8, 6, 4, 2]);
});

test('a long build, or an approval prompt, is not OFF', async () => {
  const hub = await within(SECOND, simulatedHub());
  const tab = new CursorStandIn(hub.ports, { limitMs: HOUR, serial: true }).openTab();
  const token = /ct_\w+/.exec(
    await within(SECOND, tab.callTool('select_conversation', { cursorTitle: 'A' })),
  )[0];

  const build = tab.useShell(new Promise((resolve) => setTimeout(resolve, 2 * HOUR)));
  await pass(2 * HOUR - SECOND);
  expect(hub.session(token).dialogueState).toBe('WORKING');

  await within(2 * SECOND, build);
  await pass(11 * MINUTE);
  expect(hub.session(token)).toMatchObject({ dialogueState: 'OFF', offReason: 'silent' });
});

test.each([
  ['/c%3A/code/我的%20项目', 'C:\\code\\我的 项目'],
  ['file:///c%3A/code/我的%20项目', 'C:\\code\\我的 项目'],
  ['c:\\code\\我的 项目\\', 'C:\\code\\我的 项目'],
  ['', null],
])('the root %j is the workspace %j', async (root, workspace) => {
  const { ports, session } = await within(SECOND, simulatedHub());
  const tab = new CursorStandIn(ports, { limitMs: HOUR, serial: true }).openTab(root);
  const { token } = await within(SECOND, startChat(tab));
  expect(session(token).workspace).toBe(workspace);
});
