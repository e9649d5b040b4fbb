import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { applicationData } from '../../../host/home.ts';
import { runningHome } from '../../support/fixtures.ts';
import { installedPorts } from './installed.ts';
import { startChat } from './model.ts';
import { CursorStandIn } from './stand-in.ts';

async function openCursor(env = {}) {
  const home = await runningHome();
  await home.run(['install', 'cursor', 'claude']);
  const cursor = new CursorStandIn(await installedPorts(home, env), { limitMs: 60_000, serial: true });
  return { home, cursor };
}

async function boundTab() {
  const { home, cursor } = await openCursor();
  const tab = cursor.openTab();
  const token = /ct_\w+/.exec(await tab.callTool('select_conversation', { cursorTitle: 'A' }))[0];
  return { home, cursor, tab, token };
}

test('five chats share one server, with none starved and nothing lost', { timeout: 180_000 }, async () => {
  const { home, cursor } = await openCursor();
  const tabs = Array.from({ length: 5 }, () => cursor.openTab());
  // All at once and under one title, so that only the hooks can tell them apart.
  const chats = await Promise.all(tabs.map((tab) => startChat(tab)));
  const textsFor = ({ token }) => [`第一条 for ${token}`, `Second for ${token}`];

  for (const chat of chats.toReversed()) {
    for (const text of textsFor(chat)) await home.reply(chat.token, text);
  }

  const received = () => chats.map((chat) => chat.received.map(({ text }) => text));
  await expect.poll(received, { timeout: 150_000 }).toEqual(chats.map(textsFor));
  for (const [index, { token }] of chats.entries()) {
    expect(await home.session(token)).toMatchObject({
      composerId: tabs[index].id,
      workspace: 'C:\\code\\我的 项目',
    });
    await home.post('/api/session/end', { token });
  }
  for (const { finished } of chats) expect(await finished).toMatch(/^\[ENDED\]/);
});

test('a stop that fires through two configs counts once, and the fourth stays open to wake the chat', async () => {
  const { home, cursor, tab, token } = await boundTab();
  expect(await cursor.openTab().endTurn()).toEqual([]);

  for (let tries = 0; tries < 3; tries++)
    expect(await tab.endTurn()).toEqual([expect.stringContaining(token)]);

  const held = tab.endTurn();
  await home.until(token, ({ offReason, waking }) => offReason === 'turn-ended' && waking === 'wakes');
  await home.reply(token, 'One more thing');
  expect(await held).toEqual([expect.stringContaining('Automatic wake-up')]);
});

test('in Ask mode the turn ends at once, and the session says why', async () => {
  const { home, tab, token } = await boundTab();
  await tab.submit('What does this do?', 'ask');
  expect(await tab.endTurn()).toEqual([]);
  expect(await home.session(token)).toMatchObject({ offReason: 'read-only-mode' });

  await tab.submit('Change it.', 'agent');
  expect(await tab.endTurn()).toHaveLength(1);
});

test("the person's Stop pauses the session, and the stop that follows it is not fought", async () => {
  const { home, tab, token } = await boundTab();
  await home.post('/api/continue', { token });
  expect([...(await tab.endTurn('aborted')), ...(await tab.endTurn('error'))]).toEqual([]);
  expect(await home.session(token)).toMatchObject({
    paused: true,
    continueAsked: false,
    offReason: 'stopped',
  });
});

test("another server's tool with the name of one of ours shows in the activity, and is interrupted", async () => {
  const { home, tab, token } = await boundTab();
  expect(await tab.callOtherServer('forms', 'ask_user_question')).toBe('ran');
  await home.post('/api/session/interrupt', { token });
  expect(await tab.callOtherServer('forms', 'ask_user_question')).toContain('has interrupted you');
  expect(await tab.callTool('verify_mcp_status', { 'pchat-token': token })).toContain('PASS');
  const { activity } = await home.get('/api/session/activity', { token });
  expect(activity.map(({ tool, state }) => `${tool} ${state}`)).toEqual([
    'MCP:forms:ask_user_question ok',
    'MCP:forms:ask_user_question failed',
  ]);
});

test("a subagent with its parent's token gets none of the queue, and a forgotten token finds it", async () => {
  const { home, cursor, tab, token } = await boundTab();
  await home.reply(token, 'For the parent');

  const subagent = cursor.openTab();
  expect(await subagent.callTool('wait_for_user_input', { 'pchat-token': token })).not.toContain(
    'For the parent',
  );

  expect(await tab.callTool('wait_for_user_input', { prompt: 'Compacted.' })).toContain('For the parent');
});

