import { expect, test } from './fixtures.ts';

test('language, theme, defaults and budgets are saved and take effect', async ({ hub, panel, page }) => {
  await panel.open('page=settings');
  await page.getByRole('radio', { name: 'Dark' }).click();
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
  await page.getByRole('radio', { name: 'Turbo' }).click();
  const rounds = page.getByLabel('Automatic rounds', { exact: true });
  await rounds.fill('-3');
  await rounds.blur();
  await expect(rounds).toHaveValue('500');
  await rounds.fill('25');
  await rounds.press('Enter');
  await page.getByRole('radio', { name: '中文' }).click();
  await expect(page.getByRole('heading', { name: '设置' })).toBeVisible();

  await expect
    .poll(async () => (await hub.get('/api/state')).settings)
    .toMatchObject({ continueMode: 'turbo', maxRounds: 25 });
  expect(await hub.session((await hub.agent('Later')).token)).toMatchObject({
    continueMode: 'turbo',
    budget: { maxRounds: 25 },
  });
  await page.reload();
  await expect(page.locator('html')).toHaveAttribute('lang', 'zh-CN');
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
});

test('a value that the hub refuses is named by its label, in the language of the panel', async ({
  panel,
  page,
}) => {
  await panel.open('page=settings');
  const box = page.locator('input[name=offAfterMs]');
  const label = await box.getAttribute('aria-label');
  const saved = await box.inputValue();
  await box.fill('999999');
  await box.press('Enter');
  await expect(page.getByText(`${label} must be at most 24.8 days`)).toBeVisible();
  await expect(box).toHaveValue(saved);
  await page.getByRole('radio', { name: '中文' }).click();
  await expect(page.getByRole('heading', { name: '设置' })).toBeVisible();
  await box.fill('999999');
  await box.press('Enter');
  await expect(page.getByText(`“${await box.getAttribute('aria-label')}”最多为 24.8天`)).toBeVisible();
});
