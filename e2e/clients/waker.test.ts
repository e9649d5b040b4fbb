import { createHmac } from 'node:crypto';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runningHome } from '../support/fixtures.ts';

const session_id = 'a18846fc-a0a8-42a2-8eee-4119b3b7d352';
const RELEASED = { code: 0, stdout: '{}\n' };
const OUR_TOOL = { tool_name: 'mcp__persistent-chat__wait_for_user_input', tool_input: {} };

async function claudeChat() {
  const home = await runningHome();
  const agent = await home.connect({ client: 'claude-code' });
  const token = await agent.select('A chat', { composerId: session_id });
  const run =
    (...flags) =>
    (hook_event_name, fields = {}, env = {}) =>
      home.run(['hook', 'claude', ...flags], {
        input: JSON.stringify({ session_id, hook_event_name, ...fields }),
        env,
      });
  return { home, token, fire: run(), waker: run('--wake') };
}

test('the newest waker outlives the hub, the transcript tells the reset time, and a repair wakes the chat', async () => {
  const { home, token, fire, waker } = await claudeChat();
  const older = waker('PreToolUse', OUR_TOOL);
  await home.until(token, ({ wakeable }) => wakeable);
  const transcript_path = join(home.root, 'chat.jsonl');
  const failure = { error: 'rate_limit', last_assistant_message: 'You’ve hit your limit', transcript_path };
  appendFileSync(transcript_path, '');
  await fire('StopFailure', failure);
  const newer = waker('StopFailure', failure);
  expect(await older).toMatchObject(RELEASED);

  const quotaLimits = { status: 'rejected', resetsAt: Math.ceil(Date.now() / 1000) + 3600 };
  appendFileSync(transcript_path, `${JSON.stringify({ isApiErrorMessage: true, quotaLimits })}\n`);
  await home.until(token, ({ failure }) => failure?.resetsAt === quotaLimits.resetsAt * 1000);
  await home.restartHub();
  expect((await home.run(['status'])).stdout).toMatch(
    /You’ve hit your limit\s+The limit resets at .*\d:\d\d/,
  );

  expect((await home.run(['repair', token])).stdout).toMatch(/^Waking "A chat".*Turbo/s);
  expect(await newer).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(token) });
});

test('after Esc, neither a script nor a trigger wakes the chat, and the person does', async () => {
  const { home, token, fire, waker } = await claudeChat();
  const held = waker('PreToolUse', OUR_TOOL);
  await home.until(token, ({ wakeable }) => wakeable);
  await fire('PostToolUseFailure', { ...OUR_TOOL, is_interrupt: true });

  await home.post('/api/reply', { token, text: 'A script.' }, { key: false });
  await home.post('/api/continue', { token }, { key: false });
  const source = { type: 'webhook', secret: 'a-secret-of-this-test' };
  const { id } = await home.post('/api/triggers', { name: 'CI', source, target: { token } });
  const body = '{"id": 1}';
  const headers = {
    'x-hub-signature-256': `sha256=${createHmac('sha256', source.secret).update(body).digest('hex')}`,
  };
  await home.post(`/api/triggers/${id}/events`, body, { key: false, headers });
  await expect.poll(() => home.messages(token)).toContainEqual(expect.objectContaining({ source: 'event' }));
  const session = await home.session(token);
  expect([session.dialogueState, session.resumesAt]).toEqual(['OFF', undefined]);

  await home.reply(token, 'Go on.');
  expect(await held).toMatchObject({ code: 2 });
});

test('no waker stays in a headless run, for another tool or chat, or once its client has left', async () => {
  const { home, token, fire, waker } = await claudeChat();
  const answers = await Promise.all([
    waker('Stop', {}, { CLAUDE_CODE_ENTRYPOINT: 'sdk-cli', CLAUDE_CODE_SESSION_ATTENDED: '0' }),
    waker('Stop', { session_id: 'a chat with no session' }),
    waker('PreToolUse', { tool_name: 'Bash' }),
    waker('PreToolUse', { ...OUR_TOOL, agent_id: 'a4' }),
  ]);
  expect(answers).toMatchObject(Array(4).fill(RELEASED));

  const held = waker('Stop');
  await home.until(token, ({ wakeable }) => wakeable);
  await fire('SessionEnd', { reason: 'prompt_input_exit' });
  expect(await held).toMatchObject(RELEASED);
  expect(await home.session(token)).toMatchObject({ waking: 'closed' });
});
