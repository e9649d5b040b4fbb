// Each control that the person needs is there, and works.
import { placeStandIn } from '../brain/brain.ts';
import { FAILING_PROJECT, FIXED_SUM, Project } from '../support/project.ts';
import { expect, test } from './fixtures.ts';

test('Give up asks first and lifts the goal’s block, and a card outlasts a new checklist item', async ({
  hub,
  panel,
  page,
}) => {
  const list = 'sums_进行中_1.md';
  const project = new Project(hub.makeFolder('shop'), { ...FAILING_PROJECT, [list]: '- [ ] Add\n' }).commit();
  const agent = await hub.agent('Sums', { workspace: project.root });
  const { token } = agent;
  const setGoal = async () => {
    await hub.post('/api/goal', {
      token,
      text: 'Add up',
      verify: [{ command: 'node --test' }],
      maxRetries: 1,
    });
  };
  await panel.open();
  await page.getByRole('tab', { name: 'Goal' }).click();
  await setGoal();
  await agent.report('Ready');
  project.write({ [list]: '- [x] Add\n', 'test/sum.test.js': '' });
  const held = agent.report('Done', { status: 'done' });
  await expect(panel.status).toContainText('Blocked');
  await panel.click('Give up');
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('button', { name: 'Give up' }).click();
  await expect(panel.status).toContainText('The agent says it is done');

  project.write(FAILING_PROJECT);
  await setGoal();
  await held;
  project.write({ 'src/sum.js': FIXED_SUM });
  agent.report('Fixed', { status: 'done' });
  await expect(panel.status).toContainText('the verifier passed');
  project.write({ [list]: '- [x] Add\n- [ ] Subtract\n' });
  await page.reload();
  await page.getByRole('tab', { name: 'Goal' }).click();
  await expect(panel.details).toContainText('1 / 2');
  await panel.status.getByRole('button', { name: 'Show the card' }).click();
  await expect(dialog).toContainText(/Add up.*Completed/);
});

test('the brain takes its agent’s path, and More stays in reach with large text', async ({
  hub,
  panel,
  page,
}) => {
  const [gone] = await Promise.all([hub.agent('Gone', { client: 'cursor' }), hub.agent('Paused')]);
  await gone.leave();
  await hub.post('/api/session/pause', { paused: true });
  const asking = await hub.agent('Asking');
  await hub.post('/api/session/pause', { token: asking.token, paused: false });
  asking.report('Push?', { options: ['Yes', 'No'] });
  await hub.untilWaiting(asking.token);
  await hub.post('/api/brain', { port: 0, enabled: true });
  await panel.open('page=connect');

  // What a phone 390 px wide has left at 150% and at 200%.
  for (const width of [260, 195]) {
    await page.setViewportSize({ width, height: 600 });
    await expect.soft(page.getByRole('button', { name: 'More', exact: true })).toBeInViewport({ ratio: 1 });
  }

  await page.setViewportSize({ width: 1440, height: 880 });
  const card = page.getByRole('region', { name: 'OpenAI-compatible endpoint' });
  const agentPath = placeStandIn(hub);
  await card.getByRole('button', { name: 'Set the path' }).click();
  await page.getByRole('dialog').getByLabel('Program').fill(`"${agentPath}"`);
  await panel.click('Save');
  await expect(card).toContainText(agentPath);
  await expect(card).toContainText('Running');
  expect((await hub.get('/api/brain')).settings.agentPath).toBe(agentPath);
});
