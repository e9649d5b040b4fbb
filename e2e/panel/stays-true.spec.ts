import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixtures.ts';

test('a number box shows only what is saved, keeps the focus, and is saved as the page goes', async ({
  hub,
  panel,
  page,
}) => {
  await panel.open('page=settings');
  const rounds = page.getByLabel('Automatic rounds', { exact: true });
  const saved = async () => (await hub.get('/api/state')).settings.maxRounds;
  await rounds.fill('25');
  await rounds.press('Enter');
  await expect(rounds).toHaveAttribute('value', '25');
  await expect(rounds).toBeFocused();

  await rounds.fill('40');
  await page.reload();
  await expect.poll(saved).toBe(40);
  await panel.open('page=settings');
  await expect(rounds).toHaveValue('40');

  for (const name of ['Report', 'Settings']) await panel.click(name);
  await rounds.fill('60');
  await page.goBack();
  await expect.poll(saved).toBe(60);
  await page.goForward();
  await expect(rounds).toHaveValue('60');

  await hub.killHub();
  await rounds.fill('77');
  await rounds.press('Enter');
  await expect(rounds).toHaveValue('60');
});

test('a chat follows its checklist, a raised budget and its end', async ({ hub, panel, page }) => {
  const workspace = hub.makeFolder('shop');
  const list = join(workspace, 'TODO.md');
  writeFileSync(list, '- [ ] Cart\n- [ ] Refunds\n- [ ] Tax\n');
  const agent = await hub.agent('Checkout', { workspace });
  const { token } = agent;
  await hub.post('/api/checklist', { token, path: 'TODO.md' });
  await panel.open();
  await page.getByRole('tab', { name: 'Goal' }).click();
  await expect(panel.details).toContainText('0 / 3');
  for (const done of [1, 2]) {
    writeFileSync(list, `- [x] Cart\n- [${done > 1 ? 'x' : ' '}] Refunds\n- [ ] Tax\n`);
    await expect(panel.details).toContainText(`${done} / 3`);
  }

  await hub.post('/api/session/budget', { token, maxRounds: 1 });
  await hub.post('/api/settings', { maxDailyRounds: 1 });
  await hub.post('/api/session/config', { token, sessionAutoContinue: true, autoContinueDelayMs: 0 });
  await agent.report('One');
  const next = agent.report('Two');
  await expect(panel.status).toContainText('The budget of 1 automatic');
  await hub.post('/api/session/budget', { token, maxRounds: 10 });
  await expect(panel.status).toContainText('The daily budget of 1 ');
  await hub.post('/api/settings', { maxDailyRounds: 10 });
  expect(await next).toMatch(/^\[AUTO_CONTINUE\]/);
  await expect(panel.status).not.toContainText('is spent');
  expect((await hub.session(token)).spent.rounds).toBe(2);

  for (const text of ['First', 'Second']) await hub.reply(token, text);
  await expect(panel.row('Checkout')).toContainText('2 queued');
  await hub.post('/api/session/end', { token });
  await expect(panel.mine.last()).toContainText('Not delivered');
  await expect(page.locator('.chat-foot')).toContainText('2 queued messages will never reach the agent');
  await expect(panel.row('Checkout')).not.toContainText('queued');
  await expect(page.getByText('next wait')).toHaveCount(0);
});

test('the brain does not claim to run with no agent to answer', async ({ hub, panel, page }) => {
  await hub.post('/api/brain', {
    port: 0,
    agent: 'claude',
    agentPath: join(hub.root, 'none'),
    enabled: true,
  });
  await panel.open('page=connect');
  await expect(page.getByRole('region', { name: 'OpenAI-compatible endpoint' })).toContainText(
    /Cannot answer.*claude was not found/,
  );
  expect((await hub.run(['brain', 'status'])).stdout).toContain('The brain cannot answer');
});

test.describe('in Shanghai', () => {
  test.use({ timezoneId: 'Asia/Shanghai' });

  test('a trigger lists each tick once, as it stands, and takes its queued events with it', async ({
    hub,
    panel,
    page,
  }) => {
    const agent = await hub.agent('Release');
    const { token } = agent;
    const source = { type: 'timer', everyMs: 1000 };
    const { id } = await hub.post('/api/triggers', {
      name: 'Ticks',
      prompt: 'Look',
      source,
      target: { token },
    });
    const history = async (query) => (await hub.get('/api/triggers/history', { id, ...query })).events;
    await panel.open('page=triggers');
    await expect.poll(async () => (await history()).length).toBeGreaterThan(1);
    await panel.menu('Actions for Ticks', 'Edit');
    await page.getByRole('combobox', { name: 'When' }).selectOption('cron');
    await expect(page.getByLabel('Time zone')).toHaveValue('Asia/Shanghai');
    await page.locator('input[name=cron]').fill('0 9 29 2 *');
    await panel.click('Save');
    await expect(page.locator('dialog')).toHaveCount(0);

    const [last, ...earlier] = await history();
    expect(new Set([last, ...earlier].map(({ summary }) => summary)).size).toBe(earlier.length + 1);
    expect(await history({ before: last.seq })).toEqual(earlier);
    await panel.menu('Actions for Ticks', 'History');
    const rows = page.locator('dialog .row');
    await expect(rows).toHaveText([/Queued$/, ...earlier.map(() => /Superseded$/)]);
    const local = new Date(last.summary).toLocaleString('en', { timeZone: 'Asia/Shanghai' });
    await expect(rows.first()).toContainText(local);
    await agent.report('Ready');
    await expect(rows.first()).toContainText('Delivered');

    const next = agent.report('Again');
    await hub.untilWaiting(token);
    await hub.post('/api/triggers/test', { id, text: 'Taken at once' });
    await next;
    await expect(rows.first()).toContainText(/Taken at once.*Delivered/);

    await hub.post('/api/triggers/test', { id, text: 'Too late' });
    await page.keyboard.press('Escape');
    await panel.menu('Actions for Ticks', 'Remove');
    await panel.click('Remove');
    await expect(page.getByText('No triggers yet')).toBeVisible();
    const events = (await hub.messages(token)).filter(({ text }) => text.includes('Too late'));
    expect(events).toMatchObject([{ state: 'withdrawn' }]);
  });
});
