import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { VERSION } from '../../core/version.ts';
import { App, addStandIn, cannotStandIn } from '../app/app.testing.ts';
import { emptyHome, runningHome, runningSession } from '../support/fixtures.ts';
import { copyBuild, PCHAT } from '../support/home.ts';

/** With none of the developer's own clients in sight. */
const BARE = { PATH: process.platform === 'win32' ? process.env.PATH : '/nonexistent' };
const BARE_SHELL = process.platform === 'win32' ? 'cmd' : '/bin/sh';

async function doctor(home, ...args) {
  const { code, stdout } = await home.run(['doctor', '--json', ...args]);
  const { checks } = JSON.parse(stdout);
  const troubles = checks.filter(({ result }) => result !== 'pass');
  return { code, checks, troubles: Object.fromEntries(troubles.map(({ id, fix }) => [id, fix])) };
}

function edit(path, change) {
  writeFileSync(path, change(readFileSync(path, 'utf8')));
}

test('an install with no project says so, never offers the home folder, and starts no hub', async () => {
  const home = emptyHome({ PCHAT_AUTOSTART: '1' });
  const { code, stdout } = await home.run(['install', 'codex']);
  expect(code).toBe(0);
  expect(stdout).toContain('trust the hooks');
  expect(stdout).toContain('pchat install codex --project FOLDER');
  expect(readFileSync(join(home.root, '.codex/config.toml'), 'utf8')).not.toContain('trusted_hash');
  expect(readdirSync(home.folder).sort()).toEqual(['bin', 'install']);
});

test('a wrong name is wrong usage, and a broken file is a failure that names its line', async () => {
  const home = emptyHome();
  expect(await home.run(['install', 'emacs'])).toMatchObject({ code: 2 });
  expect(await home.run(['install', 'cursor', '--toolset', 'x'])).toMatchObject({ code: 2 });

  writeFileSync(join(home.makeFolder('.cursor'), 'mcp.json'), '{\n"a" 1}');
  const { code, stdout, stderr } = await home.run(['install', 'cursor', '--json']);
  expect([code, JSON.parse(stdout).ok]).toEqual([1, false]);
  expect(stderr).toContain('mcp.json: line 2');
});

test('the panel previews, installs and checks, and can turn one project off', async () => {
  const home = await runningHome({ env: BARE });
  const selection = { clients: ['cursor'], projects: [home.makeFolder('app')] };
  const cursor = async () => (await home.get('/api/setup')).clients.find(({ id }) => id === 'cursor').state;

  expect((await home.post('/api/setup/install', { ...selection, dryRun: true })).changes).toHaveLength(3);
  expect(await cursor()).toBe('absent');
  await Promise.all([home.post('/api/setup/install', selection), home.post('/api/setup/install', selection)]);
  expect(await cursor()).toBe('installed');
  expect((await home.post('/api/setup/doctor')).checks.filter(({ result }) => result !== 'pass')).toEqual([]);

  await home.post('/api/setup/uninstall', { projects: selection.projects });
  expect([await cursor(), (await home.get('/api/setup')).projects]).toEqual(['installed', []]);
  expect(await home.request('POST', '/api/setup/install', { body: { projects: ['app'] } })).toMatchObject({
    status: 400,
  });
});

test('the doctor passes a new install, and its loop leaves no session behind', async () => {
  const home = emptyHome({ ...BARE, PCHAT_AUTOSTART: '1' });
  await home.run(['install', 'claude', '--project', home.makeFolder('app')]);

  const { code, checks, troubles } = await doctor(home, '--loop');

  expect([code, troubles]).toEqual([0, {}]);
  expect(checks.length).toBeGreaterThanOrEqual(13);
  expect((await home.get('/api/state')).sessions).toEqual([]);
  expect((await home.get('/api/chats')).chats).toEqual([]);
});

test('the doctor finds each thing that is broken, and gives its fix', async () => {
  const home = await runningHome({ env: BARE });
  const project = home.makeFolder('app');
  await home.run(['install', 'cursor', 'claude', 'codex', '--project', project]);
  const at = (path) => join(home.root, path);
  edit(at('.cursor/mcp.json'), (text) => text.replace('"mcpServers": {', '$& "persistent_chat": {},'));
  edit(at('.cursor/hooks.json'), (text) => text.replace('"hooks": {', '$& "onStop": [],'));
  edit(at('.claude/settings.json'), (text) => text.replace('"0"', '"120000"'));
  rmSync(at('.codex/hooks.json'));
  rmSync(at('app/AGENTS.md'));
  rmSync(join(home.folder, 'bin'), { recursive: true });

  const { code, troubles } = await doctor(home, 'ct_00000000');

  expect(code).toBe(1);
  expect(troubles).toEqual({
    launcher: 'Run: pchat install --launcher',
    'cursor-duplicates': 'Run: pchat install cursor',
    'cursor-hooks': `Edit ${at('.cursor/hooks.json')}.`,
    'claude-server': 'Run: pchat install claude',
    'codex-hooks': 'Run: pchat install codex',
    'codex-trust': expect.stringContaining('/hooks'),
    [`rule:${project}`]: expect.stringContaining('pchat install codex --project'),
    'round-trip': 'Run: pchat install --launcher',
    'hook-round-trip': 'Run: pchat install --launcher',
    session: 'Run: pchat status',
  });

  await home.run(['install', '--launcher']);
  const { launcher, 'round-trip': _, 'hook-round-trip': __, ...others } = troubles;
  expect((await doctor(home, 'ct_00000000')).troubles).toEqual(others);
});

