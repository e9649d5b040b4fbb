import { chmodSync, lstatSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { jsonc } from './formats/jsonc.ts';
import { INSTALLERS } from './installers.ts';
import { scratchMachine } from './machine.testing.ts';
import { SAMPLES, SAVED_AS } from './samples.testing.ts';
import { describeClient } from './status.ts';

const EVERY_CLIENT = ['cursor', 'claude', 'codex', 'vscode', 'gemini', 'opencode'];

/** Cursor drops a hooks.json that is saved in these ways, so its state must say why. */
const CURSOR_OBSTACLES = {
  'with a BOM': 'byte order mark',
  'with a BOM and CRLF': 'byte order mark',
  'with trailing commas': 'trailing comma',
  'empty but for a BOM': 'byte order mark',
};

describe.each(Object.entries(SAVED_AS))('files saved %s', (way, save) => {
  const files = Object.fromEntries(Object.entries(SAMPLES).map(([path, text]) => [path, save(text, path)]));

  test('are installed once, and come back byte for byte', async () => {
    const machine = scratchMachine(files);
    const { changes } = await machine.install(EVERY_CLIENT, ['project']);
    expect(changes.filter(({ action }) => action === 'skipped')).toEqual([]);
    const obstacle = CURSOR_OBSTACLES[way];
    expect(
      await Promise.all(INSTALLERS.map((installer) => describeClient(machine, installer))),
    ).toMatchObject(
      EVERY_CLIENT.map((client) =>
        client === 'cursor' && obstacle
          ? { state: 'blocked', problem: expect.stringContaining(obstacle) }
          : { state: 'installed' },
      ),
    );

    const installed = machine.files();
    await machine.install(EVERY_CLIENT, ['project']);
    expect(machine.files()).toEqual(installed);

    await machine.uninstall();
    expect(machine.files()).toEqual(files);
  });
});

describe.each(['plainly', 'with CRLF', 'with a BOM', 'with tabs', 'with trailing commas', 'on one line'])(
  'files saved %s',
  (way) => {
    test('keep an edit made after the install, and lose only our part', async () => {
      const saved = Object.entries(SAMPLES).map(([path, text]) => [path, SAVED_AS[way](text, path)]);
      const edit = (text) => text.replace('github', 'gitlab').replace('Use pnpm', 'Use yarn');
      const machine = scratchMachine(Object.fromEntries(saved));
      await machine.install(EVERY_CLIENT, ['project']);
      for (const [path] of saved) machine.write(path, edit(machine.read(path)));

      await machine.uninstall();

      expect(machine.files()).toEqual(Object.fromEntries(saved.map(([path, text]) => [path, edit(text)])));
    });
  },
);

test('an empty home is left with no file or folder of ours', async () => {
  const machine = scratchMachine({ 'project/README.md': '' });
  await machine.install(EVERY_CLIENT, ['project'], { toolsets: ['terminal'] });
  await machine.uninstall();
  expect(machine.entries()).toEqual(['project', 'project/README.md']);
});

test('a value that we replaced goes back, unless the person has changed it since', async () => {
  const settings = '.claude/settings.json';
  const withDelay = (ms) => `{"model": "opus", "env": {"CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS": "${ms}"}}`;
  for (const [from, to, expected] of [
    ['opus', 'sonnet', withDelay(5000).replace('opus', 'sonnet')],
    ['"0"', '"7"', withDelay(7)],
  ]) {
    const machine = scratchMachine({ [settings]: withDelay(5000) });
    await machine.install(['claude']);
    machine.write(settings, machine.read(settings).replace(from, to));
    await machine.uninstall();
    expect(machine.read(settings)).toBe(expected);
  }
});

test('a hook that the person added beside ours stays, with the version that Cursor needs for it', async () => {
  const machine = scratchMachine();
  await machine.install(['cursor', 'claude']);
  const theirs = { command: './mine.sh' };
  machine.write(
    '.cursor/hooks.json',
    jsonc.set(machine.read('.cursor/hooks.json'), ['hooks', 'stop', 1], theirs),
  );
  const inOurGroup = ['hooks', 'Stop', 0, 'hooks', 1];
  machine.write(
    '.claude/settings.json',
    jsonc.set(machine.read('.claude/settings.json'), inOurGroup, theirs),
  );

  await machine.uninstall();

  expect(machine.json('.cursor/hooks.json')).toEqual({ version: 1, hooks: { stop: [theirs] } });
  expect(machine.json('.claude/settings.json')).toEqual({ hooks: { Stop: [{ hooks: [theirs] }] } });
});

test('our entries are found by their command when the records are gone', async () => {
  const machine = scratchMachine(SAMPLES);
  await machine.install(EVERY_CLIENT, ['project']);
  rmSync(machine.home, { recursive: true });
  await machine.uninstall(EVERY_CLIENT, ['project']);
  expect(machine.files()).toEqual(SAMPLES);
});

test('an uninstall with no install changes nothing, not even a setting like ours', async () => {
  const files = { '.claude/settings.json': '{"env": {"CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS": "0"}}' };
  const machine = scratchMachine(files);
  expect((await machine.uninstall()).changes).toEqual([]);
  expect(machine.files()).toEqual(files);
});

test.skipIf(process.platform === 'win32')('a link stays a link, and a mode stays as it is', async () => {
  const machine = scratchMachine({
    'dotfiles/mcp.json': SAMPLES['.cursor/mcp.json'],
    '.cursor/argv.json': '{}',
  });
  const [link, target] = [
    join(machine.userHome, '.cursor/mcp.json'),
    join(machine.userHome, 'dotfiles/mcp.json'),
  ];
  const dangling = join(machine.userHome, '.cursor/hooks.json');
  symlinkSync('../dotfiles/mcp.json', link);
  symlinkSync('../dotfiles/hooks.json', dangling);
  chmodSync(target, 0o664);
  const shape = () => [
    lstatSync(link).isSymbolicLink(),
    lstatSync(dangling).isSymbolicLink(),
    statSync(target).mode & 0o777,
  ];

  const { changes } = await machine.install(['cursor']);
  expect(shape()).toEqual([true, true, 0o664]);
  expect(machine.read('dotfiles/mcp.json')).toContain('persistent-chat');
  expect(readFileSync(changes.find(({ path }) => path === link).backup, 'utf8')).toBe(
    SAMPLES['.cursor/mcp.json'],
  );

  await machine.uninstall();
  expect(shape()).toEqual([true, true, 0o664]);
  expect(machine.read('dotfiles/mcp.json')).toBe(SAMPLES['.cursor/mcp.json']);
});

test('AGENTS.md keeps the rule until the last client that reads it has gone', async () => {
  const machine = scratchMachine({ 'project/AGENTS.md': 'Mine.\n' });
  await machine.install(['codex', 'opencode'], ['project']);
  await machine.uninstall(['codex']);
  expect(machine.read('project/AGENTS.md')).toContain('wait_for_user_input');
  await machine.uninstall(['opencode']);
  expect(machine.read('project/AGENTS.md')).toBe('Mine.\n');
});

test('a client stays set up until its last project has gone', async () => {
  const machine = scratchMachine({ 'a/x': '', 'b/x': '' });
  await machine.install(['cursor'], ['a', 'b']);
  await machine.uninstall([], ['a']);
  expect(Object.keys(machine.files())).toEqual([
    '.cursor/hooks.json',
    '.cursor/mcp.json',
    'a/x',
    'b/.cursor/rules/persistent-chat.mdc',
    'b/x',
  ]);
  await machine.uninstall([], ['b']);
  expect(Object.keys(machine.files())).toEqual(['a/x', 'b/x']);
});

test('naming a client with one project leaves its other projects alone', async () => {
  const machine = scratchMachine({ 'a/x': '', 'b/x': '' });
  await machine.install(['cursor'], ['b']);
  const withB = machine.files();
  await machine.install(['cursor'], ['a']);
  await machine.uninstall(['cursor'], ['a']);
  expect(machine.files()).toEqual(withB);
});

test('a client that was set up with no project outlasts its projects', async () => {
  const machine = scratchMachine({ 'a/x': '' });
  await machine.install(['cursor']);
  const alone = machine.files();
  await machine.install(['cursor'], ['a']);
  await machine.uninstall([], ['a']);
  expect(machine.files()).toEqual(alone);

  await machine.uninstall();
  await machine.install(['cursor'], ['a']);
  await machine.uninstall([], ['a']);
  expect(machine.files()).toEqual({ 'a/x': '' });
});

test('a broken file holds an uninstall up only if something of ours may be in it', async () => {
  const machine = scratchMachine({ '.gemini/settings.json': '{"a": ' });
  await machine.install(['cursor']);
  machine.write('.cursor/mcp.json', `${machine.read('.cursor/mcp.json')}}`);
  const skipped = (await machine.uninstall()).changes.filter(({ action }) => action === 'skipped');
  expect(skipped.map(({ client }) => client)).toEqual(['cursor']);
});

test("a setting like ours stays the person's in a file that happens to mention pchat", async () => {
  const settings = {
    env: { CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS: '0' },
    permissions: { allow: ['Bash(pchat status)', 'mcp__persistent-chat'] },
  };
  const files = { '.claude/settings.json': JSON.stringify(settings) };
  const machine = scratchMachine(files);
  await machine.install(['claude']);
  await machine.uninstall();
  expect(machine.files()).toEqual(files);
});

test.skipIf(process.platform === 'win32')(
  "a project's config that is a link to the user's does not lose our entry as a duplicate",
  async () => {
    const machine = scratchMachine({ 'project/x': '' });
    symlinkSync('../.cursor/mcp.json', join(machine.userHome, 'project/.mcp.json'));
    await machine.install(['cursor', 'claude'], ['project']);
    expect(machine.json('.cursor/mcp.json').mcpServers).toHaveProperty('persistent-chat');
  },
);

test('an entry that the person wrote for pchat comes back, also where two clients share the file', async () => {
  const own = '{"mcpServers": {"chat": {"command": "pchat", "args": ["mcp"], "env": {"A": "1"}}}}';
  const files = { '.cursor/mcp.json': own, 'project/.mcp.json': own };
  const machine = scratchMachine(files);
  await machine.install(['cursor', 'claude', 'vscode'], ['project']);
  await machine.uninstall();
  expect(machine.files()).toEqual(files);
});

test('a file that two clients changed, and the person since, gets back what each replaced', async () => {
  const config = { mcp: { 'persistent-chat': { command: ['old'] } } };
  const machine = scratchMachine({
    'project/CLAUDE.md': 'Mine.',
    'project/opencode.json': JSON.stringify(config),
  });
  await machine.install(['opencode'], ['project']);
  await machine.install(['codex'], ['project']);
  machine.write('project/opencode.json', `// Mine.\n${machine.read('project/opencode.json')}`);
  await machine.uninstall();
  expect(machine.json('project/opencode.json')).toEqual(config);
});
