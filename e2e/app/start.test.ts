import { spawn } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { emptyHome } from '../support/fixtures.ts';
import { killAndWait } from '../support/home.ts';
import { useApp } from './app.testing.ts';

describe.runIf(process.platform === 'linux')('npm start', () => {
  const launch = useApp();
  const runsTheApp = () => `exec '${process.execPath}' '${launch.entry()}'`;

  /** With an electron package whose binary is a shell script, and whose installer is `install`. */
  function start({ binary, install = 'process.exit(1)', env = { DISPLAY: 'none' }, patienceMs = 60_000 }) {
    const home = emptyHome();
    const electron = home.makeFolder('electron');
    const addBinary = (script) =>
      writeFileSync(join(home.makeFolder('electron/dist'), 'electron'), `#!/bin/sh\n${script}\n`, {
        mode: 0o755,
      });
    writeFileSync(join(electron, 'install.js'), install);
    if (binary) addBinary(binary);
    const child = spawn(
      process.execPath,
      ['--import=tsx', 'e2e/app/start.program.ts', electron, patienceMs],
      {
        // No real browser is to open, whatever this machine's desktop is.
        env: { ...home.env, SHELL: '/bin/sh', XDG_CURRENT_DESKTOP: 'X-Generic', BROWSER: 'true', ...env },
      },
    );
    onTestFinished(() => killAndWait(child, 'SIGTERM'));
    let output = '';
    child.stdout.on('data', (chunk) => {
      output += chunk;
    });
    return { home, child, addBinary, printed: () => expect.poll(() => output) };
  }

  test.each([
    ['there is no display', { env: {} }],
    ['Electron could not be downloaded', {}],
    ['FATAL: no usable sandbox', { binary: 'echo "FATAL: no usable sandbox" >&2; echo more >&2; exit 133' }],
  ])('says "%s" in one line, and serves the panel', async (reason, machine) => {
    const { home, printed } = start(machine);
    await printed().toContain('#ticket=');
    await printed().toMatch(new RegExp(`^Serving the panel.*${reason}.*\nPersistent Chat is running`));
    expect((await home.get('/api/hub')).host).toBe('headless');
  });

  test('opens the app, as Electron and not as Node, and quits it when it is told to stop', async () => {
    const binary = `[ -z "$ELECTRON_RUN_AS_NODE" ] && ${runsTheApp()}`;
    const { home, child, printed } = start({ binary, env: { DISPLAY: 'none', ELECTRON_RUN_AS_NODE: '1' } });
    await printed().toBe('Persistent Chat is in the tray. Ctrl+C quits.\n');
    await killAndWait(child, 'SIGTERM');
    expect([child.exitCode, existsSync(join(home.folder, 'hub.json'))]).toEqual([0, false]);
  });

  test('serves the panel during a slow download, and hands over to the app after it', async () => {
    const install =
      "setInterval(() => require('fs').existsSync(__dirname + '/dist/electron') && process.exit(), 50)";
    const { home, addBinary, printed } = start({ install, patienceMs: 0 });
    await printed().toMatch(/still downloading.*#ticket=/s);
    addBinary(runsTheApp());
    await printed().toContain('is in the tray');
    expect((await home.get('/api/hub')).host).toBe('app');
  });
});
