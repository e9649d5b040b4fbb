import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { emptyHome, runningHome } from '../support/fixtures.ts';
import { PCHAT } from '../support/home.ts';

const copyIn = (home) => join(home.folder, 'bin', 'opencode-plugin.mjs');

/** Loads the installed plugin as OpenCode does, beside a stand-in for OpenCode's server. */
async function loadPlugin(home) {
  const posts = [];
  const request = async ({ method, url, body }) => {
    if (method === 'POST') posts.push({ url, body });
    return { data: {} };
  };
  const source = readFileSync(join(home.root, '.config/opencode/plugins/persistent-chat.js'));
  const loader = join(home.root, 'loader.mjs');
  writeFileSync(loader, source);
  const { PersistentChat } = await import(pathToFileURL(loader).href);
  const hooks = await PersistentChat({
    directory: home.root,
    worktree: home.root,
    client: { _client: { request } },
  });
  onTestFinished(() => hooks.dispose?.());
  const emit = (type, properties) =>
    hooks.event({ event: { type, properties: { sessionID: 'ses_1', ...properties } } });
  return { hooks, posts, emit };
}

/** A chat of the plugin's that has a session, in the middle of a turn. */
async function workingChat() {
  const home = await runningHome();
  await home.run(['install', 'opencode']);
  const plugin = await loadPlugin(home);
  const message = { sessionID: 'ses_1' };
  await plugin.hooks['chat.message']({}, { message, parts: [{ type: 'text', text: 'Start.' }] });
  const call = { tool: 'persistent-chat_select_conversation', sessionID: 'ses_1', callID: 'call_1' };
  const args = { cursorTitle: 'A chat' };
  await plugin.hooks['tool.execute.before'](call, { args });
  const { text } = await (await home.connect({ client: 'opencode' })).call('select_conversation', args);
  await plugin.hooks['tool.execute.after'](call, { content: [{ type: 'text', text }] });
  const [token] = /ct_\w+/.exec(text);
  await home.until(token, ({ wakeable }) => wakeable);
  return { home, token, ...plugin };
}

const failedWith = (error) => ({
  info: { role: 'assistant', id: 'msg_1', time: { created: 1, completed: 2 }, error },
});
const IDLE = { status: { type: 'idle' } };

test('each hub brings the plugin up to date, the doctor misses it, and a purge takes it', async () => {
  const home = emptyHome();
  await home.run(['install', 'opencode']);
  writeFileSync(copyIn(home), '// An older version.');
  await home.startHub();
  expect(readFileSync(copyIn(home))).toEqual(readFileSync(join(dirname(PCHAT), 'opencode-plugin.mjs')));

  rmSync(copyIn(home));
  expect((await loadPlugin(home)).hooks).toEqual({});
  const { checks } = JSON.parse((await home.run(['doctor', '--json'])).stdout);
  expect(checks.find(({ id }) => id === 'opencode-hooks')).toMatchObject({
    result: 'fail',
    fix: expect.stringContaining('pchat install opencode'),
  });

  await home.run(['install', 'opencode']);
  expect((await home.run(['uninstall', '--purge', '--yes'])).stdout).not.toContain('Left alone');
});

test('a prompt that opens while the hub is down, and an Esc then, reach the next hub', async () => {
  const { home, token, emit } = await workingChat();
  await home.killHub();
  emit('permission.asked', {
    id: 'per_1',
    permission: 'bash',
    patterns: [],
    always: [],
    metadata: { command: 'ls' },
  });
  await home.startHub();
  await home.until(token, ({ attention }) => attention?.kind === 'request');

  await home.killHub();
  emit('message.updated', failedWith({ name: 'MessageAbortedError' }));
  emit('session.status', IDLE);
  await home.startHub();
  await home.until(token, ({ paused, attention }) => paused && !attention);
});

test("only our own server's chat tools are approved unasked", async () => {
  const { home, posts, emit } = await workingChat();
  const tools = ['persistent-chat', 'other', 'persistent-chat_x'].map(
    (server) => `${server}_wait_for_user_input`,
  );
  for (const permission of tools)
    emit('permission.asked', { id: permission, permission, patterns: ['*'], always: ['*'], metadata: {} });
  await expect.poll(async () => (await home.get('/api/requests')).requests).toHaveLength(2);
  expect(posts).toEqual([{ url: `/permission/${tools[0]}/reply`, body: { reply: 'once' } }]);
});

test('a turn that fails for want of a login calls the person, in the words of the provider', async () => {
  const { home, token, emit } = await workingChat();
  emit(
    'message.updated',
    failedWith({ name: 'APIError', data: { statusCode: 401, message: 'Key revoked' } }),
  );
  emit('session.status', IDLE);
  const { attention } = await home.until(token, (session) => session.attention);
  expect(attention).toMatchObject({ kind: 'blocked', reason: expect.stringContaining('Key revoked') });
});