test('an open chat is adopted in the panel, and joins at its next hook', async () => {
  const { home, cursor } = await openCursor();
  const tab = cursor.openTab();
  await tab.submit('Fix the login page');
  expect((await home.get('/api/chats')).chats).toMatchObject([{ title: 'Fix the login page' }]);

  const { token } = (await home.post('/api/chats/adopt', { conversationId: tab.id })).session;

  expect(await tab.useShell()).toEqual([expect.stringContaining(token)]);
  await tab.callTool('select_conversation', { cursorTitle: 'Login', 'pchat-token': token });
  expect((await home.get('/api/state')).sessions).toMatchObject([{ token, dialogueState: 'WORKING' }]);
});

test('a subagent gets no session and is released at once, while a new chat meanwhile gets one', async () => {
  const { home, cursor, tab, token } = await boundTab();
  const other = cursor.openTab();

  await tab.delegate(async (subagent) => {
    expect(await subagent.callTool('select_conversation', { cursorTitle: 'B' })).toMatch(/^\[RELEASED\]/);
    expect(await subagent.callTool('wait_for_user_input', { 'pchat-token': token })).toMatch(/^\[RELEASED\]/);
    await other.submit('Something else.');
    await other.callTool('select_conversation', { cursorTitle: 'C' });
  });

  expect((await home.get('/api/state')).sessions.map(({ title }) => title)).toEqual(['A', 'C']);
  expect((await home.get('/api/chats')).chats).toEqual([]);
});

test("a headless run's agent cannot open a session, though its MCP server is not told of the run", async () => {
  const { home, cursor } = await openCursor({ PCHAT_HEADLESS: '1' });
  const tab = cursor.openTab();
  expect(await tab.callTool('select_conversation', { cursorTitle: 'A' })).toMatch(/^\[RELEASED\]/);
  expect(await tab.runCommand('make')).toBe('ran');
  expect((await home.get('/api/state')).sessions).toEqual([]);
});

test('when Cursor drops its hooks.json, the install and the doctor say why', async () => {
  const home = await runningHome();
  const file = join(home.makeFolder('.cursor'), 'hooks.json');
  writeFileSync(file, '{"$schema": "https://example.com/hooks.json", "version": 1}');
  const openChats = async () => {
    await new CursorStandIn(await installedPorts(home), { limitMs: 60_000 }).openTab().submit('Hello');
    return (await home.get('/api/chats')).chats;
  };

  expect((await home.run(['install', 'cursor'])).stdout).toContain('the value of "$schema" has //');
  const { checks } = JSON.parse((await home.run(['doctor', '--json'])).stdout);
  expect(checks).toContainEqual(
    expect.objectContaining({
      id: 'cursor-hooks',
      result: 'warn',
      detail: expect.stringContaining('$schema'),
    }),
  );
  expect(await openChats()).toEqual([]);

  writeFileSync(file, readFileSync(file, 'utf8').replace('https://example.com/', ''));
  expect(await openChats()).toHaveLength(1);
});

test.skipIf(process.platform === 'win32')(
  "a chat takes its tab's name in each layout of Cursor's database, until the person renames it",
  async () => {
    const { home, tab, token } = await boundTab();
    const data = relative(home.root, applicationData({ env: {}, userHome: home.root }));
    const database = join(home.makeFolder(join(data, 'Cursor/User/globalStorage')), 'state.vscdb');
    const afterWriting = async (sql) => {
      execFileSync('sqlite3', [database, sql]);
      await tab.submit('Go on.');
    };
    const title = async () => (await home.session(token)).title;
    const chats = [
      { composerId: `${tab.id}0`, name: 'Another tab' },
      { composerId: tab.id, name: '修复登录' },
    ];

    await afterWriting('PRAGMA journal_mode = WAL; CREATE TABLE composerHeaders (unheardOf)');
    await afterWriting(`CREATE TABLE ItemTable (key, value BLOB);
      INSERT INTO ItemTable VALUES ('composer.composerHeaders', CAST('${JSON.stringify({ allComposers: chats })}' AS BLOB))`);
    await expect.poll(title).toBe('修复登录');
    await afterWriting(`CREATE TABLE cursorDiskKV (key, value);
      INSERT INTO cursorDiskKV VALUES ('composerData:${tab.id}', '{"name": "Second"}')`);
    await expect.poll(title).toBe('Second');
    await afterWriting(`DROP TABLE composerHeaders; CREATE TABLE composerHeaders (composerId, value);
      INSERT INTO composerHeaders VALUES ('${tab.id}', '{"name": "Third"}')`);
    await expect.poll(title).toBe('Third');

    await home.post('/api/session/rename', { token, title: 'Mine' });
    await afterWriting(`UPDATE composerHeaders SET value = '{"name": "Fourth"}'`);
    await tab.callTool('select_conversation', { cursorTitle: "The agent's" });
    expect(await title()).toBe('Mine');
  },
);
