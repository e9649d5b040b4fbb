import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { hookEvent } from '../../core/api/hooks.ts';
import { readHook } from './read-hook.ts';

const ID = 'a18846fc-a0a8-42a2-8eee-4119b3b7d352';
const snake = (name, fields = {}) => ({ session_id: ID, cwd: '/code', hook_event_name: name, ...fields });
const cursor = (name, fields = {}) => ({
  conversation_id: ID,
  session_id: ID,
  generation_id: 'g1',
  cursor_version: '3.18.25',
  workspace_roots: ['/c:/code'],
  transcript_path: null,
  hook_event_name: name,
  ...fields,
});
/** As the hub reads it, so that an event which it would refuse fails here. */
const eventOf = (client, payload) => hookEvent.parse(readHook(client, payload).event);

describe('the result of a wait', () => {
  const text = '[USER_MESSAGE] id=m1';
  const content = [{ type: 'text', text }];
  const args = { prompt: '好' };
  const call = (name, tool_name, tool_response) =>
    snake(name, { tool_name, tool_input: args, tool_response });

  test.each([
    ['claude', call('PostToolUse', 'mcp__persistent-chat__wait_for_user_input', content)],
    ['codex', call('PostToolUse', 'mcp__persistent_chat__wait_for_user_input', { content })],
    ['vscode', call('PostToolUse', 'mcp_persistent-ch_wait_for_user_input', text)],
    [
      'vscode',
      {
        ...call('PostToolUse', 'persistent-chat-wait_for_user_input'),
        tool_result: { result_type: 'success', text_result_for_llm: text },
      },
    ],
    [
      'gemini',
      call('AfterTool', 'mcp_persistent-chat_wait_for_user_input', {
        llmContent: [{ text: `<untrusted_context>\n${text}` }],
      }),
    ],
    [
      'cursor',
      cursor('postToolUse', {
        tool_name: 'MCP:wait_for_user_input',
        tool_input: args,
        tool_output: JSON.stringify({ content }),
      }),
    ],
  ])('is read from %s', (client, payload) => {
    expect(eventOf(client, payload)).toMatchObject({
      kind: 'after-tool',
      conversationId: ID,
      chatTool: { name: 'wait_for_user_input', arguments: args },
      resultText: text,
    });
  });
});

test.each([
  'Bash',
  'mcp__other__wait_for_user_input',
  'mcp__persistent-chat__x__wait_for_user_input',
  'mcp__persistent-chat-terminal__wait_for_user_input',
  'mcp__persistent_chat__wait_for_user_input',
  'mcp_persistent-ch_wait_for_user_input',
  'persistent-chat_wait_for_user_input',
  'MCP:wait_for_user_input',
  'mcp_other_wait_for_user_input',
  'other_wait_for_user_input',
  'wait_for_user_input',
])('%s is no chat tool, and only its main argument reaches the hub', (tool_name) => {
  const tool_input = { command: 'ls', content: 'secret' };
  const event = eventOf('claude', snake('PostToolUse', { tool_name, tool_input, tool_response: 'secret' }));
  expect(event).toMatchObject({ toolName: tool_name, toolSummary: 'ls', chatTool: undefined });
  expect(JSON.stringify(event)).not.toContain('secret');
});

test.each([
  ['claude', snake('PreToolUse'), { continue: false, hookSpecificOutput: { permissionDecision: 'deny' } }],
  ['gemini', snake('BeforeTool'), { continue: false, stopReason: 'Stop.' }],
  ['vscode', snake('PreToolUse'), { hookSpecificOutput: { permissionDecisionReason: 'Stop.' } }],
  ['cursor', cursor('preToolUse'), { permission: 'deny', agent_message: 'Stop.' }],
])('%s is told of an interrupt in its own words', (client, payload, output) => {
  expect(readHook(client, payload).reply({ interrupt: 'Stop.' })).toMatchObject(output);
});

test.each([
  ['claude', snake('StopFailure', { error: 'rate_limit' }), { outcome: 'rate-limit' }],
  ['claude', snake('StopFailure', { error: 'server_error' }), { outcome: 'error' }],
  ['claude', snake('Stop', { permission_mode: 'plan' }), { outcome: 'completed' }],
  ['claude', snake('PreToolUse', { agent_id: 'a4' }), { subagent: true }],
  ['claude', snake('PostToolUseFailure', { is_interrupt: true }), { failure: 'interrupt' }],
  ['codex', snake('Interrupt'), { kind: 'stop', outcome: 'aborted' }],
  ['gemini', snake('BeforeAgent', { prompt: '<hook_context>x</hook_context>\n\nGo.' }), { text: 'Go.' }],
  ['vscode', { sessionId: ID, hookEventName: 'Stop' }, { conversationId: ID, kind: 'stop' }],
  ['cursor', cursor('stop', { status: 'aborted' }), { outcome: 'aborted', workspace: '/c:/code' }],
  ['cursor', cursor('postToolUseFailure', { failure_type: 'timeout' }), { failure: 'timeout' }],
  ['cursor', cursor('beforeSubmitPrompt', { prompt: 'Why?', composer_mode: 'ask' }), { readOnlyMode: true }],
])('%s is understood: %#', (client, payload, expected) => {
  expect(eventOf(client, payload)).toMatchObject(expected);
});

test.each([
  ['an empty id', snake('Stop', { session_id: '' })],
  ['the id "null"', snake('Stop', { session_id: 'null' })],
  ['an unknown event', snake('constructor')],
  ["Cursor's run of Claude Code's hook", cursor('Stop', { status: 'completed' })],
  ["VS Code's run of Claude Code's hook", snake('Stop', { timestamp: '2026-01-01T00:00:00Z' })],
  ['news of a background task', snake('UserPromptSubmit', { prompt: '<task-notification>\nx' })],
])('%s is ignored', (_, payload) => {
  expect(readHook('claude', payload)).toBeUndefined();
});

test('one stop of Cursor has one id, and the next stop another', () => {
  const idOf = (loop_count) => eventOf('cursor', cursor('stop', { status: 'completed', loop_count })).eventId;
  expect(new Set([idOf(0), idOf(0), idOf(1)]).size).toBe(2);
});

test('each client is sent back in its own words', () => {
  const back = (client, payload) => readHook(client, payload).reply({ continueWith: 'Wait.' });
  const block = { decision: 'block', reason: 'Wait.' };
  expect(back('codex', snake('Stop'))).toEqual(block);
  expect(back('vscode', snake('Stop')).hookSpecificOutput).toEqual({ hookEventName: 'Stop', ...block });
  expect(back('cursor', cursor('stop'))).toEqual({ followup_message: 'Wait.' });
});

test('an empty .git above a folder does not make it part of a checkout', () => {
  const root = mkdtempSync(join(tmpdir(), 'pchat-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const name of ['.git', 'project']) mkdirSync(join(root, name));
  const cwd = join(root, 'project');
  expect(readHook('codex', snake('SessionStart', { cwd })).event.workspace).toBe(cwd);
});
