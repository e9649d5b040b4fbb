import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { commit, git, write } from '../triggers/git.ts';
import { expect, test } from './fixtures.ts';

/** In the place of cursor-agent: it writes a file named by the last word of its task, once `go` exists. */
const agentWaitingFor = (go) => `#!/bin/sh
name=$(awk 'END { print $NF }')
until [ -e '${go}' ]; do sleep 0.05; done
echo done > "$name"
echo '{"type":"result","session_id":"chat-1","result":"Written."}'
`;

test('a checklist becomes tasks, which are merged, kept and discarded', async ({ hub, panel, page }) => {
  const [folder, bin] = [hub.makeFolder('shop'), hub.makeFolder('bin')];
  git(folder, 'init', '--initial-branch=main');
  commit(folder, 'README.md', 'Shop');
  write(bin, 'agent', agentWaitingFor(join(bin, 'go')), 0o755);
  await page.route('**/api/runs/queue', (route) =>
    route.continue({ postData: { ...route.request().postDataJSON(), binary: join(bin, 'agent') } }),
  );
  const row = (title) => page.locator('.list-row', { hasText: title });

  await panel.open();
  await panel.click('Chats');
  await panel.click('New task');
  await page
    .getByLabel('Task', { exact: true })
    .fill('- [x] Plan it\n- [ ] Add cart\n- [ ] Add tax\n- [ ] Add ads');
  await expect(page.getByRole('list', { name: 'Tasks' }).getByRole('listitem')).toHaveText([
    'Add cart',
    'Add tax',
    'Add ads',
  ]);
  await page.getByRole('radio', { name: 'As one task' }).click();
  await expect(page.locator('dialog [type=submit]')).toHaveText('Start');
  await page.getByRole('radio', { name: 'One after another' }).click();
  await page.getByRole('combobox', { name: 'Agent' }).selectOption('cursor-agent');
  await page.getByLabel('Folder of the git repository').fill('~/shop');
  await page.getByLabel('Verify commands').fill('test -e cart');
  await panel.click('Start 3 tasks');

  await expect(row('Add cart')).toContainText('Working');
  await expect(row('Add tax')).toContainText('Queued');
  await row('Add tax').click();
  await expect(page.locator('.chat-foot')).toContainText('Waiting for the task before it');
  write(bin, 'go', '');
  await expect(row('Add ads')).toContainText('Done', { timeout: 30_000 });

  await row('Add cart').click();
  await panel.click('Merge into main');
  await expect(row('Add cart')).toContainText('Merged');
  await row('Add tax').click();
  await panel.click('Keep the branch');
  await expect(row('Add tax')).toContainText('Kept');
  await row('Add ads').click();
  await panel.click('Discard');
  await page.locator('dialog [type=submit]').click();
  await expect(panel.log).toContainText('Discarded');
  expect(['cart', 'tax', 'ads'].filter((name) => existsSync(join(folder, name)))).toEqual(['cart']);
  expect(git(folder, 'branch', '--format=%(subject)', '--list', 'pchat/*')).toBe('Add tax');

  await page.reload();
  await panel.click('New task');
  await expect(page.getByLabel('Folder of the git repository')).toHaveValue(folder);
  await expect(page.getByRole('combobox', { name: 'Agent' })).toHaveValue('cursor-agent');
  await expect(page.getByLabel('Task', { exact: true })).toBeEmpty();
});
