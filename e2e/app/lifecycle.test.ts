import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { runningPhone } from '../channels/support.ts';
import { Telegram } from '../channels/telegram.ts';
import { ask } from '../guard/ask.ts';
import { bodyOf } from '../support/agent.ts';
import { emptyHome, runningHome, runningSession } from '../support/fixtures.ts';
import { cannotStandIn, connectAsCursor, useApp } from './app.testing.ts';

describe.skipIf(cannotStandIn)('the app', () => {
  const launch = useApp();

  test('takes over from a headless hub with its waits, and on Quit releases them and keeps the queue', async () => {
    const { home, agent, token } = await runningSession();
    const other = await agent.select('Another');
    const waiting = agent.wait(token, 'Ready');
    await home.untilWaiting(token);
    await home.reply(other, 'Queued before');

    const app = launch({ home });
    await Promise.all([app.ready(), once(home.hub, 'exit')]);
    expect(home.address.pid).toBe(app.child.pid);
    await home.reply(token, 'Sent after');
    expect(bodyOf(await waiting)).toMatch(/Sent after$/);

    const released = agent.wait(token, 'Again');
    await home.untilWaiting(token);
    expect(await app.quit()).toMatchObject({ code: 0, stderr: '' });
    expect((await released).text).toMatch(/^\[RELEASED\]/);
    expect(existsSync(join(home.folder, 'hub.json'))).toBe(false);
    await home.startHub();
    expect(await home.session(other)).toMatchObject({ queued: 1 });
  });

  test('releases no agent when it quits for an upgrade, or is ended by a signal', async () => {
    let app = await launch().ready();
    const { home } = app;
    const agent = await home.connect();
    const token = await agent.select();
    for (const leave of [() => app.person.click('upgrade'), () => app.child.kill('SIGTERM')]) {
      const waiting = agent.wait(token, 'Ready');
      await home.untilWaiting(token);
      void leave();
      expect(await app.exited).toMatchObject({ code: 0 });
      app = await launch({ home }).ready();
      await home.reply(token, 'Still there?');
      expect(bodyOf(await waiting)).toMatch(/Still there\?$/);
    }
  });

  test('asks before a Quit that would end a terminal', async () => {
    const app = await launch({ platform: process.platform, env: { PCHAT_TERMINAL_BACKEND: 'pty' } }).ready();
    await app.home.post('/api/terminals/create', { name: 'dev' });
    await app.click('quit');
    expect((await app.person.look()).dialogs).toMatchObject([
      { message: 'Quitting ends 1 running terminal.' },
    ]);
    expect((await app.home.get('/api/terminals')).terminals).toHaveLength(1);
    await app.person.answerWith(0);
    expect(await app.quit()).toMatchObject({ code: 0 });
  });

  test('asks before it takes over from a hub whose terminals would end', async () => {
    const home = await runningHome({ env: { PCHAT_TERMINAL_BACKEND: 'pty' } });
    await home.post('/api/terminals/create', { name: 'dev' });
    expect(await launch({ home }).exited).toMatchObject({ code: 0 });
    expect((await home.get('/api/terminals')).terminals).toHaveLength(1);
    const app = await launch({ home, answers: [0] }).ready();
    expect((await app.person.look()).dialogs[0].message).toBe('Starting the app ends 1 running terminal.');
  });

  test('opens its window for a second launch, even one during its start, and quits on "pchat stop"', async () => {
    const home = emptyHome();
    writeFileSync(join(home.root, '.profile'), 'touch asked; until [ -e go ]; do sleep 0.05; done\n');
    const app = launch({ home });
    await expect.poll(() => existsSync(join(home.root, 'asked'))).toBe(true);
    expect(await launch({ home }).exited).toMatchObject({ code: 0 });
    writeFileSync(join(home.root, 'go'), '');
    await app.sees(({ windows }) => windows).toHaveLength(1);
    await app.person.closeWindow();
    await launch({ home }).exited;
    await app.sees(({ windows }) => windows).toHaveLength(1);
    await app.home.run(['stop']);
    expect(await app.exited).toMatchObject({ code: 0 });
  });

  test('starts hidden, shows a broken link when its MCP server dies, and starts another', async () => {
    const app = await launch().ready();
    expect((await app.person.look()).windows).toEqual([]);
    const server = execFileSync('pgrep', ['-P', String(app.child.pid), '-f', 'pchat.cjs mcp']);
    process.kill(Number(server), 'SIGKILL');
    await app.sees(({ trayImages }) => trayImages).toContain('broken');
    await app.sees(({ tray, menu }) => [tray.image, menu[0].label]).toEqual(['idle', '🟢 MCP connected']);
  });

  test('goes on changing its icon after its files have been moved', async () => {
    const app = await launch().ready();
    const agent = await app.home.connect();
    const token = await agent.select();
    const icons = join(dirname(launch.entry()), 'app-icons');
    renameSync(icons, `${icons}-moved`);
    onTestFinished(() => renameSync(`${icons}-moved`, icons));
    agent.wait(token, { prompt: 'Which?', status: 'question' });
    await app.sees(({ tray }) => tray.image).toBe('count-1');
  });

  test('says why it cannot start', async () => {
    const { code, stdout } = await launch({ env: { PCHAT_PORT: 'many' } }).exited;
    expect({ code, stdout }).toEqual({
      code: 1,
      stdout: expect.stringMatching(/could not start: .*PCHAT_PORT/),
    });
  });

  test('keeps the machine awake only while an agent is driven, and sends no burst after six hours asleep', async () => {
    const app = await launch().ready({ autoContinueDelayMs: 60_000, offAfterMs: 24 * 3_600_000 });
    const { home } = app;
    const agent = await home.connect();
    const token = await agent.select();
    const isAwake = () => app.sees(({ blockers, tray }) => [Object.values(blockers), tray.image]);
    const waiting = agent.wait(token, 'Ready');
    await app.seesItem(token).toMatchObject({ label: '[Waiting] A chat' });
    await isAwake().toEqual([[], 'idle']);
    await app.click(`${token}/auto`);
    await isAwake().toEqual([['prevent-app-suspension'], 'running']);
    await home.post('/api/settings', { keepAwake: false });
    await isAwake().toEqual([[], 'running']);
    await home.post('/api/settings', { keepAwake: true });

    await app.person.sleepFor(6 * 3_600_000);
    await app.click(`${token}/turbo`);
    expect((await waiting).text).toMatch(/^\[AUTO_CONTINUE\]/);
    const next = agent.wait(token, 'One round');
    const { totalRounds, autoDueAt } = await home.untilWaiting(token);
    expect(totalRounds).toBe(1);
    expect(autoDueAt).toBeGreaterThan(Date.now() + 6 * 3_600_000);

    next.cancel();
    agent.wait(token, { prompt: 'No access', status: 'blocked' });
    await isAwake().toEqual([[], 'count-1']);
  });

  test('stays awake for an open question only while a phone could answer it', async () => {
    const app = await launch().ready();
    const { home } = app;
    const agent = await home.connect();
    const token = await agent.select();
    const isAwake = () => app.sees(({ blockers }) => Object.keys(blockers).length > 0);
    await isAwake().toBe(true);
    agent.wait(token, { prompt: 'Which?', status: 'question' });
    await isAwake().toBe(false);

    const id = await (await runningPhone(Telegram)).pairWith(home);
    await isAwake().toBe(true);
    await home.post('/api/channels/remove', { id });
    await isAwake().toBe(false);

    const { tunnel } = await home.post('/api/devices/tunnel', { origin: 'desk.example', port: 0 });
    const [, ticket] = (await home.post('/api/devices/ticket')).url.split('#ticket=');
    const body = JSON.stringify({ ticket });
    await ask(`http://127.0.0.1:${tunnel.port}/api/tickets/redeem`, {
      method: 'POST',
      body,
      headers: { host: 'desk.example' },
    });
    await isAwake().toBe(true);
    await home.post('/api/session/pause', { token, paused: true });
    await isAwake().toBe(false);
  });

  test("finds clients and npm on the login shell's PATH, and stays awake until a goal has been verified", async () => {
    const home = emptyHome();
    const [tools, workspace] = [home.makeFolder('.nvm/bin'), home.makeFolder('project')];
    const npm = `#!/bin/sh\nwhile [ ! -e '${home.root}/finish' ]; do sleep 0.05; done\n`;
    writeFileSync(join(tools, 'npm'), npm, { mode: 0o755 });
    writeFileSync(join(tools, 'gemini'), '', { mode: 0o755 });
    writeFileSync(join(home.root, '.profile'), `PATH='${tools}':/usr/bin:/bin\n`);
    const app = await launch({ home, env: { PATH: home.makeFolder('bare') } }).ready();
    expect((await home.get('/api/setup')).clients.find(({ id }) => id === 'gemini').found).toBe(true);
    const agent = await home.connect();
    const token = await agent.select('Goal', { workspace });
    await home.post('/api/goal', { token, text: 'Pass the tests', verify: ['npm test'] });
    await agent.wait(token, 'Ready');
    await home.post('/api/session/config', { token, sessionAutoContinue: false });

    agent.wait(token, { prompt: 'Finished', status: 'done' });
    await home.until(token, ({ verifying }) => verifying);
    await app
      .sees(({ menu, blockers }) => [menu.find(({ id }) => id === token)?.label, Object.values(blockers)])
      .toEqual(['[Waiting] Goal', ['prevent-app-suspension']]);
    writeFileSync(join(home.root, 'finish'), '');
    await app.sees(({ blockers }) => Object.values(blockers)).toEqual([]);
    expect((await home.get('/api/goal', { token })).goal.state).toBe('completed');
  });

  test("tells of a login shell that fails, asks it again, and then has the person's variables", async () => {
    const home = emptyHome();
    const profile = `[ -e asked ] || { touch asked; exit 3; }
      until [ -e go ]; do sleep 0.05; done
      export CODEX_HOME="$HOME/my codex" PCHAT_HOME=/elsewhere PATH="$HOME/late:$PATH"`;
    writeFileSync(join(home.root, '.profile'), profile);
    writeFileSync(join(home.makeFolder('late'), 'gemini'), '', { mode: 0o755 });
    const codex = home.makeFolder('my codex');
    const app = await launch({ home, env: { CODEX_HOME: undefined } }).ready();
    const notices = () => expect.poll(async () => (await home.get('/api/state')).notices);
    await notices().toMatchObject([{ text: expect.stringContaining('/bin/sh exited with 3') }]);

    writeFileSync(join(home.root, 'go'), '');
    await notices().toEqual([]);
    expect((await home.get('/api/setup')).clients.find(({ id }) => id === 'gemini').found).toBe(true);
    await app.click('install/codex');
    expect(readFileSync(join(codex, 'config.toml'), 'utf8')).toContain(join(home.folder, 'bin'));
  });

  describe('on macOS', () => {
    const downloaded = { platform: 'darwin', isInApplications: false, args: [] };

    test('moves to Applications before it writes its path anywhere', async () => {
      const { home, exited } = launch({ ...downloaded, answers: [0] });
      expect((await exited).stdout).toBe('moved to Applications\n');
      expect(existsSync(join(home.folder, 'bin'))).toBe(false);
    });

    test('warns of a terminal on Quit from the Dock, but holds up no logout', async () => {
      // Loaded before the stand-in changes the platform, by which it picks its binary.
      const NODE_OPTIONS = `--require ${JSON.stringify(resolve('node_modules/@lydell/node-pty'))}`;
      const env = { PCHAT_TERMINAL_BACKEND: 'pty', NODE_OPTIONS };
      const app = await launch({ platform: 'darwin', args: [], env }).ready();
      await app.home.post('/api/terminals/create', { name: 'dev' });
      await app.person.quitFromDock();
      await app
        .sees(({ dialogs }) => dialogs)
        .toMatchObject([{ message: 'Quitting ends 1 running terminal.' }]);
      expect((await app.home.get('/api/terminals')).terminals).toHaveLength(1);
      void app.person.logOut();
      expect(await app.exited).toMatchObject({ code: 0 });
    });

    test('says so when the system ignores Start at login', async () => {
      const app = await launch({ platform: 'darwin', ignoresLoginItem: true }).ready();
      await app.click('login');
      await app
        .sees(({ dialogs }) => dialogs)
        .toMatchObject([{ message: expect.stringMatching(/^The system did not/) }]);
    });

    test('leaves nothing that a client started running from the bundle, so an upgrade can replace it', async () => {
      const home = emptyHome();
      const bundle = home.makeFolder('Applications/Persistent Chat.app');
      const [runtime, files] = ['MacOS/Persistent Chat', 'Resources/app'].map((path) =>
        join(bundle, 'Contents', path),
      );
      cpSync(process.execPath, runtime);
      cpSync(dirname(dirname(launch.entry())), files, { recursive: true });
      const app = await launch({
        home,
        platform: 'darwin',
        runtime,
        entry: join(files, 'dist/app.mjs'),
      }).ready();
      await app.click('install/cursor');
      const agent = await connectAsCursor(home);
      const token = await agent.select();
      const waiting = agent.wait(token, 'Ready');
      await home.untilWaiting(token);

      void app.person.click('upgrade');
      await app.exited;
      await expect.poll(async () => (await home.get('/api/hub')).host).toBe('headless');
      expect(execFileSync('ps', ['-Aww', '-o', 'args'], { encoding: 'utf8' })).not.toContain(bundle);
      rmSync(bundle, { recursive: true });
      await home.reply(token, 'Still there?');
      expect((await waiting).text).toContain('Still there?');
    });

    test("runs where it is if asked to, in the system's language, and starts at login", async () => {
      const app = await launch({ ...downloaded, env: { PCHAT_LANG: '' } }).ready();
      await app.seesItem('install/cursor').toMatchObject({ label: '安装到 Cursor' });
      await app.click('login');
      await app.sees(({ loginItem }) => loginItem.openAtLogin).toBe(true);
    });
  });
});
