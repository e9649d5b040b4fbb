import { linkSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ruleBlock } from './edits/rule.ts';
import { toml } from './formats/toml.ts';
import { scratchMachine } from './machine.testing.ts';

const RULE = 'wait_for_user_input';
const CONFIG = '.codex/config.toml';
const FALLBACK = 'project_doc_fallback_filenames = ["TEAM.md", "CLAUDE.md"]\n';
const ofSize = (bytes) => `${'x'.repeat(99)}\n`.repeat(bytes / 100);

const withRule = (machine) =>
  Object.keys(machine.files()).filter((path) => machine.read(path).includes(RULE));
const limitOf = (machine, path = CONFIG) => toml.parse(machine.read(path)).project_doc_max_bytes;

/** Installs, checks that a second install is idle, and gives the check that an uninstall undoes it all. */
async function installed(files, clients, project = 'project') {
  const machine = scratchMachine(files);
  const { changes } = await machine.install(clients, [project]);
  expect(changes.filter(({ action }) => action === 'skipped')).toEqual([]);
  const once = machine.files();
  await machine.install(clients, [project]);
  expect(machine.files()).toEqual(once);
  const expectUndone = async (after = files) => {
    await machine.uninstall();
    expect(machine.files()).toEqual(after);
  };
  return { machine, expectUndone };
}

describe('long instructions', () => {
  test.each([
    ['past the limit', ofSize(41_000), ''],
    ['just under it', ofSize(32_700), ''],
    ['in Chinese', '说明。\n'.repeat(4000), ''],
    [
      'with a BOM, front matter and CRLF',
      ofSize(41_000).replaceAll('\n', '\r\n'),
      '\uFEFF---\r\na: b\r\n---\r\n',
    ],
  ])('%s get the rule first, and Codex reads them to the end', async (_, body, head) => {
    const { machine, expectUndone } = await installed({ 'project/AGENTS.md': head + body }, ['codex']);
    const text = machine.read('project/AGENTS.md');
    expect(text.indexOf('<!-- persistent-chat:start')).toBe(head.length);
    expect(limitOf(machine)).toBeGreaterThanOrEqual(Buffer.byteLength(text));

    machine.write('project/AGENTS.md', `${text}More.`);
    machine.write(CONFIG, `${machine.read(CONFIG)}[tui]\n`);
    await expectUndone({ 'project/AGENTS.md': `${head}${body}More.`, [CONFIG]: '[tui]\n' });
  });

  test('have a rule moved up once it is out of reach', async () => {
    const { machine } = await installed({ 'project/AGENTS.md': 'Mine.\n' }, ['codex']);
    expect(limitOf(machine)).toBeUndefined();
    machine.write('project/AGENTS.md', ofSize(41_000) + machine.read('project/AGENTS.md'));
    await machine.install(['codex'], ['project']);
    expect(machine.read('project/AGENTS.md').indexOf(RULE)).toBeLessThan(1000);
  });

  test.each([
    ['above', 'repo/app', { 'repo/AGENTS.md': ofSize(32_500), 'repo/app/AGENTS.md': ofSize(100) }],
    ['below', 'repo', { 'repo/AGENTS.md': ofSize(16_000), 'repo/a/b/AGENTS.md': ofSize(16_600) }],
  ])('count those %s the project', async (_, project, files) => {
    const { machine, expectUndone } = await installed({ 'repo/.git/HEAD': '', ...files }, ['codex'], project);
    expect(limitOf(machine)).toBeGreaterThan(34_000);
    await expectUndone();
  });

  test.each([CONFIG, `project/${CONFIG}`])('raise a low limit in %s, and put it back', async (path) => {
    const files = { 'project/AGENTS.md': ofSize(4000), [path]: 'project_doc_max_bytes = 4_096 # ours\n' };
    const { machine, expectUndone } = await installed(files, ['codex']);
    expect(limitOf(machine, path)).toBeGreaterThan(6000);
    await expectUndone();
  });

  test('leave a limit that the person has set since', async () => {
    const { machine } = await installed({ 'project/AGENTS.md': ofSize(41_000) }, ['codex']);
    machine.write(CONFIG, machine.read(CONFIG).replace(/\d+/, '65536'));
    await machine.uninstall();
    expect(limitOf(machine)).toBe(65536);
  });

  test('are not turned back on where the person has turned them off', async () => {
    const machine = scratchMachine({ 'project/x': '', [CONFIG]: 'project_doc_max_bytes = 0\n' });
    const { steps } = await machine.install(['codex'], ['project']);
    expect([limitOf(machine), steps[0].text]).toEqual([0, expect.stringContaining('from reading the rule')]);
  });
});

