import { once } from 'node:events';
import { describe, expect, test } from 'vitest';
import { bodyOf } from '../support/agent.ts';
import { runningHome, runningSession } from '../support/fixtures.ts';
import { killAndWait } from '../support/home.ts';

const statesOf = async (home, token) =>
  (await home.messages(token)).filter(({ source }) => source === 'user').map(({ state }) => state);
const headAndBody = (result) => [result.text.split('\n')[0], bodyOf(result)];

describe('a reply', () => {
  test('wakes the wait, and counts as delivered only when the agent comes back', async () => {
    const { home, agent, token } = await runningSession();
    const waiting = agent.wait(token, 'Ready.');
    await home.untilWaiting(token);

    const { id, queued } = await home.reply(token, 'Start with the tests.');
    expect(queued).toBe(false);
    expect(headAndBody(await waiting)).toEqual([`[USER_MESSAGE] id=${id}`, 'Start with the tests.']);
    expect(await statesOf(home, token)).toEqual(['sent']);

    agent.wait(token, 'Tests written.');
    await home.untilWaiting(token);
    expect((await home.messages(token)).map(({ source, text, state }) => [source, text, state])).toEqual([
      ['agent', 'Ready.', 'delivered'],
      ['user', 'Start with the tests.', 'delivered'],
      ['agent', 'Tests written.', 'delivered'],
    ]);
  });

  test('sent before the first wait keeps its place, and a retry with its id adds nothing', async () => {
    const { home, agent, token } = await runningSession();
    expect(await home.reply(token, 'A', { id: 'a' })).toMatchObject({ id: 'a', queued: true });
    await Promise.all([
      home.reply(token, 'B', { id: '__proto__' }),
      home.reply(token, 'B', { id: '__proto__' }),
    ]);

    expect(bodyOf(await agent.wait(token, 'one'))).toBe('A');
    expect(bodyOf(await agent.wait(token, 'two'))).toBe('B');
    await home.restartHub();
    expect(await home.reply(token, 'A', { id: 'a' })).toMatchObject({ id: 'a', queued: false });
    expect(await statesOf(home, token)).toHaveLength(2);
  });

  test('reaches only its own session, among five with one title in two servers', async () => {
    const home = await runningHome();
    const agents = [await home.connect(), await home.connect()];
    const chats = [];
    for (let place = 0; place < 5; place++) {
      const agent = agents[place % 2];
      const token = await agent.select('Same title', { workspace: home.root });
      chats.push({ token, waiting: agent.wait(token, 'Same report') });
    }
    for (const { token } of chats.toReversed()) await home.reply(token, `for ${token}`);
    for (const { token, waiting } of chats) expect(bodyOf(await waiting)).toBe(`for ${token}`);
    expect(new Set(chats.map(({ token }) => token)).size).toBe(5);
  });
});

