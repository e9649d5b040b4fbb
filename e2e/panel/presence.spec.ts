import { expect, test } from './fixtures.ts';

test('the hub hears of real input, and not of a tab that is merely open', async ({ hub, panel, page }) => {
  let told = 0;
  page.on('request', (request) => request.url().endsWith('/api/presence') && told++);
  await hub.agent('Open');
  await panel.open();
  await expect(panel.reply).toBeVisible();
  await page.evaluate(() => dispatchEvent(new KeyboardEvent('keydown', { key: 'Shift' })));
  await page.evaluate(() => fetch('/api/health'));
  expect(told).toBe(0);

  const answered = page.waitForResponse('**/api/presence');
  await page.keyboard.press('Shift');
  expect((await answered).ok()).toBe(true);
});
