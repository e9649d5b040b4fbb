import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { addReleasedInstall } from '../clients/released-install.ts';
import { expect, test } from './fixtures.ts';

const cardOf = (page, name) => page.getByRole('region', { name });

test('a newcomer starts on Connect, and goes from a previewed install to the first wait', async ({
  hub,
  panel,
  page,
}) => {
  const config = join(hub.makeFolder('.cursor'), 'mcp.json');
  const project = hub.makeFolder('code/我的 项目');
  const dialog = page.getByRole('dialog');
  const ticks = cardOf(page, 'First chat').getByRole('img', { name: 'Done' });
  await panel.open();
  await panel.click('Install Cursor');
  await expect(dialog).toContainText(config);
  await expect(dialog.locator('pre').first()).toContainText('persistent-chat');
  expect(existsSync(config)).toBe(false);
  await panel.click('Apply');
  await expect(ticks).toHaveCount(1);
  await expect(page.getByRole('link', { name: 'Add from Cursor' })).toHaveAttribute('href', /^cursor:/);
  expect(readFileSync(config, 'utf8')).toContain('persistent-chat');

  await panel.click('Add a project');
  for (const name of ['code', '我的 项目', 'Choose 我的 项目']) await panel.click(name);
  await expect(dialog).toContainText(project);
  await panel.click('Apply');
  await expect(cardOf(page, 'Projects')).toContainText(project);
  expect(readdirSync(project)).toEqual(['.cursor']);

  const agent = await hub.agent('First', { client: 'cursor-vscode' });
  await expect(ticks).toHaveCount(3);
  agent.report('Hello');
  await expect(ticks).toHaveCount(5);
  await panel.click('Open the chat');
  await expect(panel.log).toContainText('Hello');

  for (const name of ['Connect', 'Turn off', 'Apply']) await panel.click(name);
  await expect(cardOf(page, 'Projects')).not.toContainText(project);
  for (const name of ['Uninstall Cursor', 'Apply']) await panel.click(name);
  await expect(page.getByRole('button', { name: 'Install Cursor', exact: true })).toBeVisible();
  expect(existsSync(config)).toBe(false);
});

test('a link lands on the checklist, the doctor reports, and an open chat is adopted', async ({
  hub,
  panel,
  page,
}) => {
  await page.setViewportSize({ width: 1280, height: 800 });
  await panel.open('page=connect&card=checklist');
  await expect(cardOf(page, 'First chat')).toBeInViewport({ ratio: 0.99 });
  await panel.click('Run the checks');
  await expect(cardOf(page, 'Doctor').getByRole('img', { name: 'Passed' }).first()).toBeVisible();

  const event = {
    hook_event_name: 'UserPromptSubmit',
    session_id: crypto.randomUUID(),
    cwd: hub.root,
    prompt: 'Fix the login page',
  };
  await hub.run(['hook', 'claude'], { input: JSON.stringify(event) });
  await expect(cardOf(page, 'Open chats')).toContainText('Fix the login page');
  await panel.click('Adopt');
  await expect(panel.title).toHaveText('Fix the login page');
});

test('the demo has scripted agents that can be answered, and leads back to a panel without them', async ({
  hub,
  panel,
  page,
}) => {
  await panel.open();
  const own = page.url();
  await panel.click('Try the demo');
  await panel.row('[Scripted] Talk to me').click();
  await expect(panel.status).toContainText('The agent is asking you');
  await panel.send('hello there');
  await expect(panel.log).toContainText('You said: hello there');

  await panel.click('Leave the demo');
  await expect(page.getByRole('button', { name: 'Try the demo' })).toBeVisible();
  expect([page.url(), (await hub.get('/api/state')).sessions]).toEqual([own, []]);
});

test('a demo in a tab of its own, as the tray app opens it, says when it is over', async ({
  hub,
  page,
  context,
}) => {
  const { url } = await hub.post('/api/demo');
  const opened = context.waitForEvent('page');
  await page.evaluate((link) => void window.open(link, '_blank', 'noopener'), url);
  const tab = await opened;
  await tab.getByRole('button', { name: 'Leave the demo' }).click();
  await expect(tab.getByRole('heading', { name: 'The demo is over' })).toBeVisible();
});

test('a banner over the chats offers to update an older install, and says what is left to do', async ({
  hub,
  panel,
  page,
}) => {
  addReleasedInstall(hub);
  await hub.agent('A chat');
  await panel.open();
  const banners = page.locator('.banners');
  await expect(banners).toContainText(/Codex.* is out of date.*Codex will ask you to trust our hooks again/);
  await panel.click('Update');
  await expect(banners).toContainText(/Left for you to do.*trust them again/);
  expect((await hub.get('/api/setup/outdated')).clients).toEqual([]);
  await banners.getByRole('button', { name: 'Close' }).click();
  await expect(banners).toBeEmpty();
});
