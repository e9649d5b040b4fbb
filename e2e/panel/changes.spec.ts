import { existsSync, readFileSync } from 'node:fs';
import AxeBuilder from '@axe-core/playwright';
import { Project } from '../support/project.ts';
import { expect, test } from './fixtures.ts';

const CART = 'export function total(items) {\n  return items.length;\n}\n';

/** An agent that has joined, with its first point saved. */
async function agentIn(hub, files) {
  const project = new Project(hub.makeFolder('shop'), files).commit();
  const agent = await hub.agent('Shop', { workspace: project.root });
  await hub.get('/api/changes', { token: agent.token });
  return { project, agent };
}

test('a round shows its changes beside its report, takes comments, and is undone after a preview', async ({
  hub,
  panel,
  page,
}) => {
  const { project, agent } = await agentIn(hub, { 'src/cart.js': CART, 'notes/plan.md': 'The plan\n' });
  project.write({ 'src/cart.js': CART.replace('items.length', '"<b>0</b>"') });
  await hub.converse(agent, 1, () => 'Changed the total');
  project.write({ notes: null }).commit();
  const told = agent.report('Tidied up');
  await panel.open();

  await panel.log.getByRole('button', { name: '1 file +1 −1' }).click();
  const cart = page.getByRole('article', { name: 'src/cart.js' });
  await expect(cart).toContainText('return "<b>0</b>";');
  await expect(cart.locator('.code-keyword').first()).toHaveText('export');
  await expect(page.getByRole('article')).toHaveCount(1);
  await page.getByRole('radio', { name: 'Split' }).check();
  await expect(cart.getByRole('row').filter({ hasText: 'items.length' })).toContainText('<b>');
  await cart.getByRole('button', { name: 'Comment on line 2' }).last().click();
  await page.keyboard.type('Add up the prices.');
  await page.reload();
  await page.getByRole('tab', { name: 'Changes' }).click();
  await expect(cart.getByRole('textbox')).toHaveValue('Add up the prices.');

  await page.getByRole('combobox', { name: 'Show' }).selectOption('Since the start');
  await expect(page.getByRole('navigation', { name: 'Changed files' })).toContainText('plan.md');
  const { violations } = await new AxeBuilder({ page }).disableRules('color-contrast').analyze();
  expect(violations.map(({ id, nodes }) => `${id} ${nodes[0].html}`)).toEqual([]);
  await panel.click('Undo notes/plan.md…');
  await expect(page.getByRole('dialog')).toContainText(/1 commit made since.*notes\/plan.mdbrought back/);
  expect(existsSync(project.path('notes'))).toBe(false);
  await panel.click('Undo 1 file');
  await expect(page.getByRole('article')).toHaveCount(1);
  expect(readFileSync(project.path('notes/plan.md'), 'utf8')).toBe('The plan\n');
  await panel.click('Undo that');
  await expect(page.getByRole('article')).toHaveCount(2);

  await panel.click('Send to the agent · 1 comment');
  expect(await told).toMatch(
    /plan.md: brought back.*src\/cart.js:2\n> return "<b>0<\/b>";\nAdd up the prices.$/s,
  );
  await expect(panel.mine.last()).toContainText('Add up the prices.');

  project.write({ 'src/tax.js': 'export const TAX = 0;\n' });
  await expect.poll(async () => (await hub.get('/api/changes', { token: agent.token })).seen).not.toBe(null);
  void agent.report('Added tax');
  await expect(page.getByRole('tab', { name: 'Changes' })).toHaveAttribute('data-unseen', 'true');
  await page.getByRole('tab', { name: 'Changes' }).click();
  await expect(page.getByRole('combobox', { name: 'Show' })).toHaveValue('seen');
  await expect(page.getByRole('article')).toHaveAccessibleName('src/tax.js');
});

test('a huge diff, a lock file and thousands of files render only what is in view', async ({
  hub,
  panel,
  page,
}) => {
  const { project, agent } = await agentIn(hub, { '.env': 'KEY=1' });
  const lines = (count) => Array.from({ length: count }, (_, at) => `const line${at} = ${at};\n`).join('');
  const many = Array.from({ length: 2000 }, (_, at) => [`many/${1000 + at}.txt`, `${at}\n`]);
  project.write({ 'a.lock': lines(30_000), 'big.js': lines(20_000), ...Object.fromEntries(many) });
  void agent.report('Generated');
  await hub.agent('Neighbour', { workspace: project.root });
  await panel.open();
  await panel.row('Shop').click();
  await page.getByRole('tab', { name: 'Changes' }).click();

  await expect(page.getByText('2,002 files')).toBeVisible();
  await expect(page.getByRole('article', { name: 'a.lock' })).toContainText('Show the diff');
  await expect(page.getByText('shared with “Neighbour”')).toBeVisible();
  await expect(page.getByText('1 file not saved')).toBeVisible();
  await panel.click('Show more (19,601 lines left)');
  await expect(page.getByRole('article', { name: 'big.js' })).toContainText('line798 = 798');
  expect(await page.locator('.changes tr, .changes nav button').count()).toBeLessThan(1000);
  await page.getByRole('button', { name: '1005.txt' }).first().click();
  await expect(page.getByRole('article', { name: 'many/1005.txt' })).toBeInViewport();
});
