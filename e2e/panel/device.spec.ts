import { randomUUID } from 'node:crypto';
import { devices } from '@playwright/test';
import { ask, COMMAND } from '../support/asking.ts';
import { Project } from '../support/project.ts';
import { openTunnel } from '../support/tunnel.ts';
import { expect, test } from './fixtures.ts';
import { panelOf } from './panel.ts';
import { stageRequests } from './request-scene.ts';

const PHONE = { ...devices['Pixel 7'], viewport: { width: 390, height: 844 }, ignoreHTTPSErrors: true };

/** The controls that are too small for a finger, and whatever sticks out sideways where nothing scrolls. */
function misfits() {
  const shown = (selector) =>
    [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const small = shown('button, select, textarea, input, summary, a.button').filter((each) => {
    const { width, height } = (each.closest('label') ?? each).getBoundingClientRect();
    return Math.min(width, height) < 43.5;
  });
  const outside = shown('.app *').filter((each) => {
    const { left, right } = each.getBoundingClientRect();
    return (left < -1 || right > 391) && !each.parentElement.closest('pre, .diff, .truncate, svg');
  });
  return [...small, ...outside].map((each) => each.outerHTML.slice(0, 160));
}

test('a phone signs in through a tunnel, and replies, steers, answers and interrupts by touch', async ({
  hub,
  panel: desk,
  browser,
}) => {
  const conversationId = randomUUID();
  const project = new Project(hub.makeFolder('shop'), {
    'src/cart.js': 'export const total = 0;\n',
  }).commit();
  const agent = await hub.agent('Checkout', { composerId: conversationId, workspace: project.root });
  await hub.get('/api/changes', { token: agent.token });
  project.write({ 'src/cart.js': `export const total = ${'price + '.repeat(20)}tax;\n` });
  const told = agent.report('The total adds up. Ship it?', { status: 'question', options: ['Yes', 'No'] });
  await stageRequests(hub, 'en');

  await desk.open('page=phone');
  const tunnel = await openTunnel(hub, async (origin) => {
    await desk.page.getByLabel('The address that the tunnel gives').fill(origin);
    await desk.page.getByLabel('Port', { exact: true }).fill('0');
    await desk.click('Turn on');
    await desk.click('Sign a device in');
  });
  const code = desk.page.getByRole('dialog');
  await expect(code.getByRole('img', { name: /QR code/ })).toBeVisible();

  const context = await browser.newContext(PHONE);
  const page = await context.newPage();
  const phone = panelOf(page, hub);
  const tap = (name) => page.getByRole('button', { name, exact: true }).tap();
  const expectToFit = async () => expect(await page.evaluate(misfits)).toEqual([]);
  const refused = [];
  page.on('response', (answer) => answer.status() >= 400 && refused.push(answer.url()));
  await page.goto(await code.locator('code').innerText());
  await expect(code).toBeHidden();
  await expect(page.getByRole('navigation', { name: 'Pages' }).getByRole('button')).toHaveText([
    'Chats',
    'Report',
  ]);
  await expect(phone.rows).toHaveCount(3);
  await expect(page.getByRole('button', { name: 'Before you leave' })).toBeHidden();
  await expectToFit();

  await phone.row('Checkout').tap();
  await expect(page.getByRole('button', { name: 'Yes' })).toBeVisible();
  await expectToFit();
  await phone.send('Not yet.');
  await page.keyboard.type('Add a test.');
  await tap('Send');
  expect(await told).toContain('Not yet.\nAdd a test.');
  for (const [text, button] of [
    ['Then the docs', 'Send'],
    ['Use Vitest', 'Steer'],
  ]) {
    await phone.reply.fill(text);
    await page.locator('.composer').getByRole('button', { name: button }).tap();
    await expect(phone.mine.filter({ hasText: text })).toContainText('Queued');
  }
  await expectToFit();
  const seen = /id=(\S+)/.exec(await told)[1];
  expect(await agent.report('Added', { seen })).toContain('Use Vitest');

  const { decision } = await ask(hub, conversationId, {
    ...COMMAND,
    detail: 'npm test',
    always: 'Bash(npm test:*)',
  });
  await expect(page.locator('[data-steady=true]').filter({ hasText: 'npm test' })).toBeVisible();
  await expectToFit();
  await tap('Allow');
  expect(await decision).toMatchObject({ decision: 'allow' });
  const hook = { kind: 'before-tool', client: 'claude', conversationId, toolName: 'Bash' };
  await hub.post('/api/agent/hook', hook);
  await tap('Interrupt');
  await expect(phone.status).toContainText('Paused');
  expect(await hub.post('/api/agent/hook', hook)).toHaveProperty('interrupt');

  await page.getByRole('tab', { name: 'Changes' }).tap();
  await page.getByRole('combobox', { name: 'Show' }).selectOption('Since the start');
  await expect(page.getByRole('article', { name: 'src/cart.js' })).toContainText('tax');
  await expectToFit();
  await page.getByRole('button', { name: 'Comment on line 1' }).first().tap();
  await expect(page.getByRole('textbox', { name: 'Comment on line 1' })).toBeFocused();
  await page.getByRole('radio', { name: 'Split' }).tap();
  await expectToFit();
  await page.goBack();
  await page.getByRole('button', { name: /4 requests/ }).tap();
  await expect(page.getByText('Where should the index live?').first()).toBeVisible();
  await expectToFit();
  await tap('Report');
  await expect(page.getByRole('main')).toContainText('Checkout');
  await expectToFit();

  const { icons } = await page.evaluate(() =>
    fetch(document.querySelector('link[rel=manifest]').href).then((answer) => answer.json()),
  );
  for (const { src, sizes } of icons) {
    const size = await page.evaluate(async (url) => {
      const { width, height } = await createImageBitmap(await (await fetch(url)).blob());
      return `${width}x${height}`;
    }, src);
    expect(size).toBe(sizes);
  }
  expect(refused).toEqual([]);

  await desk.click('Settings');
  await desk.page
    .getByRole('region', { name: 'Signed-in devices' })
    .getByRole('button', { name: 'Sign out' })
    .click();
  await expect(page.getByText('pchat device add')).toBeVisible();
  await expectToFit();
  await context.close();
  tunnel.close();
});
