import { linkSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ruleBlock } from './edits/rule.ts';
import { toml } from './formats/toml.ts';
import { scratchSite } from './site.testing.ts';

const RULE = 'wait_for_user_input';
const CONFIG = '.codex/config.toml';
const FALLBACK = 'project_doc_fallback_filenames = ["TEAM.md", "CLAUDE.md"]\n';
const ofSize = (bytes) => `${'x'.repeat(99)}\n`.repeat(bytes / 100);

const withRule = (site) => Object.keys(site.files()).filter((path) => site.read(path).includes(RULE));
const limitOf = (site, path = CONFIG) => toml.parse(site.read(path)).project_doc_max_bytes;

/** Installs, checks that a second install is idle, and gives the check that an uninstall undoes it all. */
async function installed(files, clients, project = 'project') {
  const site = scratchSite(files);
  const { changes } = await site.install(clients, [project]);
  expect(changes.filter(({ action }) => action === 'skipped')).toEqual([]);
  const once = site.files();
  await site.install(clients, [project]);
  expect(site.files()).toEqual(once);
  const expectUndone = async (after = files) => {
    await site.uninstall();
    expect(site.files()).toEqual(after);
  };
  return { site, expectUndone };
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
    const { site, expectUndone } = await installed({ 'project/AGENTS.md': head + body }, ['codex']);
    const text = site.read('project/AGENTS.md');
    expect(text.indexOf('<!-- persistent-chat:start')).toBe(head.length);
    expect(limitOf(site)).toBeGreaterThanOrEqual(Buffer.byteLength(text));

    site.write('project/AGENTS.md', `${text}More.`);
    site.write(CONFIG, `${site.read(CONFIG)}[tui]\n`);
    await expectUndone({ 'project/AGENTS.md': `${head}${body}More.`, [CONFIG]: '[tui]\n' });
  });

  test('have a rule moved up once it is out of reach', async () => {
    const { site } = await installed({ 'project/AGENTS.md': 'Mine.\n' }, ['codex']);
    expect(limitOf(site)).toBeUndefined();
    site.write('project/AGENTS.md', ofSize(41_000) + site.read('project/AGENTS.md'));
    await site.install(['codex'], ['project']);
    expect(site.read('project/AGENTS.md').indexOf(RULE)).toBeLessThan(1000);
  });

  test.each([
    ['above', 'repo/app', { 'repo/AGENTS.md': ofSize(32_500), 'repo/app/AGENTS.md': ofSize(100) }],
    ['below', 'repo', { 'repo/AGENTS.md': ofSize(16_000), 'repo/a/b/AGENTS.md': ofSize(16_600) }],
  ])('count those %s the project', async (_, project, files) => {
    const { site, expectUndone } = await installed({ 'repo/.git/HEAD': '', ...files }, ['codex'], project);
    expect(limitOf(site)).toBeGreaterThan(34_000);
    await expectUndone();
  });

  test.each([CONFIG, `project/${CONFIG}`])('raise a low limit in %s, and put it back', async (path) => {
    const files = { 'project/AGENTS.md': ofSize(4000), [path]: 'project_doc_max_bytes = 4_096 # ours\n' };
    const { site, expectUndone } = await installed(files, ['codex']);
    expect(limitOf(site, path)).toBeGreaterThan(6000);
    await expectUndone();
  });

  test('leave a limit that the person has set since', async () => {
    const { site } = await installed({ 'project/AGENTS.md': ofSize(41_000) }, ['codex']);
    site.write(CONFIG, site.read(CONFIG).replace(/\d+/, '65536'));
    await site.uninstall();
    expect(limitOf(site)).toBe(65536);
  });

  test('are not turned back on where the person has turned them off', async () => {
    const site = scratchSite({ 'project/x': '', [CONFIG]: 'project_doc_max_bytes = 0\n' });
    const { steps } = await site.install(['codex'], ['project']);
    expect([limitOf(site), steps[0].text]).toEqual([0, expect.stringContaining('from reading the rule')]);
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
    const { site, expectUndone } = await installed(files, [client]);
    expect(withRule(site)).toEqual(expected.map((name) => `project/${name}`));
    await expectUndone();
  });

  test.each([
    [['opencode'], mine('CLAUDE.md'), 'AGENTS.md', 'CLAUDE.md'],
    [['codex'], { ...mine('CLAUDE.md'), '.config/opencode/tui.json': '{}' }, 'AGENTS.md', 'CLAUDE.md'],
    [['codex', 'opencode'], mine('CONTEXT.md'), 'AGENTS.md', 'CONTEXT.md'],
    [['opencode'], { [CONFIG]: FALLBACK, ...mine('TEAM.md') }, 'TEAM.md', 'TEAM.md'],
  ])('%j has OpenCode told of the file that it would miss: %j', async (clients, files, ruled, listed) => {
    const { site, expectUndone } = await installed(files, clients);
    expect(withRule(site)).toEqual([`project/${ruled}`]);
    expect(site.json('project/opencode.json')).toEqual({ instructions: [listed] });
    await expectUndone();
  });

  test('an AGENTS.md of ours that hides the fallback is removed by the next install', async () => {
    const files = { [CONFIG]: FALLBACK, ...mine('CLAUDE.md') };
    const ours = ruleBlock('', 'en').apply('').text;
    const { site, expectUndone } = await installed({ ...files, 'project/AGENTS.md': ours }, ['codex']);
    expect(withRule(site)).toEqual(['project/CLAUDE.md']);
    await expectUndone(files);
  });

  test('an uninstall finds the rule after the setting that chose its file has gone', async () => {
    const { site, expectUndone } = await installed({ [CONFIG]: FALLBACK, ...mine('TEAM.md') }, ['codex']);
    rmSync(join(site.userHome, CONFIG));
    await expectUndone(mine('TEAM.md'));
  });
});

describe.skipIf(process.platform === 'win32').each([
  ['a symbolic link', symlinkSync],
  ['a hard link', linkSync],
])('a file shared through %s', (_, link) => {
  function linked(file, other, text) {
    const site = scratchSite({ [file]: text, 'b/x': '', '.gemini/x': '' });
    link(join(site.userHome, file), join(site.userHome, other));
    return site;
  }

  test.each([
    ['gemini', 'codex'],
    ['codex', 'gemini'],
  ])('keeps one rule after %s has gone, until %s goes', async (first, last) => {
    const site = linked('a/AGENTS.md', 'a/GEMINI.md', 'Mine.');
    const before = site.files();
    await site.install(['codex', 'gemini'], ['a']);
    await site.uninstall([first]);
    expect(site.read('a/AGENTS.md').match(/persistent-chat:start/g)).toHaveLength(1);
    await site.uninstall([last]);
    expect(site.files()).toEqual(before);
    const inode = (path) => statSync(join(site.userHome, path)).ino;
    expect(inode('a/GEMINI.md')).toBe(inode('a/AGENTS.md'));
  });

  test('keeps the rule for another project', async () => {
    const site = linked('a/AGENTS.md', 'b/AGENTS.md', 'Mine.\n');
    await site.install(['codex'], ['a', 'b']);
    await site.uninstall([], ['a']);
    expect(site.read('b/AGENTS.md')).toContain(RULE);
  });

  test("keeps another client's server", async () => {
    const site = linked('.cursor/mcp.json', '.gemini/settings.json', '{}');
    await site.install(['cursor', 'gemini']);
    await site.uninstall(['cursor']);
    expect(site.json('.gemini/settings.json').mcpServers).toHaveProperty('persistent-chat');
    await site.uninstall(['gemini']);
    expect(site.read('.gemini/settings.json')).toBe('{}');
  });
});
