import { randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { expect, test } from './fixtures.ts';

test('mode, interval, autocontinue, the countdown and the quick buttons drive the agent', async ({
  hub,
  panel,
  page,
}) => {
  const agent = await hub.agent('Checkout');
  await hub.post('/api/session/config', { token: agent.token, autoContinueDelayMs: 600_000 });
  await panel.open();
  const first = agent.report('Ready');
  await page.getByRole('radio', { name: 'Optimize' }).click();
  await page.getByRole('switch', { name: 'Autocontinue' }).click();
  await expect(panel.status).toContainText(/Continues in \d+ min.*Next: Summarise/);
  await panel.click('Pause');
  await expect(panel.status).toContainText('Paused');
  await panel.click('Resume');
  await panel.click('Continue now');
  expect(await first).toMatch(/^\[AUTO_CONTINUE\]/);

  const step = page.locator('[aria-current=step]');
  await expect(step).toContainText('Search');
  const second = agent.report('Summarised');
  await panel.click('Research done');
  await second;
  await expect(step).toContainText('Develop');

  agent.report('Documented');
  await page.getByLabel('Interval').selectOption({ label: 'Keep-alive: 4 min' });
  await expect(panel.status).toContainText('Keep-alive in');
  expect(await hub.session(agent.token)).toMatchObject({
    continueMode: 'optimize',
    sessionAutoContinue: true,
    timedReplyIntervalMs: 240_000,
  });
});

test('a spent budget blocks with its reason until Resume', async ({ hub, panel, page }) => {
  const agent = await hub.agent('Checkout');
  await panel.open();
  await panel.click('Edit the budget');
  await page.getByRole('dialog').getByLabel('Automatic rounds').fill('1');
  await panel.click('Save');
  await expect(panel.details).toContainText('0 / 1');
  await hub.post('/api/session/config', {
    token: agent.token,
    sessionAutoContinue: true,
    autoContinueDelayMs: 0,
  });
  await agent.report('One');
  const next = agent.report('Two');
  await expect(panel.status).toContainText(/Blocked.*budget of 1 /);
  await expect(panel.details).toContainText('1 / 1');
  await expect(panel.details).toContainText('Renewals today');
  await panel.click('Resume');
  expect(await next).toMatch(/^\[AUTO_CONTINUE\]/);
});

test('a chat whose client has left is OFF, and stays so after repair', async ({ hub, panel, page }) => {
  const agent = await hub.agent('Checkout', { client: 'Visual Studio Code', workspace: '/code/my shop' });
  await panel.open();
  await agent.leave();
  await expect(panel.row('Checkout')).toContainText(/OFF.*Last contact/);
  await expect(panel.status).toContainText('paste the resume line');
  await expect(page.getByRole('link', { name: 'Open in VS Code' })).toHaveAttribute(
    'href',
    'vscode://file/code/my%20shop/',
  );
  await panel.click('Repair OFF (1)');
  await expect(panel.status).toContainText('A continue is queued');
  await expect(page.getByRole('radio', { name: 'Turbo' })).toBeChecked();
  await expect(panel.row('Checkout')).toContainText('OFF');
  await panel.click('Copy the resume line');
  await expect.poll(panel.clipboard).toContain(`Continue persistent chat ${agent.token}`);
});

test("an OFF chat's options stay off for as long as its answer is queued", async ({ hub, panel, page }) => {
  const agent = await hub.agent('Orders');
  await hub.reply(agent.token, 'Written before the question');
  agent.call('ask_user_question', { question: 'Delete them?', options: ['Yes', 'No'] }).catch(() => {});
  await hub.untilWaiting(agent.token);
  await agent.leave();
  await panel.open();
  const no = page.getByRole('button', { name: 'No', exact: true });
  await panel.click('Yes');
  await expect(panel.mine).toHaveCount(2);

  await page.reload();
  await expect(panel.mine.last()).toContainText('Queued');
  await expect(no).toBeDisabled();
  await panel.mine.last().getByRole('button', { name: 'Withdraw' }).click();
  await expect(no).toBeEnabled();
});

test('the person settles a binding conflict', async ({ hub, panel }) => {
  const agent = await hub.agent('Checkout', { composerId: randomUUID() });
  const composerId = randomUUID();
  await agent.call('select_conversation', { cursorTitle: 'Second tab', composerId });
  await panel.open();
  await expect(panel.status).toContainText('“Second tab” asked to join');
  await panel.click('Move it to that chat');
  await expect.poll(() => hub.session(agent.token)).toMatchObject({ composerId, conflict: null });
});

test('a chat is renamed, exported, released and ended from its menu', async ({ hub, panel, page }) => {
  const agent = await hub.agent('Checkout');
  const answer = agent.report('**Ready**');
  await hub.untilWaiting(agent.token);
  await panel.open();
  await panel.menu('Chat actions', 'Rename');
  await page.getByLabel('Title').fill('结算页');
  await page.keyboard.press('Enter');
  await expect(panel.title).toHaveText('结算页');

  const exported = async (format) => {
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      panel.menu('Chat actions', `Export as ${format}`),
    ]);
    expect(download.suggestedFilename()).toMatch(/^结算页\.(md|json)$/);
    return readFile(await download.path(), 'utf8');
  };
  expect(await exported('Markdown')).toMatch(/^# 结算页\n.*\*\*Ready\*\*/s);
  expect(JSON.parse(await exported('JSON')).messages).toMatchObject([{ source: 'agent', text: '**Ready**' }]);

  await panel.menu('Chat actions', 'Release the waiting agent');
  expect(await answer).toMatch(/^\[RELEASED\]/);
  await expect(panel.row('结算页')).toContainText('OFF');
  await expect(panel.status).toContainText('The agent was released');

  await agent.call('select_conversation', {});
  const last = agent.report('Back');
  await hub.untilWaiting(agent.token);
  await panel.menu('Chat actions', 'End chat');
  await panel.click('End chat');
  expect(await last).toMatch(/^\[ENDED\]/);
  await expect(panel.row('结算页')).toContainText('Ended');
  await expect(panel.reply).toBeHidden();
});
