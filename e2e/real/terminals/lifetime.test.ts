import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { isAlive, terminalHome } from '../../terminals/terminal-home.ts';
import { testWith } from '../rig/needs.ts';
import { expectFloodToBeBounded } from './flood.ts';

testWith(['tmux', 'bash'], 'a tmux terminal survives kill -9 of the hub, and so does its job', async () => {
  const home = await terminalHome('tmux');
  const t = await home.open('dev', 'bash');
  await t.exec('declare kept=yes');
  // It is printing as the hub dies, and has to get all of that out with no hub there.
  await t.start(
    `sh -c 'echo up; until [ -e go ]; do seq 5000; done; seq 300000; echo meanwhile; : > printed; read x; exit 5'`,
  );
  await t.waitFor('^5000');
  await home.killHub();
  writeFileSync(join(home.root, 'go'), '');
  await expect.poll(() => home.files().has(join(home.root, 'printed'))).toBe(true);
  await expect.poll(() => home.tmux('list-clients')).toBe('');

  await home.startHub();
  expect(await home.get('/api/terminals')).toMatchObject({
    terminals: [{ name: 'dev', pid: t.pid }],
    endsWithHub: 0,
  });
  expect(await t.read({ new: true })).toMatchObject({
    running: true,
    output: expect.stringMatching(/meanwhile$/),
  });
  await expect(t.exec('true')).rejects.toThrow('terminal_busy');
  await t.send('on');
  expect(await t.read({ untilDone: true })).toMatchObject({ exitCode: 5 });
  expect((await t.exec('echo $kept')).output).toBe('yes');

  expect((await home.run(['stop'])).stdout).toBe('The hub has stopped.\n');
  expect(await (await home.startHub()).names()).toEqual(['dev']);

  await home.run(['uninstall', '--purge', '--yes']);
  await expect.poll(() => isAlive(t.pid)).toBe(false);
});

testWith(['tmux'], 'the next hub finds the same tmux, restores the size and gets the exit code', async () => {
  const home = await terminalHome('tmux');
  const t = await home.open('dev');
  await t.start(`sh -c 'echo up; until [ -e go ]; do sleep 0.1; done; exit 4'`);
  await t.waitFor('^up');
  const { url, key } = home.address;
  const headers = { authorization: `Bearer ${key}` };
  const viewer = await fetch(`${url}/api/terminals/live?name=dev&columns=60&rows=20`, { headers });
  viewer.text().catch(() => {});
  await expect.poll(() => home.tmux('display-message', '-p', '#{pane_width}')).toBe('60\n');
  await home.killHub();

  const bin = home.makeFolder('bin');
  writeFileSync(join(bin, 'tmux'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
  await home.startHub({ PATH: `${bin}:${home.env.PATH}` });
  expect(await home.names()).toEqual(['dev']);
  writeFileSync(join(home.root, 'go'), '');
  expect(await t.read({ untilDone: true })).toMatchObject({ running: false, exitCode: 4 });
  expect((await t.exec('stty size')).output).toBe('50 200');
});

testWith(['bash'], 'bash says when its start-up file holds it up, and does not beep at exec', async () => {
  const home = await terminalHome('pty');
  writeFileSync(join(home.root, '.bashrc'), `read -p 'Update now? '\n`);
  const created = await home.term(['create', '--name', 'asks', '--background']);
  expect(created.note).toContain('no prompt');
  await home.post('/api/terminals/send', { name: 'asks', text: 'n' });
  await home.post('/api/terminals/read', { name: 'asks', untilDone: true, timeoutMs: 50_000 });

  const { url, key } = home.address;
  const headers = { authorization: `Bearer ${key}` };
  const viewer = await fetch(`${url}/api/terminals/live?name=asks`, { headers });
  await home.post('/api/terminals/exec', { name: 'asks', cmd: 'exit' });
  const [typed] = (await viewer.text()).split('"$_pchat"');
  // Titles and marks end in the same character.
  expect(typed.split('\x07').length).toBe(typed.split('\x1b]').length);
});

testWith(['tmux'], 'close-all leaves the user’s own tmux running, and list does not show it', async () => {
  const home = await terminalHome('tmux');
  // The default socket of the scratch user, which is in the scratch folder.
  const socket = join(home.root, `tmux-${process.getuid()}`, 'default');
  mkdirSync(join(socket, '..'), { mode: 0o700 });
  const own = (...args) =>
    spawnSync('tmux', ['-S', socket, ...args], { env: home.env, encoding: 'utf8' }).stdout;
  own('new-session', '-d', '-s', 'dev', 'cat');
  try {
    await home.killHub();
    await home.startHub({ TMUX: `${socket},1,0` });
    expect(await home.names()).toEqual([]);
    const t = await home.open('dev');
    expect((await t.exec(`tmux list-sessions -F '#S'`)).output).toBe('dev');
    expect(await home.term(['close-all'])).toMatchObject({ closed: ['dev'] });
    await expect.poll(() => isAlive(t.pid)).toBe(false);
    expect(own('list-sessions', '-F', '#S')).toBe('dev\n');
  } finally {
    own('kill-server');
  }
});

testWith(['tmux'], 'tmux copes with odd paths, a detach, and reopening the last terminal', async () => {
  const home = await terminalHome('tmux');
  await home.killHub();
  home.folder = home.env.PCHAT_HOME = join(home.root, `it's 家 ${'long '.repeat(25)}home`);
  await home.startHub();
  const cwd = home.makeFolder('a #S b;');
  for (let round = 0; round < 5; round++) {
    await home.open('dev', 'sh', { cwd });
    await home.post('/api/terminals/close', { name: 'dev' });
  }
  const t = await home.open('dev', 'sh', { cwd });
  const client = home.tmux('list-clients', '-F', '#{client_name}').trim();
  home.tmux('detach-client', '-t', client);
  await expect
    .poll(() => home.tmux('list-clients', '-F', '#{client_name}').replace(client, '').trim())
    .not.toBe('');
  await expect.poll(async () => (await t.exec('pwd')).output).toBe(cwd);
});

for (const shell of ['bash', 'zsh']) {
  testWith(
    ['tmux', shell],
    `${shell} reads its start-up file, and remembers no secret sent at its prompt`,
    async () => {
      const home = await terminalHome('tmux');
      writeFileSync(
        join(home.root, `.${shell}rc`),
        `alias mine='echo aliased'\nHISTFILE=~/history SAVEHIST=99\n`,
      );
      const t = await home.open('dev', shell);
      expect((await t.exec('mine')).output).toBe('aliased');
      await t.send('true remembered');
      await t.read({ untilDone: true });
      await t.send('true hunter2', { secret: true });
      const { output } = await t.exec('fc -l 1');
      expect(output).toContain('remembered');
      expect(output).not.toContain('hunter2');
      expect(home.tmux('show-messages') + execFileSync('ps', ['-eo', 'args'])).not.toMatch(
        /hunter2|68 75 6e 74/,
      );
      await t.exec('exit');
      await expect.poll(() => home.names()).toEqual([]);
      expect(() => readFileSync(join(home.root, 'history'))).toThrow('ENOENT');
    },
  );
}

testWith(['tmux'], 'ten seconds of yes cost bounded memory and disk on tmux', async () => {
  const home = await terminalHome('tmux');
  await expectFloodToBeBounded(home, () => [
    home.hub.pid,
    home.tmux('display-message', '-p', '#{pid}').trim(),
  ]);
});

testWith(['yes'], 'ten seconds of yes cost bounded memory and disk on a PTY', async () => {
  const home = await terminalHome('pty');
  await expectFloodToBeBounded(home, () => [home.hub.pid]);
});
