import { expect, test } from './fixtures.ts';

test('an answer that is held up until another question shows is withdrawn, and the person is told', async ({
  hub,
  panel,
  page,
}) => {
  const agent = await hub.agent('Checkout');
  agent.report('Run the tests?', { options: ['Yes', 'No'] });
  await panel.open();
  await page.route('**/api/reply', (route) => route.abort());
  await panel.click('Yes');
  await panel.send('All of them');

  const answer = agent.report('Drop the table?', { options: ['Drop', 'Keep'] });
  await expect(page.getByRole('button', { name: 'Keep', exact: true })).toBeDisabled();
  await page.unrouteAll();
  await page.reload();
  await expect(page.getByText('was withdrawn, since its question is no longer open')).toHaveCount(2);
  await expect(page.locator('.from-person[data-state=withdrawn]')).toContainText(['Yes', 'All of them']);

  await panel.click('Keep');
  expect(await answer).toMatch(/"Drop the table\?"\n\nKeep$/);
  await expect(page.getByText('In reply to “Drop the table?”')).toBeVisible();
});

test("a script's message leaves the options to the person", async ({ hub, panel }) => {
  const agent = await hub.agent('Checkout');
  const answer = agent.report('May I push?', { options: ['Yes', 'No'] });
  await hub.untilWaiting(agent.token);
  await hub.post('/api/reply', { token: agent.token, text: 'Yes' }, { key: false });
  await panel.open();
  await panel.click('No');
  expect(await answer).toMatch(/\n\nNo$/);
});
