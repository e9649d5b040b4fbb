import { expect, test } from './fixtures.ts';

test('the person joins the session of an agent that lost its token to its earlier one', async ({
  hub,
  panel,
  page,
}) => {
  const earlier = await hub.agent('Deploy');
  await hub.reply(earlier.token, 'STOP');
  await hub.post('/api/session/pause', { token: earlier.token, paused: true });
  const later = await hub.agent('Deploy');
  const answer = later.report('Deploying next.');
  await hub.untilWaiting(later.token);
  await panel.open();
  await panel.row('Deploy').filter({ hasText: 'Blocked' }).click();
  await expect(panel.status).toContainText('1 queued · Paused');
  await panel.click('Join the two');
  expect(await answer).toMatch(/STOP$/);
  await expect(panel.row('Deploy')).toHaveCount(1);
  await expect(panel.status).toContainText('Nothing automatic goes out');
  await expect(page.getByRole('article').first()).toContainText('Deploying next.');
});

test('the stop phrase leaves word of the messages that will never arrive', async ({ hub, panel, page }) => {
  const { token } = await hub.agent('Deploy');
  await hub.reply(token, 'One more thing.');
  await panel.open();
  await panel.reply.fill('end persistent chat');
  await page.keyboard.press('Enter');
  await expect(page.getByText('1 queued message will never reach the agent.')).toHaveCount(2);
  await expect(panel.mine.last()).toContainText('Not delivered');
});
