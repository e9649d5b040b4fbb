import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from '../backup/mongod.ts';
import { expect, test } from './fixtures.ts';

test('the mirror is set up, shows its trouble but not its password, and is turned off', async ({
  panel,
  page,
}) => {
  await panel.open('page=settings');
  const card = page.getByRole('region', { name: 'Backup' });
  await card.getByRole('button', { name: 'Set up' }).click();
  const uri = page.getByLabel('Connection URI');
  await uri.fill('localhost');
  await uri.press('Enter');
  await expect(page.getByRole('alert')).toContainText('must look like mongodb://');

  const place = `127.0.0.1:${await freePort()}/chats`;
  await uri.fill(`mongodb://me:hidden@${place}?serverSelectionTimeoutMS=100`);
  await uri.press('Enter');
  await expect(card).toContainText(new RegExp(`Not writing${place}.* behind.*ECONNREFUSED`));
  expect(await page.content()).not.toContain('hidden@');
  await card.getByRole('button', { name: 'Turn off' }).click();
  await expect(card.getByRole('button', { name: 'Set up' })).toBeVisible();
});

test('a notice of loss outlasts a restart, until it is closed', async ({ hub, panel, page }) => {
  await hub.killHub();
  rmSync(join(hub.folder, 'data'), { recursive: true });
  await hub.startHub();
  await hub.restartHub();
  await panel.open();
  const notice = page.getByText('state.json was missing');
  await expect(notice).toBeVisible();
  await page.getByRole('button', { name: 'Close' }).first().click();
  await expect(notice).toBeHidden();
  await hub.restartHub();
  expect(JSON.stringify((await hub.get('/api/state')).notices)).not.toContain('state.json');
});
