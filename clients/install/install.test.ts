import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hookCommand } from './commands.ts';
import { toml } from './formats/toml.ts';
import { scratchMachine } from './machine.testing.ts';
import { SAMPLES } from './samples.testing.ts';

const touched = ({ changes }) => [...new Set(changes.map(({ client }) => client))].slice(1);

test('with no name it sets up the clients that it finds, and says so when there are none', async () => {
  await expect(scratchMachine().install()).rejects.toThrow('No agent client was found');
  const machine = scratchMachine({ '.cursor/argv.json': '{}', '.gemini/settings.json': '' });
  expect(touched(await machine.install())).toEqual(['cursor', 'gemini']);
});

test('a wrong client or project is refused before anything is written', async () => {
  const machine = scratchMachine();
  await expect(machine.install(['cursor', 'emacs'])).rejects.toThrow('There is no client "emacs"');
  await expect(machine.install(['cursor'], ['missing'])).rejects.toThrow('is not a folder');
  expect(machine.entries()).toEqual([]);
});

test('a dry run shows the change, but no key beside it, and writes nothing', async () => {
  const machine = scratchMachine(SAMPLES);
  const { changes } = await machine.install(['cursor'], ['project'], { dryRun: true });
  expect(changes[1].diff).toContain('+    "persistent-chat": {');
  expect(JSON.stringify(changes)).not.toContain('secret');
  expect(machine.files()).toEqual(SAMPLES);
  expect(existsSync(machine.home)).toBe(false);
});

test.each([
  ['.cursor/mcp.json', '{\n  "mcpServers": {\n    "a": {}\n    "b": {}\n  }\n}', 'line 4 does not parse'],
  ['.cursor/mcp.json', '{\n  "mcpServers": []\n}', 'line 2 should hold {…}'],
  ['.cursor/mcp.json', Buffer.from('\uFEFF{}', 'utf16le'), 'not saved as UTF-8'],
  ['project/AGENTS.md', Buffer.from('Mine.', 'utf16le'), 'not saved as UTF-8'],
  ['.codex/config.toml', 'a = 1\n\n[mcp_servers\n', 'line 3 does not parse'],
  ['project/AGENTS.md', '<!-- persistent-chat:start -->\nMine.\n', 'do not pair up'],
])('%s is left alone when it cannot be used: %#', async (path, content, reason) => {
  const machine = scratchMachine({ 'project/x': '', [path]: content });
  const { changes, steps } = await machine.install(['cursor', 'codex'], ['project']);
  expect(changes.filter(({ action }) => action === 'skipped')).toMatchObject([
    { path: join(machine.userHome, path), details: [expect.stringContaining(reason)] },
  ]);
  expect(steps.map(({ text }) => text).join()).toContain(reason);
  expect(machine.read(path)).toBe(content.toString());
});

test('a read-only file is left alone', async () => {
  const machine = scratchMachine({ '.cursor/mcp.json': '{}' });
  chmodSync(join(machine.userHome, '.cursor/mcp.json'), 0o444);
  expect((await machine.install(['cursor'])).changes[1]).toMatchObject({ action: 'skipped' });
});

test('folders that the clients have been moved to are honoured', async () => {
  const env = { CLAUDE_CONFIG_DIR: 'c', CODEX_HOME: 'x', GEMINI_CLI_HOME: 'g', XDG_CONFIG_HOME: 'o' };
  const machine = scratchMachine({}, env);
  await machine.install(['claude', 'codex', 'gemini', 'opencode']);
  expect(Object.keys(machine.files())).toEqual([
    'c/.claude.json',
    'c/settings.json',
    'g/.gemini/policies/persistent-chat.toml',
    'g/.gemini/settings.json',
    'o/opencode/.npmrc',
    'o/opencode/opencode.json',
    'o/opencode/package.json',
    'o/opencode/plugins/persistent-chat.js',
    'x/config.toml',
    'x/hooks.json',
  ]);
});

test('older and duplicate entries become one, and come back with an uninstall', async () => {
  const older = '{"command": "node", "args": ["/u/.persistent-chat-local/server.js"]}';
  const files = {
    '.cursor/mcp.json': `{"mcpServers": {"persistent-chat": ${older}, "other": {}, "persistent-chat": ${older}, "Persistent_Chat": {}, "chat": ${older}}}`,
    'project/.cursor/mcp.json': `{"mcpServers": {"persistent-chat": ${older}}}`,
  };
  const machine = scratchMachine(files);
  expect((await machine.states())[0]).toBe('outdated');

  await machine.install(['cursor'], ['project']);
  expect(Object.keys(machine.json('.cursor/mcp.json').mcpServers)).toEqual(['other', 'persistent-chat']);
  expect(machine.read('.cursor/mcp.json')).not.toContain('server.js');
  expect(machine.json('project/.cursor/mcp.json')).toEqual({ mcpServers: {} });

  await machine.uninstall();
  expect(machine.files()).toEqual(files);
});

test('a hook of ours from another home is replaced in its place', async () => {
  const stop = [
    { command: '/old/bin/pchat hook cursor' },
    { command: 'theirs' },
    { command: 'pchat hook cursor' },
  ];
  const machine = scratchMachine({ '.cursor/hooks.json': JSON.stringify({ hooks: { stop } }) });
  await machine.install(['cursor']);
  expect(machine.json('.cursor/hooks.json')).toMatchObject({
    version: 1,
    hooks: {
      stop: [
        { command: `${hookCommand(machine, 'cursor')} --wake`, loop_limit: null },
        { command: 'theirs' },
      ],
    },
  });
});

