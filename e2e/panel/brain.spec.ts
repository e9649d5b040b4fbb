import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { clientOf, placeStandIn } from '../brain/brain.ts';
import { expect, test } from './fixtures.ts';

test('the card turns the brain on, shows its trouble, asks before skipping approvals, and turns it off', async ({
  hub,
  panel,
  page,
}) => {
  await hub.post('/api/brain', { port: 0, agentPath: placeStandIn(hub) });
  await panel.open('page=connect');
  const card = page.getByRole('region', { name: 'OpenAI-compatible endpoint' });
  const power = card.getByRole('switch', { name: 'Run the endpoint' });
  await power.click();
  await expect(card).toContainText('Running');

  const key = readFileSync(join(hub.folder, 'brain', 'api.key'), 'utf8').trim();
  const brain = clientOf(await card.getByText('http://127.0.0.1').textContent(), key);
  await expect(brain.ask('PLAY [{"fail":"out of credit"}]')).rejects.toThrow();
  await expect(card).toContainText(/Last error: .*out of credit/);

  await card.getByRole('switch', { name: 'Skip approvals' }).click();
  await expect(page.getByRole('dialog')).toBeVisible();
  expect((await hub.get('/api/brain')).settings.skipApprovals).toBe(false);
  await page.getByRole('dialog').getByRole('button', { name: 'Skip approvals' }).click();
  await expect(card.getByRole('switch', { name: 'Skip approvals' })).toBeChecked();

  await power.click();
  await expect(card).not.toContainText('Base URL');
  await expect(() => expect(brain.health()).rejects.toThrow('Connection error')).toPass();
});
