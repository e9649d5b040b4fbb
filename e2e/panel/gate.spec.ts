import { expect, test } from './fixtures.ts';

test('a project is gated from Connect, and its allowlist is edited there', async ({ hub, panel, page }) => {
  hub.makeFolder('.cursor');
  const project = hub.makeFolder('shop');
  const card = page.getByRole('region', { name: 'Cursor gate' });
  const gates = async () => (await hub.get('/api/gates')).gates;
  const allow = async (rule) => {
    await card.getByLabel('New rule for shop').fill(rule);
    await page.keyboard.press('Enter');
  };
  await panel.open();
  for (const name of ['Gate a project', 'shop', 'Choose shop']) await panel.click(name);
  await expect(page.getByRole('dialog')).toContainText('Other projects are not gated');
  expect(await gates()).toEqual([]);
  await panel.click('Turn the gate on');

  await allow('a; b');
  await expect(page.getByText('"a; b" is no rule')).toBeVisible();
  for (const rule of ['npm test', 'git diff *']) {
    await allow(rule);
    await expect(card.getByRole('listitem').last()).toHaveText(rule);
    await expect(card.getByLabel('New rule for shop')).toHaveValue('');
  }
  await panel.click('Remove npm test');
  await expect.poll(gates).toEqual([{ project, rules: ['git diff *'] }]);

  await panel.click('Turn off shop');
  await expect(page.getByText('Take Cursor off Run Everything')).toBeVisible();
  expect(await gates()).toEqual([]);
});
