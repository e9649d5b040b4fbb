import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixtures.ts';

const rowOf = (page, name) => page.locator('.row').filter({ has: page.getByText(name, { exact: true }) });

/** Gives the way back. */
function edit(path, from, to) {
  const before = readFileSync(path, 'utf8');
  writeFileSync(path, before.replace(from, to));
  return () => writeFileSync(path, before);
}

test('the clients and the doctor follow the files, and Fix mends one thing', async ({ hub, panel, page }) => {
  hub.makeFolder('.codex');
  await hub.post('/api/setup/install', { clients: ['cursor', 'gemini', 'claude'] });
  const [cursor, gemini] = [rowOf(page, 'Cursor'), rowOf(page, 'Gemini CLI')];
  const doctor = page.getByRole('region', { name: 'Doctor' });
  await panel.open('page=connect');
  await expect(cursor).toContainText('Connected');

  const undo = [
    edit(join(hub.root, '.cursor/mcp.json'), '"type"', '"disabled": true, $&'),
    edit(join(hub.root, '.gemini/settings.json'), '{', '{"mcp": {"excluded": ["persistent-chat"]},'),
  ];
  await expect(cursor).toContainText(/Needs a fix.*is disabled/);
  await expect(gemini).toContainText(/Needs a fix.*mcp.excluded/);
  for (const each of undo) each();
  await expect(cursor).toContainText('Connected');
  await expect(gemini).toContainText('Connected');

  // A dialog goes when its fault is mended elsewhere, and does not come back with the next one.
  const removeLauncher = () => rmSync(join(hub.folder, 'bin'), { recursive: true });
  removeLauncher();
  await panel.click('Fix Cursor');
  await hub.run(['install', '--launcher']);
  await expect(cursor).toContainText('Connected');
  removeLauncher();
  await expect(cursor).toContainText(/Needs a fix.*launcher.*is missing/);
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await panel.click('Run the checks');
  await expect(doctor).toContainText('Run: pchat install --launcher');
  await expect(doctor).toContainText(/Add a project on the Connect page.*--project FOLDER/);
  await panel.click('Fix Launcher');
  await expect(page.locator('.file-change')).toHaveCount(1);
  await panel.click('Apply');
  await expect(cursor).toContainText('Connected');
  await expect(doctor.getByRole('img', { name: 'Failed' })).toHaveCount(0, { timeout: 20_000 });
  expect(existsSync(join(hub.root, '.codex/config.toml'))).toBe(false);
});

test('steps stay until they are taken, and each client gets the rule of a project', async ({
  hub,
  panel,
  page,
}) => {
  const project = hub.makeFolder('shop');
  await hub.post('/api/setup/install', { clients: ['claude'], projects: [project] });
  void (await hub.agent('First')).report('Hello');
  const [claude, cursor, codex] = ['Claude Code', 'Cursor', 'Codex'].map((name) => rowOf(page, name));
  await panel.open('page=connect');
  await expect(claude).not.toContainText('Restart');
  for (const name of ['Install Cursor', 'Apply']) await panel.click(name);
  await expect(cursor).toContainText('allowlist');
  expect(existsSync(join(project, '.cursor/rules'))).toBe(true);
  await hub.run(['install', 'codex', '--project', hub.makeFolder('blog')]);
  await expect(codex).toContainText('trust the hooks');

  await page.reload();
  await expect(cursor).toContainText('allowlist');
  for (const client of ['codex-mcp-client', 'cursor-vscode'])
    void (await hub.agent(client, { client })).report('Hello');
  await expect(cursor).not.toContainText('allowlist');
  await expect(codex).toContainText('trust the hooks');

  await expect(rowOf(page, 'shop')).toContainText('has no rule for Codex');
  for (const name of ['Fix shop', 'Apply']) await panel.click(name);
  await expect(rowOf(page, 'shop')).not.toContainText('has no rule');
  expect(readFileSync(join(project, 'AGENTS.md'), 'utf8')).toContain('Persistent Chat');
  await expect(rowOf(page, 'blog')).toContainText('has no rule for Cursor, Claude Code');
});

test('an entry of 1.x can be uninstalled, and so can a client with a file that does not parse', async ({
  hub,
  panel,
  page,
}) => {
  const config = join(hub.makeFolder('.cursor'), 'mcp.json');
  const older = { command: 'node', args: ['/u/.persistent-chat-local/server.js'] };
  writeFileSync(config, JSON.stringify({ mcpServers: { 'persistent-chat': older, other: {} } }));
  await hub.post('/api/setup/install', { clients: ['claude'] });
  const state = join(hub.root, '.claude.json');
  edit(state, '{', '{ oops');
  await panel.open('page=connect');

  await expect(rowOf(page, 'Cursor')).toContainText('Out of date');
  for (const name of ['Uninstall Cursor', 'Apply']) await panel.click(name);
  await expect(rowOf(page, 'Cursor')).toContainText('Found on this machine');
  expect(JSON.parse(readFileSync(config, 'utf8'))).toEqual({ mcpServers: { other: {} } });

  await expect(rowOf(page, 'Claude Code')).toContainText(
    'line 1 does not parse: it has text that is not JSON',
  );
  for (const name of ['Uninstall Claude Code', 'Apply']) await panel.click(name);
  await expect(panel.toast).toContainText(`Skipped: ${state}`);
  expect(existsSync(join(hub.root, '.claude/settings.json'))).toBe(false);
});
