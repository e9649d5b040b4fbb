import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { emptyHome, runningHome } from '../support/fixtures.ts';

const ID = 'a18846fc-a0a8-42a2-8eee-4119b3b7d352';
const payload = (name, fields = {}) => JSON.stringify({ session_id: ID, hook_event_name: name, ...fields });
const LET_GO = { code: 0, stdout: '{}\n' };

/** A Claude Code chat, bound by its hook alone. */
async function boundChat(env = {}) {
  const home = await runningHome({ env });
  const fire = async (name, fields) =>
    JSON.parse((await home.run(['hook', 'claude'], { input: payload(name, fields) })).stdout);
  const agent = await home.connect({ client: 'claude-code' });
  let calls = 0;
  const call = async (name, args, fields = {}) => {
    const id = `toolu_${calls++}`;
    await fire('PreToolUse', {
      tool_name: `mcp__persistent-chat__${name}`,
      tool_use_id: id,
      tool_input: args,
      ...fields,
    });
    return (await agent.call(name, args, { 'claudecode/toolUseId': id })).text;
  };
  const token = /ct_\w+/.exec(await call('select_conversation', { cursorTitle: 'A' }))[0];
  return { home, fire, call, token };
}

test('with no hub it lets the agent stop, and starts none', async () => {
  const home = emptyHome({ PCHAT_AUTOSTART: '1' });
  expect(await home.run(['hook', 'claude'], { input: payload('Stop') })).toEqual({ ...LET_GO, stderr: '' });
  expect(existsSync(home.folder)).toBe(false);
});

test('broken input, or an id that is not the chat’s own, lets the agent stop', async () => {
  const { home, token } = await boundChat();
  const run = (input, client = 'claude') => home.run(['hook', client], { input });
  const because = (reason) => ({ ...LET_GO, stderr: expect.stringContaining(reason) });

  expect(await run('{"session_id": "项目')).toEqual(because('not JSON'));
  expect(await run('')).toEqual(because('not JSON'));
  expect(await run(payload('Stop'), 'emacs')).toEqual(because('"emacs"'));
  for (const input of ['null', ...['', 'null', 'another'].map((id) => payload('Stop', { session_id: id }))]) {
    expect(await run(input)).toMatchObject(LET_GO);
  }
  expect((await run(`\uFEFF\uFEFF${payload('Stop')}`)).stdout).toContain(token);
});

test('a typed stop phrase ends the session, even when it arrives a byte at a time', async () => {
  const { home, token } = await boundChat({ PCHAT_LANG: 'zh' });
  const hook = home.spawn(['hook', 'claude']);
  const output = text(hook.stdout);
  await once(hook, 'spawn');
  for (const byte of Buffer.from(payload('UserPromptSubmit', { prompt: '结束持久对话' }))) {
    await new Promise((resolve) => hook.stdin.write(Buffer.of(byte), () => setTimeout(resolve, 2)));
  }

  // Pure ASCII survives any console's code page.
  expect(await output).toMatch(/^[ -~]+\n$/);
  expect(JSON.parse(await output).hookSpecificOutput.additionalContext).toContain('已结束');
  expect(await home.session(token)).toMatchObject({ dialogueState: 'ENDED' });
});

test('a typed prompt answers the open question', async () => {
  const { home, fire, call, token } = await boundChat();
  const asked = call('ask_user_question', { 'pchat-token': token, question: 'Delete them?' });
  await home.untilWaiting(token);

  await fire('PostToolUseFailure', {
    tool_name: 'mcp__persistent-chat__ask_user_question',
    is_interrupt: true,
  });
  await asked;
  expect(await home.session(token)).toMatchObject({ paused: true, attention: { kind: 'question' } });

  await fire('UserPromptSubmit', { prompt: 'Keep them.' });
  expect(await home.session(token)).toMatchObject({ paused: false, attention: null });
});

test('a subagent is released at once, and its parent keeps the queue', async () => {
  const { home, call, token } = await boundChat();
  await home.reply(token, 'For the parent');
  expect(await call('wait_for_user_input', { 'pchat-token': token }, { agent_id: 'a1' })).toMatch(
    /^\[RELEASED\]/,
  );
  expect(await call('wait_for_user_input', {})).toContain('For the parent');
});

test.each([
  ['five failed turns', Array(5).fill('server_error')],
  ['a rate limit that no waker can outwait', ['rate_limit']],
])('after %s the session is blocked', async (_, errors) => {
  const { home, fire, token } = await boundChat();
  let answer;
  for (const error of errors) {
    expect((await home.session(token)).attention).toBeNull();
    answer = await fire('StopFailure', { error });
  }
  expect(answer).toEqual({});
  expect((await home.session(token)).attention).toMatchObject({ kind: 'blocked' });
});

test('a message that went into a call which the client had dropped in silence is sent again', async () => {
  const { home, fire, call, token } = await boundChat();
  const dropped = call('wait_for_user_input', { prompt: 'Ready.' });
  await home.untilWaiting(token);
  await home.reply(token, 'Never seen');
  await dropped;

  await fire('UserPromptSubmit', { prompt: 'Do something else.' });
  await fire('PreToolUse', { tool_name: 'Bash' });

  expect(await call('wait_for_user_input', { prompt: 'Did it.' })).toMatch(/ repeat.*Never seen/s);
});
