import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { bodyOf } from '../support/agent.ts';
import { emptyHome } from '../support/fixtures.ts';
import { killAndWait } from '../support/home.ts';
import { cannotStandIn, connectAsCursor, useApp } from './app.testing.ts';

describe.skipIf(cannotStandIn)('the tray menu', () => {
  const launch = useApp();

  test("each item of a session's submenu changes that session", async () => {
    const app = await launch({ platform: 'darwin' }).ready({ autoContinueDelayMs: 600_000 });
    const { home, person } = app;
    const agent = await home.connect();
    const token = await agent.select('R&D\nnotes');
    let waiting = agent.wait(token, 'Ready');
    await app.seesItem(token).toMatchObject({ label: '[Waiting] R&&D notes' });

    const changes = [
      ['turbo', { continueMode: 'turbo' }],
      ['optimize', { continueMode: 'optimize' }],
      ['standard', { continueMode: 'standard' }],
      ...[30_000, 240_000, 540_000, 0].map((ms) => [`every-${ms}`, { timedReplyIntervalMs: ms }]),
      ['auto', { sessionAutoContinue: true, badge: 'auto' }],
    ];
    for (const [item, change] of changes) {
      await app.click(`${token}/${item}`);
      expect(await home.session(token)).toMatchObject(change);
      await app.seesItem(`${token}/${item}`).toMatchObject({ checked: true });
    }

    await app.click(`${token}/continue`);
    expect((await waiting).text).toMatch(/^\[AUTO_CONTINUE\]/);
    await app.click(`${token}/open`);
    await app.sees(({ windows }) => windows[0].url).toContain(`session=${token}`);

    waiting = agent.wait(token, 'More');
    await app.click(`${token}/end`);
    expect((await home.session(token)).status).not.toBe('ended');
    await person.answerWith(0);
    await app.click(`${token}/end`);
    expect((await waiting).text).toMatch(/^\[ENDED\]/);
    await app.seesItem(token).toBeUndefined();
  });

  test('says before it ends a chat that what is queued will never arrive', async () => {
    const app = await launch().ready();
    const token = await (await app.home.connect()).select();
    await app.home.reply(token, 'One more thing.');
    const askToEnd = async () => {
      await app.click(`${token}/end`);
      return (await app.person.look()).dialogs.at(-1).detail;
    };
    await app.seesItem(`${token}/end`).toBeDefined();
    await expect.poll(askToEnd).toContain('1 queued message will never reach the agent.');
  });

  test('sets, pauses, resumes and repairs them all', async () => {
    const app = await launch().ready();
    const { home, person } = app;
    const agent = await home.connect();
    const tokens = [await agent.select('One'), await agent.select('Two'), await agent.select('Three')];
    const expectAll = async (fields) =>
      expect((await home.get('/api/state')).sessions).toMatchObject(tokens.map(() => fields));
    await app.seesItem(tokens[2]).toBeDefined();

    await app.click('all/auto');
    await app.click('all/optimize');
    await expectAll({ sessionAutoContinue: true, continueMode: 'optimize' });
    expect((await home.get('/api/state')).settings.continueMode).toBe('optimize');
    await app.click('all/pause');
    await expectAll({ paused: true });
    expect((await person.look()).dialogs).toMatchObject([{ message: 'Paused. 3 agents still at work.' }]);
    expect((await home.session(tokens[0])).interrupted).toBeFalsy();
    await app.click('all/resume');
    await person.answerWith(0);
    await app.click('all/pause');
    await expectAll({ paused: true, interrupted: true });
    expect((await person.look()).dialogs.at(-1).message).toMatch(/^3 /);
    for (const token of tokens) await home.post('/api/session/pause', { token, paused: false });
    await expectAll({ paused: false });

    await killAndWait(agent.child);
    await app.seesItem('all/repair').toMatchObject({ label: 'Repair OFF chats (3)' });
    await app.click(`${tokens[1]}/repair`);
    expect((await home.get('/api/state')).sessions.map((each) => each.continueAsked)).toEqual([
      false,
      true,
      false,
    ]);
    expect((await person.look()).clipboard).toContain(tokens[1]);
    await app.click('all/repair');
    await expectAll({ continueMode: 'turbo', continueAsked: true });
    expect((await person.look()).dialogs.at(-1).detail).toMatch(/One.*Two.*Three/s);
  });

  test("a repair shows the chat, and raises its project's window where the client has a link for that", async () => {
    const app = await launch({ answers: [0] }).ready();
    const agent = await app.home.connect({ client: 'Visual Studio Code' });
    const token = await agent.select('Checkout', { workspace: '/code/shop' });
    await killAndWait(agent.child);
    await app.click(`${token}/repair`);
    expect(await app.person.look()).toMatchObject({
      windows: [{ url: expect.stringContaining(`session=${token}`) }],
      clipboard: expect.stringContaining(token),
      openedOutside: ['vscode://file/code/shop/'],
    });
  });

  test('installs for Cursor, with a command that completes a round trip, and for the others', async () => {
    const app = await launch().ready();
    const { home } = app;
    await app.click('install/cursor');
    await app.sees(({ windows }) => windows[0].url).toContain('page=connect');
    await app.sees(({ dialogs }) => dialogs[0].detail).toContain('Restart Cursor');
    const agent = await connectAsCursor(home);
    const token = await agent.select();
    await home.reply(token, '你好');
    expect(bodyOf(await agent.wait(token, 'Ready'))).toMatch(/你好$/);

    for (const id of ['claude', 'codex', 'vscode', 'gemini', 'opencode']) await app.click(`install/${id}`);
    expect((await home.get('/api/setup')).clients.map(({ state }) => state)).toEqual(
      Array(6).fill('installed'),
    );

    writeFileSync(join(home.root, '.cursor', 'mcp.json'), '{"mcpServers": ');
    await app.click('install/cursor');
    await app
      .sees(({ dialogs }) => dialogs.at(-1))
      .toMatchObject({ type: 'warning', detail: expect.stringContaining('mcp.json') });
  });

  test('opens the browser and the logs, installs the command where its name is free, and starts at login', async () => {
    const home = emptyHome();
    const bin = home.makeFolder('bin');
    writeFileSync(join(home.root, '.profile'), `PATH='${bin}${delimiter}'$PATH\n`);
    const app = await launch({ home }).ready();

    await app.click('browser');
    await app.click('logs');
    const { openedOutside, shownInFolder } = await app.person.look();
    const [, ticket] = openedOutside[0].split(`${home.address.url}/#ticket=`);
    expect((await home.post('/api/tickets/redeem', { ticket }, { key: false })).key).toMatch(
      /^pchat_browser_/,
    );
    expect(readFileSync(shownInFolder[0], 'utf8')).toContain('"host":"app"');

    const command = join(bin, 'pchat');
    writeFileSync(command, "someone else's");
    await app.click('command');
    expect(readFileSync(command, 'utf8')).toBe("someone else's");
    rmSync(command);
    await app.click('command');
    await app.click('command');
    const opened = execFileSync(command, ['open', '--json'], { env: { HOME: home.root } });
    expect(JSON.parse(opened).url).toContain(`${home.address.url}/#ticket=`);
    const installed = { message: `The command is installed as ${command}` };
    await app
      .sees(({ dialogs }) => dialogs)
      .toMatchObject([{ type: 'error', detail: expect.stringContaining(command) }, installed, installed]);

    const autostart = join(home.root, '.config', 'autostart', 'persistent-chat.desktop');
    await app.click('login');
    expect(readFileSync(autostart, 'utf8')).toContain(`Exec="${process.execPath}" "--hidden"`);
    await app.seesItem('login').toMatchObject({ checked: true });
    await app.click('login');
    expect(existsSync(autostart)).toBe(false);
  });

  test('is rebuilt only when what it shows has changed, and never while it is open', async () => {
    const app = await launch({ platform: 'darwin' }).ready();
    const { home, person } = app;
    const { token } = (await home.post('/api/session/create', { title: 'Plan' })).session;
    await app.seesItem(token).toBeDefined();
    const { menusSet } = (await person.look()).tray;
    // The theme is followed after the menu is, so a new one shows that a change has been dealt with.
    const settle = async (theme) => {
      await home.post('/api/settings', { theme });
      await app.sees((seen) => seen.theme).toBe(theme);
    };

    await home.reply(token, 'Queued, which the menu does not show');
    await settle('dark');
    await person.openMenu();
    await home.post('/api/session/rename', { token, title: 'Renamed' });
    await settle('light');
    await person.leaveSubmenu();
    await settle('dark');
    expect((await person.look()).tray.menusSet).toBe(menusSet);
    await person.openMenu();
    await app.seesItem(token).toMatchObject({ label: '[OFF] Renamed' });
    expect((await person.look()).tray.menusSet).toBe(menusSet + 1);
  });
});
