import { chmodSync, lstatSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { jsonc } from './formats/jsonc.ts';
import { SAMPLES, SAVED_AS } from './samples.testing.ts';
import { scratchSite } from './site.testing.ts';

const EVERY_CLIENT = ['cursor', 'claude', 'codex', 'vscode', 'gemini', 'opencode'];

describe.each(Object.entries(SAVED_AS))('files saved %s', (_, save) => {
  const files = Object.fromEntries(Object.entries(SAMPLES).map(([path, text]) => [path, save(text, path)]));

  test('are installed once, and come back byte for byte', async () => {
    const site = scratchSite(files);
    const { changes } = await site.install(EVERY_CLIENT, ['project']);
    expect(changes.filter(({ action }) => action === 'skipped')).toEqual([]);
    expect(await site.states()).toEqual(EVERY_CLIENT.map(() => 'installed'));

    const installed = site.files();
    await site.install(EVERY_CLIENT, ['project']);
    expect(site.files()).toEqual(installed);

    await site.uninstall();
    expect(site.files()).toEqual(files);
  });
});

describe.each(['plainly', 'with CRLF', 'with a BOM', 'with tabs', 'with trailing commas', 'on one line'])(
  'files saved %s',
  (way) => {
    test('keep an edit made after the install, and lose only our part', async () => {
      const saved = Object.entries(SAMPLES).map(([path, text]) => [path, SAVED_AS[way](text, path)]);
      const edit = (text) => text.replace('github', 'gitlab').replace('Use pnpm', 'Use yarn');
      const site = scratchSite(Object.fromEntries(saved));
      await site.install(EVERY_CLIENT, ['project']);
      for (const [path] of saved) site.write(path, edit(site.read(path)));

      await site.uninstall();

      expect(site.files()).toEqual(Object.fromEntries(saved.map(([path, text]) => [path, edit(text)])));
    });
  },
);

test('an empty home is left with no file or folder of ours', async () => {
  const site = scratchSite({ 'project/README.md': '' });
  await site.install(EVERY_CLIENT, ['project'], { toolsets: ['terminal'] });
  await site.uninstall();
  expect(site.entries()).toEqual(['project', 'project/README.md']);
});

test('a value that we replaced goes back, unless the person has changed it since', async () => {
  const settings = '.claude/settings.json';
  const withDelay = (ms) => `{"model": "opus", "env": {"CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS": "${ms}"}}`;
  for (const [from, to, expected] of [
    ['opus', 'sonnet', withDelay(5000).replace('opus', 'sonnet')],
    ['"0"', '"7"', withDelay(7)],
  ]) {
    const site = scratchSite({ [settings]: withDelay(5000) });
    await site.install(['claude']);
    site.write(settings, site.read(settings).replace(from, to));
    await site.uninstall();
    expect(site.read(settings)).toBe(expected);
  }
});

test('a hook that the person added beside ours stays, with the version that Cursor needs for it', async () => {
  const site = scratchSite();
  await site.install(['cursor', 'claude']);
  const theirs = { command: './mine.sh' };
  site.write('.cursor/hooks.json', jsonc.set(site.read('.cursor/hooks.json'), ['hooks', 'stop', 1], theirs));
  const inOurGroup = ['hooks', 'Stop', 0, 'hooks', 1];
  site.write('.claude/settings.json', jsonc.set(site.read('.claude/settings.json'), inOurGroup, theirs));

  await site.uninstall();

  expect(site.json('.cursor/hooks.json')).toEqual({ version: 1, hooks: { stop: [theirs] } });
  expect(site.json('.claude/settings.json')).toEqual({ hooks: { Stop: [{ hooks: [theirs] }] } });
});

test('our entries are found by their command when the records are gone', async () => {
  const site = scratchSite(SAMPLES);
  await site.install(EVERY_CLIENT, ['project']);
  rmSync(site.home, { recursive: true });
  await site.uninstall(EVERY_CLIENT, ['project']);
  expect(site.files()).toEqual(SAMPLES);
});

test('an uninstall with no install changes nothing, not even a setting like ours', async () => {
  const files = { '.claude/settings.json': '{"env": {"CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS": "0"}}' };
  const site = scratchSite(files);
  expect((await site.uninstall()).changes).toEqual([]);
  expect(site.files()).toEqual(files);
});

test.skipIf(process.platform === 'win32')('a link stays a link, and a mode stays as it is', async () => {
  const site = scratchSite({ 'dotfiles/mcp.json': SAMPLES['.cursor/mcp.json'], '.cursor/argv.json': '{}' });
  const [link, target] = [join(site.userHome, '.cursor/mcp.json'), join(site.userHome, 'dotfiles/mcp.json')];
  const dangling = join(site.userHome, '.cursor/hooks.json');
  symlinkSync('../dotfiles/mcp.json', link);
  symlinkSync('../dotfiles/hooks.json', dangling);
  chmodSync(target, 0o664);
  const shape = () => [
    lstatSync(link).isSymbolicLink(),
    lstatSync(dangling).isSymbolicLink(),
    statSync(target).mode & 0o777,
  ];

  const { changes } = await site.install(['cursor']);
  expect(shape()).toEqual([true, true, 0o664]);
  expect(site.read('dotfiles/mcp.json')).toContain('persistent-chat');
  expect(readFileSync(changes.find(({ path }) => path === link).backup, 'utf8')).toBe(
    SAMPLES['.cursor/mcp.json'],
  );

  await site.uninstall();
  expect(shape()).toEqual([true, true, 0o664]);
  expect(site.read('dotfiles/mcp.json')).toBe(SAMPLES['.cursor/mcp.json']);
});

test('AGENTS.md keeps the rule until the last client that reads it has gone', async () => {
  const site = scratchSite({ 'project/AGENTS.md': 'Mine.\n' });
  await site.install(['codex', 'opencode'], ['project']);
  await site.uninstall(['codex']);
  expect(site.read('project/AGENTS.md')).toContain('wait_for_user_input');
  await site.uninstall(['opencode']);
  expect(site.read('project/AGENTS.md')).toBe('Mine.\n');
});

test('a client stays set up until its last project has gone', async () => {
  const site = scratchSite({ 'a/x': '', 'b/x': '' });
  await site.install(['cursor'], ['a', 'b']);
  await site.uninstall([], ['a']);
  expect(Object.keys(site.files())).toEqual([
    '.cursor/hooks.json',
    '.cursor/mcp.json',
    'a/x',
    'b/.cursor/rules/persistent-chat.mdc',
    'b/x',
  ]);
  await site.uninstall([], ['b']);
  expect(Object.keys(site.files())).toEqual(['a/x', 'b/x']);
});

test('naming a client with one project leaves its other projects alone', async () => {
  const site = scratchSite({ 'a/x': '', 'b/x': '' });
  await site.install(['cursor'], ['b']);
  const withB = site.files();
  await site.install(['cursor'], ['a']);
  await site.uninstall(['cursor'], ['a']);
  expect(site.files()).toEqual(withB);
});

test('a client that was set up with no project outlasts its projects', async () => {
  const site = scratchSite({ 'a/x': '' });
  await site.install(['cursor']);
  const alone = site.files();
  await site.install(['cursor'], ['a']);
  await site.uninstall([], ['a']);
  expect(site.files()).toEqual(alone);

  await site.uninstall();
  await site.install(['cursor'], ['a']);
  await site.uninstall([], ['a']);
  expect(site.files()).toEqual({ 'a/x': '' });
});

test('a broken file holds an uninstall up only if something of ours may be in it', async () => {
  const site = scratchSite({ '.gemini/settings.json': '{"a": ' });
  await site.install(['cursor']);
  site.write('.cursor/mcp.json', `${site.read('.cursor/mcp.json')}}`);
  const skipped = (await site.uninstall()).changes.filter(({ action }) => action === 'skipped');
  expect(skipped.map(({ client }) => client)).toEqual(['cursor']);
});

test("a setting like ours stays the person's in a file that happens to mention pchat", async () => {
  const settings = {
    env: { CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS: '0' },
    permissions: { allow: ['Bash(pchat status)', 'mcp__persistent-chat'] },
  };
  const files = { '.claude/settings.json': JSON.stringify(settings) };
  const site = scratchSite(files);
  await site.install(['claude']);
  await site.uninstall();
  expect(site.files()).toEqual(files);
});

test.skipIf(process.platform === 'win32')(
  "a project's config that is a link to the user's does not lose our entry as a duplicate",
  async () => {
    const site = scratchSite({ 'project/x': '' });
    symlinkSync('../.cursor/mcp.json', join(site.userHome, 'project/.mcp.json'));
    await site.install(['cursor', 'claude'], ['project']);
    expect(site.json('.cursor/mcp.json').mcpServers).toHaveProperty('persistent-chat');
  },
);

test('an entry that the person wrote for pchat comes back, also where two clients share the file', async () => {
  const own = '{"mcpServers": {"chat": {"command": "pchat", "args": ["mcp"], "env": {"A": "1"}}}}';
  const files = { '.cursor/mcp.json': own, 'project/.mcp.json': own };
  const site = scratchSite(files);
  await site.install(['cursor', 'claude', 'vscode'], ['project']);
  await site.uninstall();
  expect(site.files()).toEqual(files);
});

test('a file that two clients changed, and the person since, gets back what each replaced', async () => {
  const config = { mcp: { 'persistent-chat': { command: ['old'] } } };
  const site = scratchSite({ 'project/CLAUDE.md': 'Mine.', 'project/opencode.json': JSON.stringify(config) });
  await site.install(['opencode'], ['project']);
  await site.install(['codex'], ['project']);
  site.write('project/opencode.json', `// Mine.\n${site.read('project/opencode.json')}`);
  await site.uninstall();
  expect(site.json('project/opencode.json')).toEqual(config);
});
