import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { age, deliverTo, end, plan, sweep } from '../retention/support.ts';
import { png } from '../support/images.ts';
import { expect, test } from './fixtures.ts';

test('an ended chat is deleted only after a confirmation', async ({ hub, panel }) => {
  await end(hub, await plan(hub, 'Finished'));
  await panel.open();
  await panel.row('Finished').click();
  await panel.menu('Chat actions', 'Delete…');
  await panel.click('Cancel');
  await expect(panel.rows).toHaveCount(1);
  await panel.menu('Chat actions', 'Delete…');
  await panel.click('Delete for good');
  await expect(panel.rows).toHaveCount(0);
  expect((await hub.get('/api/session/archived')).total).toBe(0);
});

test('old chats move to the archive, where they are found, deleted and read', async ({
  hub,
  panel,
  page,
}) => {
  const [ancient, old, other] = [
    await plan(hub, 'Ancient'),
    await plan(hub, 'Old'),
    await plan(hub, 'Other'),
  ];
  await deliverTo(hub, old, 'A picture', {
    images: [{ mimeType: 'image/png', data: png(2, 2).toString('base64') }],
  });
  for (const token of [ancient, old, other]) await end(hub, token);
  await age(hub, { [ancient]: 100, [old]: 20, [other]: 20 });
  rmSync(join(hub.folder, 'attachments'), { recursive: true });
  await panel.open();
  await expect(panel.rows).toHaveCount(3);
  await sweep(hub);
  await expect(panel.rows).toHaveCount(0);

  const dialog = page.getByRole('dialog');
  const restores = dialog.getByRole('button', { name: 'Restore' });
  await panel.menu('More', 'Archived chats');
  await expect(restores).toHaveCount(3);
  await panel.click('Choose age…');
  await expect(dialog).toContainText('1 ended or archived chat with no activity for 90 days');
  await expect(dialog.getByRole('listitem')).toHaveText(['Ancient']);
  await panel.click('Delete for good');
  await expect(restores).toHaveCount(2);
  await dialog.getByLabel('Find by title or token').fill('other');
  await expect(restores).toHaveCount(1);
  const [download] = await Promise.all([page.waitForEvent('download'), panel.click('Export as Markdown')]);
  expect(download.suggestedFilename()).toBe('Other.md');
  await panel.click('Delete…');
  await panel.click('Delete for good');
  await dialog.getByLabel('Find by title or token').fill('');
  await restores.click();
  await expect(page.getByRole('region', { name: 'Old' })).toContainText('A picture');
  await expect(page.getByRole('img', { name: /image/i })).toBeVisible();
});

test('search finds a chat that has retired, and opens it', async ({ hub, panel, page }) => {
  const token = await plan(hub, 'Old');
  await deliverTo(hub, token, 'A word on the habits of the walrus');
  await end(hub, token);
  await age(hub, { [token]: 20 });
  await sweep(hub);
  await plan(hub, 'Current');
  await panel.open();
  await page.getByRole('searchbox').fill('walrus');
  await page.getByRole('button', { name: /walrus/ }).click();
  await expect(page.getByRole('region', { name: 'Old' })).toContainText('habits of the walrus');
});