describe('the rule goes where the client reads, and hides nothing', () => {
  const mine = (...names) => Object.fromEntries(names.map((name) => [`project/${name}`, 'Mine.\n']));
  const gemini = (fileName) => ({ '.gemini/settings.json': JSON.stringify({ context: { fileName } }) });

  test.each([
    ['codex', { [CONFIG]: FALLBACK, ...mine('CLAUDE.md') }, ['CLAUDE.md']],
    ['codex', { [CONFIG]: FALLBACK, ...mine('CLAUDE.md', 'TEAM.md') }, ['TEAM.md']],
    ['codex', { [`project/${CONFIG}`]: FALLBACK, ...mine('TEAM.md') }, ['TEAM.md']],
    ['codex', { [CONFIG]: FALLBACK, ...mine('CLAUDE.md', 'AGENTS.md') }, ['AGENTS.md']],
    ['codex', { [CONFIG]: FALLBACK, ...mine('CLAUDE.md'), 'project/AGENTS.md': '' }, ['AGENTS.md']],
    ['codex', { [CONFIG]: FALLBACK, ...mine('README.md') }, ['AGENTS.md']],
    ['codex', mine('CLAUDE.md'), ['AGENTS.md']],
    ['codex', mine('AGENTS.md', 'AGENTS.override.md'), ['AGENTS.md', 'AGENTS.override.md']],
    ['gemini', { ...gemini('AGENTS.md'), ...mine('AGENTS.md') }, ['AGENTS.md']],
    ['gemini', { ...gemini(['AGENTS.md', 'GEMINI.md']), ...mine('AGENTS.md') }, ['GEMINI.md']],
  ])('%s, %j', async (client, files, expected) => {
    const { machine, expectUndone } = await installed(files, [client]);
    expect(withRule(machine)).toEqual(expected.map((name) => `project/${name}`));
    await expectUndone();
  });

  test.each([
    [['opencode'], mine('CLAUDE.md'), 'AGENTS.md', 'CLAUDE.md'],
    [['codex'], { ...mine('CLAUDE.md'), '.config/opencode/tui.json': '{}' }, 'AGENTS.md', 'CLAUDE.md'],
    [['codex', 'opencode'], mine('CONTEXT.md'), 'AGENTS.md', 'CONTEXT.md'],
    [['opencode'], { [CONFIG]: FALLBACK, ...mine('TEAM.md') }, 'TEAM.md', 'TEAM.md'],
  ])('%j has OpenCode told of the file that it would miss: %j', async (clients, files, ruled, listed) => {
    const { machine, expectUndone } = await installed(files, clients);
    expect(withRule(machine)).toEqual([`project/${ruled}`]);
    expect(machine.json('project/opencode.json')).toEqual({ instructions: [listed] });
    await expectUndone();
  });

  test('an AGENTS.md of ours that hides the fallback is removed by the next install', async () => {
    const files = { [CONFIG]: FALLBACK, ...mine('CLAUDE.md') };
    const ours = ruleBlock('', 'en').apply('').text;
    const { machine, expectUndone } = await installed({ ...files, 'project/AGENTS.md': ours }, ['codex']);
    expect(withRule(machine)).toEqual(['project/CLAUDE.md']);
    await expectUndone(files);
  });

  test('an uninstall finds the rule after the setting that chose its file has gone', async () => {
    const { machine, expectUndone } = await installed({ [CONFIG]: FALLBACK, ...mine('TEAM.md') }, ['codex']);
    rmSync(join(machine.userHome, CONFIG));
    await expectUndone(mine('TEAM.md'));
  });
});

describe.skipIf(process.platform === 'win32').each([
  ['a symbolic link', symlinkSync],
  ['a hard link', linkSync],
])('a file shared through %s', (_, link) => {
  function linked(file, other, text) {
    const machine = scratchMachine({ [file]: text, 'b/x': '', '.gemini/x': '' });
    link(join(machine.userHome, file), join(machine.userHome, other));
    return machine;
  }

  test.each([
    ['gemini', 'codex'],
    ['codex', 'gemini'],
  ])('keeps one rule after %s has gone, until %s goes', async (first, last) => {
    const machine = linked('a/AGENTS.md', 'a/GEMINI.md', 'Mine.');
    const before = machine.files();
    await machine.install(['codex', 'gemini'], ['a']);
    await machine.uninstall([first]);
    expect(machine.read('a/AGENTS.md').match(/persistent-chat:start/g)).toHaveLength(1);
    await machine.uninstall([last]);
    expect(machine.files()).toEqual(before);
    const inode = (path) => statSync(join(machine.userHome, path)).ino;
    expect(inode('a/GEMINI.md')).toBe(inode('a/AGENTS.md'));
  });

  test('keeps the rule for another project', async () => {
    const machine = linked('a/AGENTS.md', 'b/AGENTS.md', 'Mine.\n');
    await machine.install(['codex'], ['a', 'b']);
    await machine.uninstall([], ['a']);
    expect(machine.read('b/AGENTS.md')).toContain(RULE);
  });

  test("keeps another client's server", async () => {
    const machine = linked('.cursor/mcp.json', '.gemini/settings.json', '{}');
    await machine.install(['cursor', 'gemini']);
    await machine.uninstall(['cursor']);
    expect(machine.json('.gemini/settings.json').mcpServers).toHaveProperty('persistent-chat');
    await machine.uninstall(['gemini']);
    expect(machine.read('.gemini/settings.json')).toBe('{}');
  });
});
