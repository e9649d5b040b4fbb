import { expect, test } from 'vitest';
import { readHook, readRequest } from '../../clients/hooks/read-hook.ts';
import { MINUTE } from '../sessions/loop.testing.ts';
import { CHATS, RequestLoop } from './requests.testing.ts';
import { watchForPrompts } from './suspected-prompts.ts';

async function vscodeChat() {
  const { loop, requests, tokens } = await RequestLoop.start();
  watchForPrompts({ ...loop, log: console, onStop() {} }, requests);
  async function fire(hook_event_name, tool_name, tool_input = {}) {
    const payload = { hook_event_name, session_id: CHATS[0], tool_name, tool_input, tool_use_id: tool_name };
    const asking = readRequest('vscode', payload);
    if (asking) void requests.ask({ ...asking, key: 'key', token: tokens[0] }, new AbortController().signal);
    else loop.sessions.hooks.handle(readHook('vscode', payload).event);
    await loop.clock.advance();
  }
  return { fire, pass: (ms) => loop.clock.advance(ms), open: () => requests.list() };
}

test('a VS Code command that does not end may be at a prompt, until the chat goes on', async () => {
  const { fire, pass, open } = await vscodeChat();
  await fire('PreToolUse', 'run_in_terminal', { command: 'npm publish' });
  await fire('PreToolUse', 'read_file');
  await fire('PostToolUse', 'read_file');
  await pass(4 * MINUTE);
  expect(open()).toEqual([]);
  await pass(MINUTE);
  expect(open()).toMatchObject([{ canAnswer: false, detail: 'npm publish', clientLabel: 'VS Code' }]);
  await fire('PostToolUse', 'run_in_terminal');
  expect(open()).toEqual([]);

  // The person skips this one, so no hook tells of its end.
  await fire('PreToolUse', 'create_file', { filePath: '.env' });
  await pass(MINUTE);
  expect(open()).toMatchObject([{ summary: 'May be waiting for your approval: .env' }]);
  await fire('PreToolUse', 'mcp_persistent-ch_wait_for_user_input');
  expect(open()).toEqual([]);
});

test('neither a call that failed nor a subagent is taken for a prompt', async () => {
  const { fire, pass, open } = await vscodeChat();
  await fire('PreToolUse', 'read_file');
  await pass(MINUTE / 2);
  await fire('PreToolUse', 'runSubagent');
  await pass(30 * MINUTE);
  expect(open()).toEqual([]);
});

test("VS Code's own question shows at once, until it is answered there", async () => {
  const { fire, open } = await vscodeChat();
  const questions = [{ header: 'Database', question: 'Which one?', options: [{ label: 'SQLite' }] }];
  await fire('PreToolUse', 'vscode_askQuestions', { questions });
  await fire('PostToolUse', 'read_file');
  expect(open()).toMatchObject([{ kind: 'question', canAnswer: false, detail: 'Which one?' }]);
  await fire('PostToolUse', 'vscode_askQuestions');
  expect(open()).toEqual([]);
});
