import { expect, test } from 'vitest';
import { storedRequest } from '../../core/requests/request.ts';
import { HOUR, MINUTE } from '../sessions/loop.testing.ts';
import { CHATS, RequestLoop } from './requests.testing.ts';

const NEVER = new AbortController().signal;

async function started() {
  const hub = await RequestLoop.start();
  const { clock } = hub.loop;
  async function follow(asking) {
    const held = { isOver: false };
    void asking.then((decision) => Object.assign(held, { isOver: true, decision }));
    await clock.advance();
    return held;
  }
  const ask = (asked, fields) => follow(hub.requests.ask(hub.asking(0, asked, fields), NEVER));
  async function fire(event) {
    hub.loop.sessions.hooks.handle({ client: 'claude', conversationId: CHATS[0], ...event });
    await clock.advance();
  }
  return { hub, clock, token: hub.tokens[0], follow, ask, fire };
}

const LET_GO = { isOver: true, decision: undefined };
const SUBAGENT = { subagent: true, hidesPrompt: true };

test('a request waits all night, and its session neither falls silent nor spends its time', async () => {
  const { hub, clock, token, ask } = await started();
  const held = await ask();
  await clock.advance(13 * HOUR);
  await hub.requests.answer({ id: hub.requests.list()[0].id, decision: 'allow' });
  await clock.advance(MINUTE);
  expect(held.decision).toMatchObject({ decision: 'allow' });
  expect(hub.loop.view(token)).toMatchObject({ dialogueState: 'WORKING', attention: null });
  expect(hub.loop.view(token).spent.timeMs).toBeLessThan(2 * MINUTE);
});

test('a hidden prompt is held briefly while the person is at the keyboard, and stays on show after', async () => {
  const { hub, clock, ask, fire } = await started();
  await fire({ kind: 'prompt', text: 'Go' });
  const held = await ask({}, SUBAGENT);
  await fire({ kind: 'stop', outcome: 'completed' });
  expect(held.isOver).toBe(false);
  await clock.advance(30_000);
  expect(held).toEqual(LET_GO);
  expect(hub.requests.list()).toMatchObject([{ canAnswer: false }]);
  await fire({ kind: 'prompt', text: 'Seen it' });
  expect(hub.requests.list()).toEqual([]);
});

test('while they are away it is held for half an hour, or until they type', async () => {
  const { clock, ask, fire } = await started();
  const first = await ask({}, SUBAGENT);
  await clock.advance(29 * MINUTE);
  const second = await ask({}, { ...SUBAGENT, key: 'second' });
  expect(first.isOver).toBe(false);
  await clock.advance(MINUTE);
  expect([first, second.isOver]).toEqual([LET_GO, false]);
  await fire({ kind: 'prompt', text: 'Back' });
  expect(second).toEqual(LET_GO);
});

test('a request whose asker does not come back after a restart is closed', async () => {
  const { hub, clock, token, ask } = await started();
  await ask();
  await hub.restart();
  expect(hub.requests.list()).toHaveLength(1);
  await clock.advance(MINUTE);
  expect(hub.requests.list()).toEqual([]);
  expect(hub.loop.view(token).attention).toBeNull();
});

test('a Yes that the client told of while no hub ran closes the request at the agent’s next wait', async () => {
  const { hub, ask, fire } = await started();
  await ask();
  await hub.restart();
  const held = await ask();
  await fire({ kind: 'before-tool', chatTool: { name: 'wait_for_user_input', arguments: {} } });
  expect([held, hub.requests.list()]).toEqual([LET_GO, []]);
});

test('an answer never counts for other input under the same key', async () => {
  const { hub, ask } = await started();
  await ask({ detail: 'ls' });
  await hub.requests.answer({ id: hub.requests.list()[0].id, decision: 'allow' });
  expect((await ask({ detail: 'rm -rf .' })).isOver).toBe(false);
});

test('ending the session lets its askers go', async () => {
  const { hub, token, ask } = await started();
  const held = await ask();
  await hub.loop.reply(token, 'end persistent chat');
  expect([held, hub.requests.list()]).toEqual([LET_GO, []]);
});

test('a run that nobody answers goes on without, and asks no more in that turn', async () => {
  const { hub, clock, token, follow } = await started();
  const { runTurns } = hub.requests;
  const { id } = runTurns.begin(token, ['granted-value']);
  const held = await follow(runTurns.ask(id, hub.asking(0, { detail: 'echo granted-value' }), NEVER));
  expect(hub.requests.list()).toMatchObject([{ token, detail: 'echo [redacted]' }]);
  await clock.advance(15 * MINUTE);
  expect([held, hub.requests.list()]).toEqual([LET_GO, []]);
  expect(await follow(runTurns.ask(id, hub.asking(0), NEVER))).toEqual(LET_GO);
});

test('what is kept of settled requests is bounded, in number and in size', async () => {
  const { hub, ask } = await started();
  const detail = 'a long line\n'.repeat(100);
  for (let count = 0; count < 220; count++) {
    await ask({ detail }, { key: `key${count}` });
    await hub.requests.answer({ id: hub.requests.list()[0].id, decision: 'deny' });
  }
  const rows = [...(await hub.loop.store.table('requests', storedRequest)).values()];
  expect(rows).toHaveLength(200);
  expect(Math.max(...rows.map((row) => JSON.stringify(row).length))).toBeLessThan(detail.length / 2);
});