test('the doctor fails a server that is switched off', async () => {
  const home = await runningHome({ env: BARE });
  await home.run(['install', 'opencode']);
  const config = join(home.root, '.config/opencode/opencode.json');
  edit(config, (text) => text.replace('"type"', '"enabled": false, $&'));
  expect(await doctor(home)).toMatchObject({ code: 1, troubles: { 'opencode-server': `Edit ${config}.` } });
});

test('the doctor tells a session with no hooks, and one whose agent has left', async () => {
  const { home, agent, token } = await runningSession({ client: 'claude-code' });
  expect((await doctor(home, token)).troubles.session).toContain('trust the hooks');

  agent.child.stdin.end();
  await home.until(token, ({ dialogueState }) => dialogueState === 'OFF');
  expect((await doctor(home, token)).troubles.session).toContain(`Continue persistent chat ${token}`);
});

test('the doctor names a file that does not parse once, whatever it holds for us', async () => {
  const home = await runningHome({ env: BARE });
  await home.run(['install', 'gemini']);
  edit(join(home.root, '.gemini/settings.json'), (text) => `${text}}`);
  const { checks } = await doctor(home);
  expect(checks.filter(({ id }) => id.startsWith('gemini'))).toMatchObject([
    { id: 'gemini-server', result: 'fail', detail: expect.stringContaining('does not parse') },
  ]);
});

test('before any install, the doctor speaks Chinese, but for the markers that scripts look for', async () => {
  const { code, stdout } = await emptyHome({ ...BARE, PCHAT_LANG: 'zh' }).run(['doctor']);
  expect([code, stdout]).toEqual([1, expect.stringMatching(/^FAIL {2}数据文件夹 — 缺少/)]);
  expect(stdout).not.toMatch(/ENOENT|not |failed/);
});

test('the doctor fails a rule that Codex has stopped reading, and an install mends it', async () => {
  const home = await runningHome({ env: BARE });
  const project = home.makeFolder('app');
  const config = join(home.root, '.codex/config.toml');
  const install = () => home.run(['install', 'codex', '--project', project]);
  const trouble = async () => (await doctor(home)).troubles[`rule:${project}`];
  await install();

  for (const change of [
    () => edit(config, (text) => `project_doc_fallback_filenames = ["TEAM.md"]\n${text}`),
    () => edit(join(project, 'TEAM.md'), (text) => 'Be brief.\n'.repeat(4100) + text),
    () => edit(config, (text) => text.replace(/(max_bytes = )\d+/, '$1100')),
  ]) {
    writeFileSync(join(project, 'TEAM.md'), 'Mine.\n', { flag: 'a' });
    change();
    expect(await trouble()).toContain('pchat install codex --project');
    await install();
  }
  expect(await trouble()).toBeUndefined();
});

/** This build under an earlier number, with the stand-in for Electron. Gives the folder of its bundles. */
function olderBuild(home) {
  const dist = home.makeFolder('older/dist');
  copyBuild(dist);
  for (const name of readdirSync(dist).filter((each) => /\.[cm]js$/.test(each)))
    edit(join(dist, name), (text) => text.replaceAll(`\`${VERSION}\``, '"1.9.0"'));
  addStandIn(dirname(dist));
  symlinkSync(resolve('node_modules/@lydell'), join(dist, '../node_modules/@lydell'), 'junction');
  return dist;
}

test.skipIf(cannotStandIn)('"pchat open" leaves an older tray app running, and says so', async () => {
  const home = emptyHome();
  const app = await new App({ entry: join(olderBuild(home), 'app.mjs'), home }).ready();
  const { code, stderr } = await home.run(['open', '--json']);
  expect([code, stderr]).toEqual([0, expect.stringContaining('The tray app is version 1.9.0')]);
  expect(home.address.pid).toBe(app.child.pid);
});

test('"pchat open" takes over from an older hub that has no terminal, and knows where clients have moved', async () => {
  const home = emptyHome({ ...BARE, PCHAT_TERMINAL_BACKEND: 'pty' });
  home.program = join(olderBuild(home), 'pchat.cjs');
  await home.startHub();
  home.program = PCHAT;

  await home.post('/api/terminals/create', { name: 'dev', shell: BARE_SHELL });
  expect((await home.run(['open', '--json'])).stderr).toContain('replaces it, which ends its terminals');
  expect(home.address.pid).toBe(home.hub.pid);
  await home.post('/api/terminals/close', { name: 'dev' });

  const env = { GEMINI_CLI_HOME: home.makeFolder('g'), COPILOT_HOME: home.makeFolder('c') };
  expect((await home.run(['open', '--json'], { env })).stderr).toContain(
    'takes over from the hub of version 1.9.0',
  );
  expect((await home.get('/api/hub')).version).toBe(VERSION);
  expect((await home.run(['open', '--json'])).stderr).toBe('');

  await home.post('/api/setup/install', { clients: ['gemini', 'vscode'] });
  const paths = ['g/.gemini/settings.json', 'c/mcp-config.json', '.gemini', '.copilot'];
  expect(paths.map((path) => existsSync(join(home.root, path)))).toEqual([true, true, false, false]);
});