describe('a cancel', () => {
  test('followed by a reply and a crash of the hub: the next wait gets it, once and unmarked', async () => {
    const { home, agent, token } = await runningSession();
    const waiting = agent.wait(token, 'Ready.');
    await home.untilWaiting(token);
    waiting.cancel();
    await home.until(token, ({ pendingWait }) => !pendingWait);

    const long = '长'.repeat(2000);
    const { id } = await home.reply(token, long);
    await home.restartHub();
    expect(await statesOf(home, token)).toEqual(['queued']);

    expect(headAndBody(await agent.wait(token, 'Ready.'))).toEqual([`[USER_MESSAGE] id=${id}`, long]);
    await home.reply(token, 'next');
    expect(bodyOf(await agent.wait(token, 'Read it.'))).toBe('next');
  });

  test('that races a reply, in either order, loses nothing and doubles nothing in silence', async () => {
    const { home, agent, token } = await runningSession();
    for (let round = 0; round < 30; round++) {
      const waiting = agent.wait(token, `report ${round}`);
      await home.untilWaiting(token);
      if (round % 3 === 0) waiting.cancel();
      const replying = home.reply(token, `message ${round}`);
      if (round % 3 === 1) await new Promise(setImmediate);
      if (round % 3 === 2) await replying;
      if (round % 3 > 0) waiting.cancel();
      await replying;

      const first = await waiting;
      const second = await agent.wait(token, `after ${round}`);
      expect(bodyOf(second)).toBe(`message ${round}`);
      if (!first.cancelled) expect(second.text).toMatch(/^\S+ id=\S+ repeat\n/);
    }
  });

  test('that crosses the written result brings the message again, marked', async () => {
    const { home, agent, token } = await runningSession();
    const { id } = await home.reply(token, 'Do not lose me.');
    const waiting = agent.wait(token, 'Ready.');
    waiting.abandon();
    await expect.poll(() => agent.ignored).toHaveLength(1);
    waiting.cancel();

    const again = await agent.wait(token, 'The call failed, so here is another report.');
    expect(headAndBody(again)).toEqual([`[USER_MESSAGE] id=${id} repeat`, 'Do not lose me.']);
  });

  test('from OpenCode, which cancels after every result, repeats nothing', async () => {
    const { home, agent, token } = await runningSession({ client: 'opencode' });
    await home.reply(token, 'first');
    await home.reply(token, 'second');
    const waiting = agent.wait(token, 'one');
    await waiting;
    waiting.cancel();
    expect(bodyOf(await agent.wait(token, 'two'))).toBe('second');
  });

  test('from OpenCode, when it crosses the result, repeats the message even after a new report', async () => {
    const { home, agent, token } = await runningSession({ client: 'opencode' });
    const waiting = agent.wait(token, 'one');
    await home.untilWaiting(token);
    agent.child.stdout.pause();
    const { id } = await home.reply(token, 'Do not lose me.');
    await expect.poll(() => agent.child.stdout.readableLength).toBeGreaterThan(0);
    waiting.cancel();
    const again = agent.wait(token, 'Something else.');
    agent.child.stdout.resume();
    expect(headAndBody(await again)).toEqual([`[USER_MESSAGE] id=${id} repeat`, 'Do not lose me.']);
  });

  test('from an OpenCode that answers no ping, repeats nothing either', async () => {
    const { home, agent, token } = await runningSession({ client: 'opencode', answersPings: false });
    for (const text of ['first', 'second', 'third']) await home.reply(token, text);
    const read = [];
    while (read.length < 3) {
      const waiting = agent.wait(token, `Report ${read.length}`);
      read.push(bodyOf(await waiting));
      waiting.cancel();
    }
    expect(read).toEqual(['first', 'second', 'third']);
  });

  test('from an OpenCode that answers each ping only after it, does not repeat a message for ever', async () => {
    const { home, agent, token } = await runningSession({ client: 'opencode' });
    agent.answersPings = false;
    for (const text of ['first', 'second', 'third']) await home.reply(token, text);
    const read = [];
    while (read.length < 8) {
      const waiting = agent.wait(token, `Report ${read.length}`);
      read.push(bodyOf(await waiting));
      waiting.cancel();
      const { id } = agent.notifications.findLast(({ method }) => method === 'ping');
      agent.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, result: {} })}\n`);
    }
    expect(read.slice(-3)).toEqual(['first', 'second', 'third']);
  });

  test('followed at once by a renewal: the report that no hub had heard still arrives', async () => {
    const { home, agent, token } = await runningSession();
    await home.killHub();
    const asking = agent.wait(token, { prompt: 'May I push?', status: 'question' });
    agent.child.stdin.cork();
    asking.cancel();
    agent.wait(token, { renewalOnly: true });
    agent.child.stdin.uncork();
    await home.startHub();
    expect((await home.untilWaiting(token)).attention).toMatchObject({ reason: 'May I push?' });
  });

  test('that never comes: the newer call takes over from the one that timed out in silence', async () => {
    const { home, agent, token } = await runningSession();
    const forgotten = agent.wait(token, { prompt: 'Delete them?', status: 'question' });
    await home.untilWaiting(token);
    const retry = agent.wait(token, { prompt: 'Delete them?', status: 'question' });
    expect((await forgotten).text).toMatch(/^\[RELEASED\]/);

    await home.reply(token, 'No.');
    expect(bodyOf(await retry)).toBe('No.');
    expect((await home.messages(token)).map(({ text }) => text)).toEqual(['Delete them?', 'No.']);
  });
});

describe('kill -9', () => {
  test('of the hub just after each reply: the same calls ride it out and get each message once', async () => {
    const { home, agent, token } = await runningSession();
    for (let round = 0; round < 4; round++) {
      const waiting = agent.wait(token, `report ${round}`);
      if (round % 2) await home.untilWaiting(token);
      const { id } = await home.reply(token, `message ${round}`);
      await home.killHub();
      await home.startHub();
      expect(headAndBody(await waiting)).toEqual([`[USER_MESSAGE] id=${id}`, `message ${round}`]);
    }
    const reports = (await home.messages(token)).filter(({ source }) => source === 'agent');
    expect(reports.map(({ text }) => text)).toEqual(['report 0', 'report 1', 'report 2', 'report 3']);
  });

  test.skipIf(process.platform === 'win32')(
    'of a server that was handed a message: the next one gets it',
    async () => {
      const { home, agent, token } = await runningSession();
      const waiting = agent.wait(token, 'Ready.');
      await home.untilWaiting(token);
      agent.child.kill('SIGSTOP');
      const { id } = await home.reply(token, 'In flight.');
      await killAndWait(agent.child);
      expect((await waiting).died).toBe(true);
      expect(await home.until(token, ({ linked }) => !linked)).toMatchObject({ connectionHeld: true });

      const result = await (await home.connect()).wait(token, 'The tool broke, and I am back.');
      expect(headAndBody(result)).toEqual([`[USER_MESSAGE] id=${id} repeat`, 'In flight.']);
    },
  );

  test('of the hub for longer than the hold: the wait renews, and its report still arrives', async () => {
    const { home, agent, token } = await runningSession({ env: { PCHAT_HOLD_MS: '300' } });
    await home.killHub();
    const renewal = await agent.wait(token, { prompt: 'May I push?', status: 'question' });
    expect(renewal.text).toMatch(/^\[RENEWAL\]/);
    expect(renewal.isError).toBeUndefined();

    await home.startHub();
    const renewAndLook = async () => {
      await agent.wait(token, { renewalOnly: true });
      return (await home.session(token)).attention;
    };
    await expect.poll(renewAndLook).toMatchObject({ kind: 'question', reason: 'May I push?' });
  });
});

describe('the MCP server leaves with its client', () => {
  test('when stdin closes mid-wait, and the session is kept', async () => {
    const { home, agent, token } = await runningSession();
    agent.wait(token, 'Ready.');
    await home.untilWaiting(token);
    agent.child.stdin.end();
    expect(await once(agent.child, 'exit')).toEqual([0, null]);
    expect(await home.until(token, ({ badge }) => badge === 'off')).toMatchObject({
      linked: false,
      pendingWait: false,
      connectionHeld: true,
      offReason: 'client-left',
    });
  });

  test('when stdout is broken, and the message that it could not write is queued again', async () => {
    const { home, agent, token } = await runningSession();
    agent.wait(token, 'Ready.');
    await home.untilWaiting(token);
    agent.child.stdout.destroy();
    await once(agent.child.stdout, 'close');
    const exited = once(agent.child, 'exit');
    await home.reply(token, 'Anyone there?');
    expect(await exited).toEqual([0, null]);
    expect(bodyOf(await (await home.connect()).wait(token, 'Back.'))).toBe('Anyone there?');
  });
});
