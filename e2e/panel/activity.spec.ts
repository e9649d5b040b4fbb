import { randomUUID } from 'node:crypto';
import { expect, test } from './fixtures.ts';

test('a working chat shows its tool and a timeline, and Interrupt says how soon it stops', async ({
  hub,
  panel,
  page,
}) => {
  async function workingChat(title) {
    const conversationId = randomUUID();
    await hub.agent(title, { composerId: conversationId });
    return (kind, toolName, toolSummary, fields = {}) =>
      hub.post('/api/agent/hook', {
        kind,
        client: 'claude',
        conversationId,
        toolName,
        toolSummary,
        ...fields,
      });
  }
  const hook = await workingChat('Checkout');
  await hook('before-tool', 'Read', '<b>cart.ts</b>');
  await hook('after-tool', 'Read', '<b>cart.ts</b>', { failure: 'error' });
  await hook('before-tool', 'Bash', 'npm test');
  await panel.open();
  await expect(page.getByRole('list', { name: 'Chats' })).toContainText(/Bash: npm test, \d+ s/);

  await panel.status.getByRole('button', { name: /Bash: npm test/ }).click();
  const calls = page.getByRole('dialog').getByRole('listitem');
  await expect(calls).toHaveText([/Read <b>cart.ts<\/b>/, /Bash npm test/]);
  await hook('after-tool', 'Bash', 'npm test');
  await expect(calls.last().getByRole('img')).toHaveAccessibleName('done');
  await page.keyboard.press('Escape');
  await hook('before-tool', 'Bash', 'npm run build -- --filter some-very-long-package-name '.repeat(9));

  await panel.status.getByRole('button', { name: 'Interrupt' }).click();
  await expect(page.getByText('The agent stops before its next tool')).toBeVisible();
  expect(await hook('before-tool', 'Bash', 'rm -r dist')).toHaveProperty('interrupt');

  const other = await workingChat('Search');
  await other('before-tool', 'Grep', 'cart');
  await expect(page.getByRole('list', { name: 'Chats' })).toContainText('Grep: cart');
  await panel.click('Pause all');
  await panel.click('Interrupt too');
  await expect(page.getByText('1 will stop before the next tool.')).toBeVisible();
  expect(await other('after-tool', 'Grep', 'cart')).toHaveProperty('interrupt');
});