test('Claude Code gets one waker for each stop and for our own tools, beside its other hooks', async () => {
  const machine = scratchMachine();
  await machine.install(['claude']);
  await machine.install(['claude']);
  const { Stop, StopFailure, PreToolUse } = machine.json('.claude/settings.json').hooks;
  const command = hookCommand(machine, 'claude');
  const waker = { hooks: [{ command: `${command} --wake`, asyncRewake: true, timeout: 604_800 }] };
  for (const groups of [Stop, StopFailure]) expect(groups).toMatchObject([{ hooks: [{ command }] }, waker]);
  expect(PreToolUse).toMatchObject([{}, { matcher: 'mcp__persistent-chat__.*', ...waker }]);
});

test('keys that the person added to our entry survive a repair, and a switch that defeats us is named', async () => {
  const machine = scratchMachine();
  await machine.install(['codex']);
  machine.write(
    '.codex/config.toml',
    `${machine.read('.codex/config.toml').replace('86400', '60')}enabled = false\n`,
  );
  const { steps } = await machine.install(['codex']);
  expect(toml.parse(machine.read('.codex/config.toml')).mcp_servers['persistent-chat']).toMatchObject({
    tool_timeout_sec: 86400,
    enabled: false,
  });
  expect(steps[0].text).toContain('is disabled');
});

test.each([
  'mcp_servers = { a = { command = "a" } }\n',
  'mcp_servers.a.command = "a"\n[tui]\n',
  '[mcp_servers]\na = { command = "a" }\npersistent-chat = { command = "old" }\n',
  '[mcp_servers."persistent-chat"]\ncommand = "old"\n[mcp_servers.a]\ncommand = "a"\n[mcp_servers."persistent-chat".env]\nA = "1"\n',
])('Codex gets its entry however the table is laid out: %j', async (config) => {
  const machine = scratchMachine({ '.codex/config.toml': config });
  await machine.install(['codex']);
  expect(toml.parse(machine.read('.codex/config.toml')).mcp_servers).toEqual({
    a: { command: 'a' },
    'persistent-chat': expect.objectContaining({ args: ['mcp'], env: { PCHAT_HOLD_MS: '14400000' } }),
  });

  machine.write('.codex/config.toml', `# edited\n${machine.read('.codex/config.toml')}`);
  await machine.uninstall();
  expect(toml.parse(machine.read('.codex/config.toml'))).toEqual(toml.parse(config));
});

test('another toolset gets its own entry, is never approved, and outlives a plain install', async () => {
  const machine = scratchMachine();
  const clients = ['claude', 'codex', 'gemini', 'opencode'];
  await machine.install(clients, [], { toolsets: ['terminal'] });
  await machine.install(clients);

  const name = 'persistent-chat-terminal';
  expect(machine.json('.claude.json').mcpServers[name].args).toEqual(['mcp', '--toolset', 'terminal']);
  expect(machine.json('.claude/settings.json').permissions.allow).toEqual(['mcp__persistent-chat']);
  expect(toml.parse(machine.read('.codex/config.toml')).mcp_servers[name]).not.toHaveProperty(
    'default_tools_approval_mode',
  );
  expect(machine.json('.gemini/settings.json').mcpServers[name]).not.toHaveProperty('trust');
  expect(machine.json('.config/opencode/opencode.json').permission).toEqual({ [`${name}_*`]: 'ask' });
});

test('a workspace file turns the loop on in each of its folders', async () => {
  const workspace =
    '\uFEFF{\r\n// both\r\n"folders": [{"path": "a"}, {"path": "sub\\\\b"}, {"uri": "vscode-remote://x"},],\r\n}';
  const machine = scratchMachine({ 'w.code-workspace': workspace, 'a/x': '', 'sub/b/x': '' });
  await machine.install(['cursor'], ['w.code-workspace'], { language: 'zh' });
  for (const folder of ['a', 'sub/b']) {
    expect(machine.read(`${folder}/.cursor/rules/persistent-chat.mdc`)).toMatch(
      /^---\n.*\nalwaysApply: true\n---\n\n## 可持续对话/,
    );
  }
});

test('the deeplink carries the entry that the install writes', async () => {
  const machine = scratchMachine();
  const { steps } = await machine.install(['cursor']);
  const link = new URL(/cursor:\/\/\S+/.exec(steps.at(-1).text)[0]);
  expect(JSON.parse(atob(link.searchParams.get('config')))).toEqual(
    machine.json('.cursor/mcp.json').mcpServers['persistent-chat'],
  );
});

describe('the hook command', () => {
  test.skipIf(process.platform === 'win32')('is quoted for a shell', () => {
    const machine = { home: "/home/o'neil/我的 data", platform: 'linux' };
    expect(hookCommand(machine, 'cursor')).toBe(`'/home/o'\\''neil/我的 data/bin/pchat' hook cursor`);
  });

  test('suits every shell on Windows', () => {
    const at = (home, options) => hookCommand({ home, platform: 'win32' }, 'x', options);
    expect(at('C:\\Users\\张三')).toBe('C:/Users/张三/bin/pchat.cmd hook x');
    expect(at('C:\\A B', { needsCallOperator: true })).toBe('& "C:/A B/bin/pchat.cmd" hook x');
  });
});
