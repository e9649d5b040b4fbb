import AxeBuilder from '@axe-core/playwright';
import { FAILING_PROJECT, FIXED_SUM, Project, SUM_TEST } from '../support/project.ts';
import { expect, test } from './fixtures.ts';

async function agentIn(hub, files) {
  const project = new Project(hub.makeFolder('shop'), files).commit();
  return { project, agent: await hub.agent('Sums', { workspace: project.root }) };
}

async function expectAccessible(page) {
  const { violations } = await new AxeBuilder({ page }).disableRules('color-contrast').analyze();
  expect(violations.map(({ id, nodes }) => `${id} ${nodes[0].html}`)).toEqual([]);
}

test('/goal suggests its terms, a skipped test brings the card, and its changes can be accepted', async ({
  hub,
  panel,
  page,
}) => {
  const { project, agent } = await agentIn(hub, FAILING_PROJECT);
  await panel.open();
  const told = agent.report('Ready');
  await panel.send('/goal Make the tests pass');
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByLabel('Verifier commands')).toHaveValue('npm test');
  await expect(dialog.getByRole('switch', { name: 'Protect the tests' })).toBeChecked();
  await expect(dialog).toContainText('runs the agent’s code as you');
  await expectAccessible(page);
  await panel.click('Approve and start');
  expect(await told).toContain('Changing an existing test');

  project.write({ 'test/sum.test.js': SUM_TEST.replace("test('adds'", "test.skip('adds'") });
  const held = agent.report('Done', { status: 'done' });
  await panel.click('Show the card');
  await expect(dialog).toContainText("+test.skip('adds'");
  await expectAccessible(page);
  await panel.click('Copy as Markdown');
  await expect.poll(panel.clipboard).toContain('## Blocked: Make the tests pass');

  await panel.click('Accept the changes…');
  await expect(dialog).toContainText(/Accept these changes.*test.sum\.test\.js/);
  await panel.click('Accept and go on');
  await held;
  project.write({ 'src/sum.js': FIXED_SUM });
  agent.report('Fixed', { status: 'done' });
  await expect(panel.status).toContainText('the verifier passed');
});

test("the agent's proposal waits for approval, and an unclear checklist for a choice", async ({
  hub,
  panel,
  page,
}) => {
  const { agent, project } = await agentIn(hub, {
    'a_进行中_1.md': '- [x] Cart\n- [ ] Refunds\n',
    'b_进行中_1.md': '- [ ] Other\n',
  });
  await panel.open();
  agent.report('Planned', { proposeGoal: { text: 'Ship refunds', verify: ['make check #\u202e\u200b'] } });
  await panel.status.getByRole('button', { name: 'Review' }).click();
  await expect(page.getByLabel('Verifier commands')).toHaveValue('make check #\\u202e\\u200b');
  await hub.post('/api/goal/decline', { token: agent.token });
  await expect(page.getByRole('dialog')).toHaveCount(0);
  agent.report('Planned again', { proposeGoal: { text: 'Ship refunds soon', verify: ['make check'] } });
  await expect(panel.status).toContainText('Ship refunds soon');
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await panel.click('Decline');
  await expect(panel.status).not.toContainText('Ship refunds');

  await page.getByRole('tab', { name: 'Goal' }).click();
  await expect(panel.details).toContainText('Is one of these this chat’s checklist?');
  await panel.details.getByRole('button', { name: 'Follow', exact: true }).first().click();
  await expect(panel.details).toContainText(/1 \/ 2.*Next · Refunds/);
  await expectAccessible(page);

  project.write({ 'a_进行中_1.md': '- [x] Cart\n' });
  await page.reload();
  await page.getByRole('tab', { name: 'Goal' }).click();
  await expect(panel.details).toContainText('deleted or reworded: "Refunds"');
  await panel.click('Accept the list as it is');
  await expect(panel.details).not.toContainText('deleted or reworded');
});

test('a custom mode stands beside the others, and the context tab shows what was sent', async ({
  hub,
  panel,
  page,
}) => {
  const { agent } = await agentIn(hub, {
    '.pchat/modes/TDD.md': '1. Red: write a failing test\n2. Green: make it pass\n',
    '.cursor/rules/release.mdc': '---\ndescription: Publish a release\n---\nTag it first.',
  });
  await panel.open();
  const first = agent.report('Ready', { playbooks: ['release'] });
  await page.getByRole('radio', { name: 'TDD' }).click();
  await expect(page.locator('[aria-current=step]')).toContainText('Red');
  await panel.send('Cut the release');
  const result = await first;

  await page.getByRole('tab', { name: 'Context' }).click();
  await expect(page.locator('.layer .fact > :first-child')).toHaveText([
    'Marker',
    'Catalog',
    'Playbooks',
    'Frame',
    'Message',
  ]);
  await panel.click('Copy the whole result');
  await expect.poll(panel.clipboard).toBe(result);
  await expectAccessible(page);

  const second = agent.report('Released');
  await hub.untilWaiting(agent.token);
  await panel.click('Move to a new chat');
  await page.getByRole('dialog').getByRole('button', { name: 'Move to a new chat' }).click();
  expect(await second).toMatch(/^\[RELEASED\]/);
  await expect(page.getByRole('dialog')).toContainText(`Continue persistent chat ${agent.token}`);
});
