import { expect, test } from 'vitest';
import { HEADLESS_MARK, HOOK_TOOL } from '../../clients/names.ts';
import { ask, COMMAND } from '../support/asking.ts';
import { runningHome } from '../support/fixtures.ts';

const ID = 'a18846fc-a0a8-42a2-8eee-4119b3b7d352';
const payload = (name, tool_input, fields = {}) => ({
  ...{ hook_event_name: name, session_id: ID, tool_name: 'Write', tool_use_id: 't1', tool_input },
  ...fields,
});

async function chatOf(client) {
  const home = await runningHome();
  const server = await home.connect({ client });
  const token = await server.select('A chat', { composerId: ID });
  const activity = async () => (await home.get('/api/session/activity', { token })).activity;
  return { home, server, token, activity };
}

test("Claude Code's hook comes through with a 20 MB input, and never from the model or a headless run", async () => {
  const { home, server, token, activity } = await chatOf('claude-code');
  const input = JSON.stringify({ file_path: '/code/big.txt', content: 'x'.repeat(20_000_000) });
  expect((await server.call(HOOK_TOOL, payload('PreToolUse', input))).text).toBe('{}');
  expect(await activity()).toMatchObject([{ tool: 'Write', summary: '/code/big.txt', state: 'running' }]);

  const end = payload('PostToolUseFailure', '{}', { is_interrupt: 'false', agent_id: '' });
  const forged = await server.call(HOOK_TOOL, end, { 'claudecode/toolUseId': 't2' });
  expect(forged.text).toContain('[TOOL_UNKNOWN]');
  const headless = await home.connect({ client: 'claude-code', env: { [HEADLESS_MARK]: '1' } });
  expect((await headless.call(HOOK_TOOL, end)).text).toBe('{}');
  expect(await activity()).toMatchObject([{ state: 'running' }]);

  await server.call(HOOK_TOOL, end);
  expect(await activity()).toMatchObject([{ state: 'failed' }]);
  expect(await home.session(token)).toMatchObject({ paused: false, dialogueState: 'WORKING' });
});

test("Codex's subagent is known by its thread, and Interrupt denies a request and holds until the agent waits", async () => {
  const { home, server, token, activity } = await chatOf('codex-mcp-client');
  const hook = async (name, tool_use_id, threadId = ID) =>
    (await server.call(HOOK_TOOL, payload(name, { command: 'ls' }, { tool_use_id }), { threadId })).text;
  await home.reply(token, 'Change course', { steer: true });
  expect(await hook('PostToolUse', 't0', 'the-thread-of-a-subagent')).toBe('{}');
  expect(await hook('PostToolUse', 't1')).toContain('A message from the user is waiting');

  await hook('PreToolUse', 't2');
  const { decision } = await ask(home, ID, { ...COMMAND, detail: 'ls' }, { toolUseId: 't2' });
  expect((await home.run(['interrupt', token])).stdout).toContain('stops before its next tool');
  expect(await decision).toMatchObject({ decision: 'deny' });
  expect(await hook('PreToolUse', 't3')).toContain('"permissionDecision":"deny"');
  expect(await activity()).toMatchObject([{ state: 'failed' }, { state: 'failed' }]);

  await server.wait(token, 'Stopped.');
  expect(await hook('PreToolUse', 't4')).toBe('{}');
});
