import { expect, test } from './fixtures.ts';

test('Back and Forward lead through pages and chats, and a reload keeps the place', async ({
  hub,
  panel,
}) => {
  const { page } = panel;
  const changes = page.getByRole('tab', { name: 'Changes' });
  const settings = page.getByRole('heading', { name: 'Settings' });
  await hub.agent('First');
  await hub.agent('Second');
  await panel.open();
  await panel.row('Second').click();
  await changes.click();
  await panel.click('Settings');
  await page.reload();
  await expect(settings).toBeVisible();

  await page.goBack();
  await page.reload();
  await expect(panel.title).toHaveText('Second');
  await expect(changes).toHaveAttribute('aria-selected', 'true');
  await page.goBack();
  await expect(panel.title).toHaveText('First');
  await expect(changes).toHaveAttribute('aria-selected', 'false');
  await page.goForward();
  await page.goForward();
  await expect(settings).toBeVisible();
  expect(page.url()).toBe(`${hub.url}/`);
});

test('at 390 px Back returns to the list, from a chat that a link or a tap has opened', async ({
  hub,
  panel,
}) => {
  const { page } = panel;
  await page.setViewportSize({ width: 390, height: 844 });
  await hub.agent('First');
  const { token } = await hub.agent('Second');
  await panel.open(`session=${token}`);
  await expect(panel.title).toHaveText('Second');
  await page.goBack();
  await panel.row('First').click();
  await page.getByRole('tab', { name: 'Changes' }).click();
  await page.goBack();
  await page.reload();
  await expect(panel.row('First')).toBeVisible();

  // The header's own button is that same step, and adds none.
  await panel.row('Second').click();
  await page.locator('.chat-header .narrow-only').click();
  await page.waitForFunction(() => history.state.behind.length === 0);
  await expect(panel.row('First')).toBeVisible();
  await page.goBack();
  expect(page.url()).toBe('about:blank');
});
