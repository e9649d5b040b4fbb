import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { launcherText } from './launcher.ts';

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "pchat 启动 $x'-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const write = (name, text) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text, { mode: 0o700 });
    return join(folder, name);
  };
  const entry = write(
    'app/pchat.cjs',
    'console.log([process.env.PCHAT_HOME, ...process.argv.slice(2)].join("|"))',
  );
  const launch = (own, args, env = {}) =>
    spawnSync(write('pchat', launcherText(folder, { own: { env: {}, ...own }, env })), args, {
      encoding: 'utf8',
      env: { ...process.env, ...env },
    });
  return { folder, write, entry, launch };
}

describe.skipIf(process.platform === 'win32')('the shell launcher', () => {
  test.each([process.execPath, '/gone/node'])('passes on its home and its arguments, given %s', (command) => {
    const { folder, entry, launch } = scratch();
    expect(launch({ command, args: [entry] }, ['mcp', 'a b']).stdout).toBe(`${folder}|mcp|a b\n`);
  });

  test('keeps extra certificates from a hook, and from nothing else', () => {
    const { write, launch } = scratch();
    const own = { command: '/bin/sh', args: [write('show.sh', 'echo "$NODE_EXTRA_CA_CERTS"')] };
    const seenBy = (command) => launch(own, [command], { NODE_EXTRA_CA_CERTS: 'company.pem' }).stdout;
    expect(['hook', 'mcp'].map(seenBy)).toEqual(['\n', 'company.pem\n']);
  });

  test('does no harm as a hook once the program is gone, and says so as a server', () => {
    const { launch } = scratch();
    const gone = { command: process.execPath, args: ['/gone/pchat.cjs'] };
    expect(launch(gone, ['hook', 'cursor'])).toMatchObject({ status: 0, stdout: '{}\n' });
    expect(launch(gone, ['mcp'])).toMatchObject({ status: 1, stderr: expect.stringContaining('has moved') });
  });

  test('looks in Applications for a Mac app that has gone', () => {
    const { folder, write, launch } = scratch();
    const contents = 'Persistent Chat.app/Contents';
    write(`Applications/${contents}/MacOS/Persistent Chat`, '#!/bin/sh\necho "$@"\n');
    const entry = write(`Applications/${contents}/Resources/pchat.cjs`, '');
    const own = {
      command: `/Volumes/Ejected/${contents}/MacOS/Persistent Chat`,
      args: [`/Volumes/Ejected/${contents}/Resources/pchat.cjs`],
      env: { ELECTRON_RUN_AS_NODE: '1' },
    };
    expect(launch(own, ['mcp'], { HOME: folder }).stdout).toBe(`${entry} mcp\n`);
  });
});

test.each([
  ['Persistent Chat', true],
  ['Some Other Editor', false],
])('under the portable exe of %s, the launcher names a copy in the home: %s', (name, isCopied) => {
  const { folder, write, entry } = scratch();
  for (const bundle of ['cli.cjs', 'mcp.cjs', 'hook.cjs', 'gate.cjs']) write(`app/${bundle}`, '');
  const own = { command: join(folder, 'Persistent Chat.exe'), args: [entry], env: {} };
  const env = { PORTABLE_EXECUTABLE_FILE: `D:\\${name}.exe`, PORTABLE_EXECUTABLE_APP_FILENAME: name };
  expect(launcherText(folder, { own, env, platform: 'win32' }).includes('app-copies')).toBe(isCopied);
});

test.each([
  ['Persistent Chat.exe', 'resources/app/dist', true],
  ['node.exe', 'node_modules/persistent-chat/dist', false],
  ['Electron.app/Contents/MacOS/Electron', 'dist', false],
])('%s with its bundles in %s runs from a copy: %s', (command, dist, isCopied) => {
  const { folder, write } = scratch();
  const [entry] = ['cli.cjs', 'mcp.cjs', 'hook.cjs', 'gate.cjs'].map((bundle) =>
    write(`${dist}/${bundle}`, ''),
  );
  const own = { command: join(folder, command), args: [entry], env: {} };
  expect(launcherText(folder, { own, env: {} }).includes('app-copies')).toBe(isCopied);
});

test('the batch launcher keeps percent signs and Chinese in a path', () => {
  const own = {
    command: 'C:\\应用\\app.exe',
    args: ['C:\\应用\\pchat.cjs'],
    env: { ELECTRON_RUN_AS_NODE: '1' },
  };
  expect(launcherText('C:\\100%', { own, platform: 'win32' }).split('\r\n').slice(2)).toEqual([
    'chcp 65001 <nul >nul',
    'set "PCHAT_HOME=C:\\100%%"',
    'set "ELECTRON_RUN_AS_NODE=1"',
    '"C:\\应用\\app.exe" "C:\\应用\\pchat.cjs" %*',
    '',
  ]);
});
