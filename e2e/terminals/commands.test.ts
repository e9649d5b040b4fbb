import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pty from '@lydell/node-pty';
import { describe, expect, onTestFinished, test } from 'vitest';
import { copyBuild } from '../support/home.ts';
import { isAlive, terminalHome } from './terminal-home.ts';

const create = (home, name, options = {}) =>
  home.term(['create', '--name', name, '--shell', 'sh', '--background'], options);

describe.skipIf(process.platform === 'win32')('pchat term', () => {
  test('prints one JSON object for each step of a terminal’s life', async () => {
    const home = await terminalHome('pty');
    const cwd = home.makeFolder('project');
    expect(await create(home, 'dev', { cwd })).toMatchObject({ code: 0, success: true, session: 'dev' });
    expect(await create(home, 'dev')).toEqual({
      code: 1,
      success: false,
      error: 'A terminal "dev" is already open.',
    });
    expect(
      await home.term(['exec', '--name', 'dev', '--timeout', '999999', '--cmd', '-'], {
        input: 'pwd\nfalse\n',
      }),
    ).toEqual({
      ...{ code: 0, success: true, session: 'dev' },
      ...{ output: cwd, exitCode: 1, running: false },
    });

    await home.post('/api/terminals/exec', { name: 'dev', cmd: 'seq 1001 2000' });
    const read = (...flags) => home.term(['read', '--name', 'dev', ...flags]);
    expect((await read()).output.split('\n')).toHaveLength(30);
    const clipped = await read('--lines', '900');
    expect([clipped.output.length, clipped.truncated]).toEqual([2000, true]);
    const saved = await read('--lines', '900', '--max-chars', '0', '--output', 'logs/out.txt');
    expect([saved.output_file, saved.lines_count, saved.output]).toEqual(['logs/out.txt', 900, undefined]);
    expect(readFileSync(join(home.root, 'logs/out.txt'), 'utf8')).toContain('1999\n2000\n');

    const { sessions, backend } = await home.term(['list']);
    const times = { created: expect.any(Number), created_at: expect.any(Number) };
    expect(sessions).toMatchObject([{ name: 'dev', attached: false, alive: true, ...times }]);
    expect(backend).toBe('SubprocessBackend');
    expect(await home.term(['close-all'])).toMatchObject({ success: true, closed: ['dev'] });
    expect(isAlive(sessions[0].pid)).toBe(false);
    expect(await read()).toEqual({
      code: 1,
      success: false,
      error: 'There is no terminal "dev". None is open.',
    });
  });

  test('names the cause of bad input', async () => {
    const home = await terminalHome('pty');
    const t = await home.open('dev');
    await expect(home.open('a', 'no-such-shell')).rejects.toThrow('was not found');
    await expect(home.open('a', 'sh', { cwd: join(home.root, 'gone') })).rejects.toThrow('no_such_folder');
    await expect(t.press('Hyper+Q')).rejects.toThrow('unknown_key');
    await expect(t.send(undefined)).rejects.toThrow('nothing_to_send');
    await expect(t.send('x'.repeat(70_000))).rejects.toThrow('64 KiB');
    await expect(t.read({ wait: '(' })).rejects.toThrow('bad_pattern');
    await t.exec(`echo ${'a'.repeat(60)}!`);
    await expect(t.read({ wait: '^(a+)+$' })).rejects.toThrow('too long');
    await expect((await home.open('plain', 'cat')).exec('true')).rejects.toThrow('exec_unsupported');
    expect((await home.run(['term', 'read', '--name', 'dev', '--lines', 'many'])).code).toBe(2);
    expect((await home.request('GET', '/api/terminals/live?name=dev', { key: false })).status).toBe(401);
  });

  test('attaches a real terminal, holds back exec while the person types, and leaves on Ctrl+]', async () => {
    const home = await terminalHome('pty');
    const t = await home.open('dev');
    await t.exec('echo earlier');
    const person = pty.spawn(process.execPath, [home.program, 'term', 'attach', '--name', 'dev'], {
      env: home.env,
      cols: 90,
      rows: 20,
    });
    onTestFinished(() => person.kill());
    let seen = '';
    person.onData((chunk) => {
      seen += chunk;
    });
    await expect.poll(() => seen).toContain('earlier');
    person.write('stty size');
    await expect.poll(() => seen).toContain('stty size');
    await expect(t.exec('true')).rejects.toThrow('Someone is typing');
    person.write('\r');
    await expect.poll(() => seen).toContain('20 90');
    person.write('\x1d');
    expect(await new Promise((resolve) => person.onExit(resolve))).toMatchObject({ exitCode: 0 });
    await expect.poll(async () => (await t.exec('stty size')).output).toBe('50 200');
  });

  test('follows a terminal as plain text where there is no window, until the hub stops', async () => {
    const home = await terminalHome('pty');
    const t = await home.open('dev');
    const follower = spawn(process.execPath, [home.program, 'term', 'attach', '--name', 'dev'], {
      env: { ...home.env, SSH_CONNECTION: 'scratch' },
    });
    onTestFinished(() => void follower.kill());
    let seen = '';
    follower.stdout.on('data', (chunk) => {
      seen += chunk;
    });
    await expect.poll(() => seen).not.toBe('');
    await t.exec(String.raw`printf '\033]0;me@host: ~/a b\007\033[1mbold\033[m\017\n'`);
    await expect.poll(() => seen).toMatch(/[\r\n]bold\r?\n/);
    const closed = once(follower, 'close');
    await home.killHub();
    await closed;
    expect(seen).toContain('"error": "The hub has stopped.');
  });

  test.runIf(process.platform === 'linux')('opens a window on a desktop, unless told not to', async () => {
    const home = await terminalHome('pty');
    const bin = home.makeFolder('bin');
    const asked = join(home.root, 'asked.txt');
    writeFileSync(join(bin, 'xdg-terminal-exec'), `#!/bin/sh\necho "$@" >> '${asked}'\n`, { mode: 0o755 });
    const env = { WAYLAND_DISPLAY: 'scratch', PATH: `${bin}:${home.env.PATH}` };
    await create(home, 'quiet', { env });
    expect(await home.term(['create', '--name', 'shown', '--shell', 'sh'], { env })).toMatchObject({
      success: true,
    });
    await expect
      .poll(() => existsSync(asked) && readFileSync(asked, 'utf8'))
      .toMatch(/^env .* term attach --name shown\n$/);
  });

  test('falls back to a PTY when tmux is too old, and only offers to install it', async () => {
    const home = await terminalHome('');
    const bin = home.makeFolder('bin');
    writeFileSync(join(bin, 'tmux'), '#!/bin/sh\necho tmux 2.6\n', { mode: 0o755 });
    writeFileSync(join(bin, 'brew'), `#!/bin/sh\n: > '${bin}/ran'\n`, { mode: 0o755 });
    await home.killHub();
    await home.startHub({ PATH: `${bin}:${home.env.PATH}` });
    expect(await create(home, 'dev')).toMatchObject({
      backend: 'pty',
      note: expect.stringContaining('brew install tmux'),
    });
    expect(existsSync(join(bin, 'ran'))).toBe(false);
  });

  test('says what to do when node-pty is not installed', async () => {
    const home = await terminalHome('pty');
    await home.killHub();
    copyBuild(join(home.root, 'dist'));
    home.program = join(home.root, 'dist', 'pchat.cjs');
    await home.startHub();
    expect(await create(home, 'dev')).toMatchObject({
      code: 1,
      error: expect.stringMatching(/node-pty.*Install tmux/),
    });
    expect(await home.names()).toEqual([]);
  });

  test('says how many terminals stopping the hub ends', async () => {
    const home = await terminalHome('pty');
    expect(await home.get('/api/terminals')).toMatchObject({ endsWithHub: 0 });
    const { pid } = await home.open('dev');
    expect(await home.get('/api/terminals')).toMatchObject({ endsWithHub: 1 });
    const exited = once(home.hub, 'exit');
    expect((await home.run(['stop'])).stdout).toContain('ended 1 terminal ');
    await exited;
    await expect.poll(() => isAlive(pid)).toBe(false);
    expect(await (await home.startHub()).names()).toEqual([]);
    expect((await home.get('/api/state')).notices).toEqual([]);
  });

  test('tells the person and the agent of the terminals that a take-over ended', async () => {
    const home = await terminalHome('pty');
    await home.open('dev');
    const exited = once(home.hub, 'exit');
    await home.post('/api/hub/stop', { reason: 'handover' });
    await exited;
    await home.startHub();
    expect((await home.run(['status'])).stdout).toContain('ended when the hub restarted: dev');
    expect((await home.run(['term', 'read', '--name', 'dev'])).stdout).toContain('Create it again');
  });
});
