// electron-builder packs a placeholder for Electron: a script that runs Node as ELECTRON_RUN_AS_NODE would.

import { execFileSync, spawnSync } from 'node:child_process';
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { APP_ID } from '../../electron/identity.ts';
import { App, addStandIn, connectAsCursor } from '../app/app.testing.ts';
import { bodyOf } from '../support/agent.ts';
import { emptyHome } from '../support/fixtures.ts';
import { copyBuild } from '../support/home.ts';

const AS_ELECTRON = `process.execPath = process.env.PLACEHOLDER;
Object.defineProperty(process.versions, 'electron', { value: 'placeholder', configurable: true });`;

describe.runIf(process.platform === 'linux')('the packed app', () => {
  let scratch;

  beforeAll(() => {
    scratch = realpathSync(mkdtempSync(join(tmpdir(), 'pchat-packed-')));
    const placeholder = `#!/bin/sh
[ -n "$ELECTRON_RUN_AS_NODE$STAND_IN" ] || { echo 'This would have opened the app.' >&2; exit 9; }
PLACEHOLDER=$0 exec '${process.execPath}' --require '${scratch}/as-electron.cjs' "$@"
`;
    writeFileSync(join(scratch, 'as-electron.cjs'), AS_ELECTRON);
    mkdirSync(join(scratch, 'electron'));
    writeFileSync(join(scratch, 'electron', 'electron'), placeholder, { mode: 0o755 });
    const places = [`-c.electronDist=${scratch}/electron`, `-c.directories.output=${scratch}/release`];
    execFileSync(process.execPath, [
      'node_modules/electron-builder/cli.js',
      '--linux',
      'dir',
      '--x64',
      ...places,
    ]);
  }, 300_000);
  afterAll(() => rmSync(scratch, { recursive: true }));

  function unpack(name) {
    const home = emptyHome({ PCHAT_AUTOSTART: '1', PCHAT_TERMINAL_BACKEND: 'pty' });
    home.folder = home.env.PCHAT_HOME = join(home.root, '数据 home');
    const folder = join(home.root, name, '可持续 对话');
    cpSync(join(scratch, 'release', 'linux-unpacked'), folder, { recursive: true });
    const launcher = join(home.folder, 'bin', 'pchat');
    const pchat = (args, input = '') =>
      spawnSync(launcher, args, { input, encoding: 'utf8', env: { HOME: home.root, PCHAT_PORT: '0' } });
    return { home, folder, pchat };
  }

  function launch(home, folder, env = {}) {
    const resources = join(folder, 'resources', 'app');
    const { main } = JSON.parse(readFileSync(join(resources, 'package.json'), 'utf8'));
    addStandIn(join(folder, '..'));
    return new App({
      home,
      env,
      runtime: join(folder, 'persistent-chat'),
      entry: join(resources, main),
    }).ready();
  }

  /** The server starts a hub if there is none, the CLI sends a message, the hook calls the agent back, and a terminal runs. */
  async function expectEveryProgramToWork(home, pchat) {
    const agent = await connectAsCursor(home, { PCHAT_TERMINAL_BACKEND: 'pty' });
    const composerId = crypto.randomUUID();
    const token = await agent.select('Packed', { composerId });
    expect(pchat(['reply', token, '你好 packed'])).toMatchObject({ status: 0, stderr: '' });
    expect(bodyOf(await agent.wait(token, 'Ready'))).toMatch(/你好 packed$/);
    const stop = { hook_event_name: 'stop', conversation_id: composerId, status: 'completed', loop_count: 0 };
    const { stdout } = pchat(['hook', 'cursor'], JSON.stringify(stop));
    expect(JSON.parse(stdout).followup_message).toContain('wait_for_user_input');
    expect(pchat(['term', 'create', '--name', 'packed', '--background']).stdout).toContain('"pty"');
    const ran = pchat(['term', 'exec', '--name', 'packed', '--cmd', 'echo "[$ELECTRON_RUN_AS_NODE]"']);
    expect(JSON.parse(ran.stdout).output).toBe('[]');
    expect((await home.request('GET', '/')).body).toContain('<div id="root">');
  }

  test('runs as the CLI, the MCP server, the hub and the hook, through the launcher alone', async () => {
    const { home, folder, pchat } = unpack('应用 程序');
    const entry = join(folder, 'resources', 'app', 'dist', 'pchat.cjs');
    const env = { ...home.env, ELECTRON_RUN_AS_NODE: '1' };
    execFileSync(join(folder, 'persistent-chat'), [entry, 'install', 'cursor'], { env });
    await expectEveryProgramToWork(home, pchat);
    expect(pchat(['doctor']).status).toBe(0);
    expect(readdirSync(join(folder, 'resources', 'app', 'node_modules'))).toEqual(['@lydell']);
  });

  test('is found again after it has moved and been started once', async () => {
    const { home, folder, pchat } = unpack('Downloads');
    const app = await launch(home, folder);
    await app.click('install/cursor');
    await app.quit();
    const moved = join(home.makeFolder('新 位置'), 'app');
    renameSync(folder, moved);
    expect(pchat(['status']).stderr).toContain('has moved');
    await launch(home, moved);
    await expectEveryProgramToWork(home, pchat);
  });

  test('as an AppImage, works with its mount gone, and keeps two builds over three updates', async () => {
    const { home, folder, pchat } = unpack('.mount_abc');
    const APPIMAGE = join(home.root, 'Persistent Chat.AppImage');
    for (const build of [1, 2, 3]) {
      writeFileSync(join(folder, 'resources/app/dist/hook.cjs'), `\n// build ${build}`, { flag: 'a' });
      const app = await launch(home, folder, { APPIMAGE, APPDIR: folder });
      await app.click('install/cursor');
      await app.click('login');
      await app.quit();
    }
    rmSync(join(folder, '..'), { recursive: true });
    await expectEveryProgramToWork(home, pchat);
    expect(readdirSync(join(home.folder, 'app-copies'))).toHaveLength(2);
    expect(readFileSync(join(home.root, '.config/autostart/persistent-chat.desktop'), 'utf8')).toContain(
      APPIMAGE,
    );
  });

  test('has the id that it gives to Windows', () => {
    expect(readFileSync('electron-builder.yml', 'utf8')).toContain(`appId: ${APP_ID}\n`);
  });

  test('stays out of the npm package, and so does Electron', () => {
    // Packed from a copy with no scripts, since `prepare` would rebuild dist under the other tests.
    const { scripts: _, ...manifest } = JSON.parse(readFileSync('package.json', 'utf8'));
    const cwd = join(scratch, 'package');
    copyBuild(join(cwd, 'dist'));
    writeFileSync(join(cwd, 'package.json'), JSON.stringify(manifest));
    const [{ files }] = JSON.parse(execFileSync('npm', ['pack', '--dry-run', '--json'], { cwd }));
    const paths = files.map(({ path }) => path);
    const importsElectron = (path) => /(from|require\()"electron"/.test(readFileSync(path, 'utf8'));
    expect([paths.includes('dist/pchat.cjs'), importsElectron('dist/app.mjs')]).toEqual([true, true]);
    expect(paths.filter(importsElectron)).toEqual([]);
    expect(Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies }).join()).not.toMatch(
      'electron',
    );
  });
});
