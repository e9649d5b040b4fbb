import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { LIMITS } from '../../../core/limits.ts';
import { judge } from './judge.ts';
import { isRule } from './rules.ts';
import { commandsIn } from './shell.ts';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'pchat-gate-')));
const [project, home, worktree] = ['project', 'data', 'worktree'].map((name) => join(root, name));
for (const folder of [join(project, 'src'), join(project, '.git/worktrees/w'), home, worktree])
  mkdirSync(folder, { recursive: true });
writeFileSync(join(project, '.git/HEAD'), 'ref: refs/heads/main');
writeFileSync(join(project, '.git/worktrees/w/commondir'), '../..');
writeFileSync(join(worktree, '.git'), `gitdir: ${join(project, '.git/worktrees/w')}`);
symlinkSync(home, join(project, 'link'), 'junction');
symlinkSync(join(home, 'new'), join(project, 'dangling'), 'junction');
for (const folder of ['dotfiles', 'settings', 'bare/objects', 'src/a/b'])
  mkdirSync(join(project, folder), { recursive: true });
writeFileSync(join(project, 'bare/HEAD'), 'ref: refs/heads/main');
symlinkSync(join(project, 'dotfiles'), join(root, '.cursor'), 'junction');
symlinkSync(join(project, 'src/a/b'), join(project, 'deep'), 'junction');
symlinkSync(join(project, 'settings'), join(project, '.claude'), 'junction');
for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, root);
afterAll(() => rmSync(root, { recursive: true }));

const RULES = ['npm test', 'git diff *', 'cat *', 'cp *', 'echo *', 'env *', 'CI=1 make', 'mcp:docs:*'];

/** `runs`, `waits`, or the rule that Always would add. */
function verdict(payload, rules = RULES) {
  const held = judge(
    { workspace_roots: [project], ...payload },
    { lists: { [project]: rules }, home, program: join(root, 'program') },
  );
  return held ? (held.asked.always ?? 'waits') : 'runs';
}
const shell = (command, more = {}) => ({
  hook_event_name: 'beforeShellExecution',
  command,
  cwd: '',
  ...more,
});
const tool = (tool_name, tool_input) => ({ hook_event_name: 'preToolUse', tool_name, tool_input });
const mcp = (mcp_server_name, tool_name, input = {}) => ({
  ...{ hook_event_name: 'beforeMCPExecution', mcp_server_name, tool_name },
  tool_input: JSON.stringify(input),
});

describe.skipIf(process.platform === 'win32')('a command', () => {
  test.each([
    'npm test',
    `"npm"  'test' # a comment`,
    'git diff',
    'git diff --stat main -- src',
    'git diff HEAD main..next ./src',
    'npm test 2>&1 | cat; git diff || echo "failed; rm -rf x"',
    'cd src && (npm test >/dev/null)\necho done',
    'CI=1 make',
    'cat < src/a.txt',
    "cat <<'END'\n$(rm x)\nEND",
    'echo https://example.com/a',
  ])('runs when every part is allowed: %j', (command) => expect(verdict(shell(command))).toBe('runs'));

  test.each([
    ['npm test --watch', 'npm test --watch'],
    ['npm testing', 'npm testing'],
    ['git diffx', 'git diffx'],
    ...['|', '&&', '||', ';', '&', '\n', '|&'].map((between) => [`npm test ${between} rm x`, 'rm x']),
    ['echo "a" # b\nrm x', 'rm x'],
    ['{ npm test; (rm x); }', 'rm x'],
    ['NODE_OPTIONS=--inspect npm test', 'NODE_OPTIONS=--inspect npm test'],
    ['PATH=src; npm test', 'PATH=src'],
    ["rm '*'", "rm '*'"],
    [`git commit -m "it's 好"`, `git commit -m 'it'\\''s 好'`],
    ['cat ../other/file', 'cat ../other/file'],
    ['git diff --output=../x', 'git diff --output=../x'],
    ['cp -r src ~', "cp -r src '~'"],
    ['cp -t/etc x', 'cp -t/etc x'],
  ])('%j waits, until Always has added %j', (command, rule) => {
    expect(verdict(shell(command))).toBe(rule);
    expect(verdict(shell(command), [...RULES, rule])).toBe('runs');
  });

  test.each([
    ...[
      'rm x; rm y',
      '',
      'echo "open',
      'echo a )',
      'echo \u202e',
      'npm test\rrm x',
      `echo ${'a'.repeat(20_000)}`,
    ],
    ...['echo $(rm x)', 'echo "`rm x`"', 'cat <(rm x)', 'echo $HOME', 'echo $((1))', "echo $'\\x41'"],
    ...[
      'cat *',
      'cat .c?rsor',
      'cat {a,b}',
      'A=$(rm x) npm test',
      'cat <<END\n$(rm x)\nEND',
      'cat <<< $(rm x)',
    ],
    ...['echo x > a', 'echo x >> a', 'echo x &> a', 'echo x >& a', '> a', '(echo x) > a', 'cat < /etc/hosts'],
    ...[
      'if true; then rm x; fi',
      'cat() { rm x; }; cat',
      'cd .. && npm test',
      'cd; npm test',
      'cd - && npm test',
    ],
  ])('waits with no Always when it is in doubt: %#', (command) =>
    expect(verdict(shell(command))).toBe('waits'),
  );

  test.each([
    "env pchat gate allow 'rm *'",
    'env sh -c "pchat answer rq_1 always"',
    `cat ${home}/hub.json`,
    'cp x ../data/install/gates.json',
    'cp x link/install/gates.json',
    'cp x link/../data/hub.json',
    'mkdir new && cp x new/../link/install/gates.json',
    'cd bare && git diff',
    'git --git-dir=bare diff',
    'cp x dangling',
    'cp x ../program/gate.cjs',
    'cp x .CURSOR/hooks.json',
    'cp x ~/.cursor/hooks.json',
    'cd src && cp x ../.git/hooks/pre-commit',
  ])('that could loosen the gate waits, even if it is a rule: %j', (command) => {
    expect(verdict(shell(command), [...RULES, command])).toBe('waits');
  });

  test('waits outside the project, and shows the folder', () => {
    const payload = { workspace_roots: [project], ...shell('npm test', { cwd: root }) };
    const { asked } = judge(payload, { lists: { [project]: RULES }, home, program: home });
    expect(asked.detail).toBe(`# in "${root}"\nnpm test`);
  });
});

