// Copilot Chat cannot be run here. These send what its source shows that it sends.
import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { applicationData } from '../../host/home.ts';
import { emptyHome, runningHome } from '../support/fixtures.ts';

async function openChat(client = 'Visual Studio Code') {
  const home = await runningHome();
  const agent = await home.connect({ client });
  const id = randomUUID();
  const meta = { 'vscode.conversationId': id };
  const token = await agent.select('A chat', {}, meta);
  const fire = (hook_event_name, fields = {}) =>
    home.run(['hook', 'vscode'], { input: JSON.stringify({ hook_event_name, session_id: id, ...fields }) });
  async function wait(prompt) {
    const tool_input = { 'pchat-token': token, prompt };
    const tool_name = 'mcp_persistent-ch_wait_for_user_input';
    await fire('PreToolUse', { tool_name, tool_input, tool_use_id: randomUUID() });
    return (await agent.wait(token, prompt, meta)).text;
  }
  return { home, id, token, fire, wait };
}

test('the install lifts the limit of 50 tool rounds, and the uninstall puts the settings back', async () => {
  const home = emptyHome();
  const data = relative(home.root, applicationData({ env: {}, userHome: home.root }));
  const file = join(home.makeFolder(join(data, 'Code/User')), 'settings.json');
  const before = '{\n  // Mine\n  "chat.agent.maxRequests": 75,\n}\n';
  writeFileSync(file, before);

  await home.run(['install', 'vscode']);
  expect(readFileSync(file, 'utf8')).toBe(before.replace('75', '113458'));
  await home.run(['uninstall', 'vscode']);
  expect(readFileSync(file, 'utf8')).toBe(before);
});

test('a result stays within 8,192 characters, with its marker, and names a file that has it all', async () => {
  const { home, token, wait } = await openChat();
  for (const text of [`${'长'.repeat(8100)}.`, `${'x'.repeat(50_000)}.`]) {
    await home.reply(token, text);
    const result = await wait(`Ready for ${text.length}.`);
    expect(result.length).toBeLessThanOrEqual(8192);
    expect(result).toMatch(/^\[USER_MESSAGE\]/);
    expect(result).toContain(text.slice(0, 1000));
    expect(readFileSync(/bytes are in: (.*)/.exec(result)[1], 'utf8')).toContain(text);
  }
});

test("a subagent is released at once, and its task is not taken for the person's words", async () => {
  const { home, token, fire, wait } = await openChat();
  await home.reply(token, 'For the parent');

  await fire('SubagentStart', { agent_id: 'one', agent_type: 'default' });
  await fire('UserPromptSubmit', { prompt: 'end persistent chat' });
  expect(await wait('Found it.')).toMatch(/^\[RELEASED\]/);
  await fire('SubagentStop', { agent_id: 'one', agent_type: 'default' });
  expect(await wait('Ready.')).toContain('For the parent');

  // The person cancels this one, of which no hook tells, and types.
  await fire('SubagentStart', { agent_id: 'two', agent_type: 'default' });
  await fire('UserPromptSubmit', { prompt: 'Search.' });
  await fire('UserPromptSubmit', { prompt: 'end persistent chat' });
  expect(await home.session(token)).toMatchObject({ dialogueState: 'ENDED' });
});

test.each(['code-server', 'VSCodium'])('%s is VS Code, so its conversation id counts', async (name) => {
  const { home, id, token } = await openChat(name);
  expect(await home.session(token)).toMatchObject({ client: 'vscode', composerId: id });
});
