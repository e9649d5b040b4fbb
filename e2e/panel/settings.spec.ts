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

  expect(await hub.session((await hub.agent('Later')).token)).toMatchObject({
    continueMode: 'turbo',
    budget: { maxRounds: 25 },
  });
  await page.reload();
  await expect(page.locator('html')).toHaveAttribute('lang', 'zh-CN');
  await expect(page.locator('html')).toHaveCSS('color-scheme', 'dark');
});

test('another chat calls with a sound and a notification, as the settings and the shell allow', async ({
  hub,
  panel,
  page,
}) => {
  await hub.agent('Open');
  await page.addInitScript(() => {
    window.alerts = [];
    window.Notification = class {
      constructor(title, { body }) {
        alerts.push(`${title}: ${body}`);
      }
    };
    Notification.permission = 'granted';
    const { start } = OscillatorNode.prototype;
    OscillatorNode.prototype.start = function (at) {
      if (alerts.at(-1) !== 'sound') alerts.push('sound');
      start.call(this, at);
    };
  });
  await panel.open();
  await panel.reply.click();
  const finish = async (title) => {
    (await hub.agent(title)).report('All green', { status: 'done' });
    await expect(panel.row(title)).toContainText('Done');
    return page.evaluate(() => alerts.splice(0));
  };
  await hub.post('/api/settings', { sound: false, notifications: false });
  expect(await finish('Muted')).toEqual([]);
  await hub.post('/api/settings', { sound: true, notifications: true });
  expect(await finish('Heard')).toEqual(['sound', 'Heard: Done · All green']);

  await panel.open('shell=app');
  await page.reload();
  await panel.reply.click();
  await page.evaluate(() => Object.assign(document, { hasFocus: () => false }));
  expect(await finish('Left to the app')).toEqual([]);
  await page.evaluate(() => delete document.hasFocus);
  expect(await finish('In the app')).toEqual(['sound']);
});