test('PowerShell is trusted only with plain words', () => {
  expect(commandsIn('npm run build:app', 'win32')).toHaveLength(1);
  expect(commandsIn("echo 'a'\\; rm x", 'win32')).toBeUndefined();
});

test.each([
  ['runs', tool('Write', { file_path: join(project, 'src/new/a.ts') })],
  ['waits', tool('Write', { file_path: join(project, '.cursor/hooks.json') })],
  ['waits', tool('Write', { file_path: '.claude/settings.json' })],
  ['waits', tool('Write', { file_path: join(project, 'link/install/gates.json') })],
  ['waits', tool('Write', { file_path: 'new/../link/install/gates.json' })],
  ['waits', tool('Write', { file_path: 'deep/../../data/install/gates.json' })],
  ['waits', tool('Write', { file_path: 'dotfiles/hooks.json' })],
  ['waits', tool('Write', { file_path: 'settings/settings.local.json' })],
  ['waits', tool('Write', { file_path: 'all.code-workspace' })],
  ['waits', tool('Read', { file_path: 'new/../link/hub.json' })],
  ['waits', tool('Delete', { file_path: join(root, 'other') })],
  ['waits', tool('Write', {})],
  ['runs', tool('Read', { file_path: join(root, 'other') })],
  ['runs', tool('Read', { file_path: join(home, 'attachments/ct_1/a.txt') })],
  ['waits', tool('Read', { file_path: join(home, 'hub.json') })],
  ['waits', tool('Grep', { pattern: 'key', file_path: root })],
  ['tool:WriteShellStdin', tool('WriteShellStdin', { shell_id: 1 })],
  ['runs', mcp('persistent-chat', 'wait_for_user_input', { prompt: 'I ran pchat in .cursor' })],
  ['mcp:other:wait_for_user_input', mcp('other', 'wait_for_user_input')],
  ['mcp:persistent-chat-terminal:terminal', mcp('persistent-chat-terminal', 'terminal')],
  ['runs', mcp('docs', 'search', { query: 'hooks' })],
  ['waits', mcp('docs', 'save', { to: [join(home, 'install/gates.json')] })],
])('any other call: %s (%#)', (expected, payload) => expect(verdict(payload)).toBe(expected));

test('an edit of 20 MB is asked about by its start', () => {
  const payload = {
    workspace_roots: [project],
    ...tool('Write', { file_path: '/x', content: 'x'.repeat(2e7) }),
  };
  const { asked } = judge(payload, { lists: { [project]: [] }, home, program: home });
  expect(asked.detail).toHaveLength(2 * LIMITS.requestChars);
});

test('the gate covers its subfolders and worktrees, and no other project', () => {
  const from = (...workspace_roots) => verdict(shell('rm x', { workspace_roots }));
  expect([from(join(project, 'src')), from(root, project), from(worktree)]).toEqual(['rm x', 'rm x', 'rm x']);
  expect([from(`${project}2`), from(root), from()]).toEqual(['runs', 'runs', 'runs']);
});

test.each(['*', '', 'a; b', 'a | b', 'a $b', 'a * b', 'a > b', 'mcp:x'])('%j is no rule', (rule) => {
  expect(isRule(rule)).toBe(false);
});
