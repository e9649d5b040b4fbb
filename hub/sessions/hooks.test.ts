import { expect, test } from 'vitest';
import { readHook } from '../../clients/hooks/read-hook.ts';
import { noteUndo } from '../../core/session/changes.ts';
import { Loop } from './loop.testing.ts';

const ID = 'a18846fc-a0a8-42a2-8eee-4119b3b7d352';
const IN_CHAT = { conversationId: ID };

function fire(loop, client, hook_event_name, fields = {}) {
  return loop.sessions.hooks.handle(readHook(client, { session_id: ID, hook_event_name, ...fields }).event);
}

const announceSelect = (loop, client) =>
  fire(loop, client, 'PreToolUse', {
    tool_name: 'persistent-chat-select_conversation',
    tool_input: { cursorTitle: 'A chat' },
  });

test('a chat whose current plan has ended stops freely, and its older plan stays alive', async () => {
  const loop = await Loop.start();
  const older = await loop.select({}, IN_CHAT);
  await loop.clock.advance(1000);
  await loop.call('init_conversation', { cursorTitle: 'Next', newPlan: true }, IN_CHAT);

  fire(loop, 'claude', 'UserPromptSubmit', { prompt: 'end persistent chat' });
  expect(fire(loop, 'claude', 'Stop')).toEqual({});

  await loop.clock.advance(1000);
  await loop.select({ token: older }, IN_CHAT);
  expect(fire(loop, 'claude', 'Stop').continueWith).toContain(older);
});

test('an agent that was released before its first hook is not called back', async () => {
  const loop = await Loop.start();
  const token = await loop.select({}, IN_CHAT);
  await loop.next(token, 'Done.', 1);
  expect(loop.sessions.waits.release(token, 'person')).toBe(true);
  expect(fire(loop, 'claude', 'Stop')).toEqual({});
});

test('a doubled event counts once, and a model that gives each call the same id is still steered', async () => {
  const loop = await Loop.start();
  const token = await loop.select({}, IN_CHAT);
  const tool = (name) => fire(loop, 'codex', name, { tool_name: 'Bash', tool_use_id: 'call_0' });
  tool('PreToolUse');
  tool('PostToolUse');
  await loop.reply(token, 'Use yarn.', { steer: true });

  tool('PreToolUse');
  expect(tool('PostToolUse').context).toContain('wait_for_user_input');
  expect(tool('PostToolUse')).toEqual({});
});

test('a stop after more work is a new stop, even with the same id', async () => {
  const loop = await Loop.start();
  const token = await loop.select({}, IN_CHAT);
  const stop = () => fire(loop, 'cursor', 'stop', { generation_id: 'g1', status: 'completed' });
  expect([stop().continueWith, stop()]).toEqual([expect.stringContaining(token), {}]);
  fire(loop, 'cursor', 'postToolUse', { tool_name: 'Shell', tool_use_id: 't1' });
  expect(stop().continueWith).toContain(token);
});

test.each(['some-harness', 'opencode'])("%s is not bound by making another chat's call", async (client) => {
  const loop = await Loop.start();
  announceSelect(loop, 'vscode');
  const stranger = await loop.select({}, { client });
  expect(loop.sessions.registry.require(stranger).conversation).toBeUndefined();

  const token = await loop.select({}, { client: 'vscode', serverId: 'its own' });
  expect(fire(loop, 'vscode', 'Stop').continueWith).toContain(token);
});

test('a client with an unknown name is bound by the hook that sees its token, and believed from then on', async () => {
  const loop = await Loop.start();
  const select = () => {
    announceSelect(loop, 'vscode');
    return loop.select({}, { client: 'some-harness' });
  };
  const token = await select();
  fire(loop, 'vscode', 'PostToolUse', {
    tool_name: 'persistent-chat-select_conversation',
    tool_response: `[SESSION] ${token}`,
  });
  expect(fire(loop, 'vscode', 'Stop').continueWith).toContain(token);
  expect(await select()).toBe(token);
});

test("a call that a closed chat never made is not taken for another chat's", async () => {
  const loop = await Loop.start();
  announceSelect(loop, 'claude');
  fire(loop, 'claude', 'SessionEnd');
  const token = await loop.select({}, { client: 'claude' });
  expect(loop.sessions.registry.require(token).conversation).toBeUndefined();
});

test('an agent that was set going in its client hears of an undo after its first tool, once', async () => {
  const loop = await Loop.start();
  const token = await loop.select({}, IN_CHAT);
  const files = [{ path: 'notes.md', status: 'added' }];
  await loop.act(token, (tx) => noteUndo(tx, { files, commits: 0, workspace: '/project' }));
  const afterTool = (tool_use_id) => fire(loop, 'claude', 'PostToolUse', { tool_name: 'Read', tool_use_id });
  expect(afterTool('first').context).toContain('notes.md: brought back');
  expect(afterTool('second').context).toBeUndefined();
});
