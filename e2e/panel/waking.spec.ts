import { expect, test } from './fixtures.ts';

const conversationId = 'a18846fc-a0a8-42a2-8eee-4119b3b7d352';

test('an OFF chat says when it goes on, and one that was cleared is carried over', async ({
  hub,
  panel,
  page,
}) => {
  const { token } = await hub.agent('Checkout', { composerId: conversationId });
  const fire = (event) => hub.post('/api/agent/hook', { client: 'claude', conversationId, ...event });
  const woken = hub.post('/api/agent/wake', { conversationId });
  await hub.until(token, ({ wakeable }) => wakeable);
  await panel.open();

  const failure = { text: 'You’ve hit your 5-hour limit', resetsAt: Date.now() + 3_600_000 };
  await fire({ kind: 'stop', outcome: 'rate-limit', failure });
  await expect(panel.status).toContainText(
    /5-hour limit.*resets at .*\d\d:\d\d, and the chat goes on by itself/,
  );
  await expect(page.getByRole('button', { name: /Repair/ })).toHaveCount(0);

  await fire({ kind: 'end', cleared: true });
  await expect(panel.status).toContainText('cleared');
  await panel.click('Carry over');
  expect((await woken).wake).toContain(token);
  await expect(panel.status).toContainText('Working');
});
