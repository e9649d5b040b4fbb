import AxeBuilder from '@axe-core/playwright';
import { Project } from '../support/project.ts';
import { expect, test } from './fixtures.ts';

test('the morning report is offered on return, outlives a reload, stays true, and leaves no chat out', async ({
  hub,
  panel,
  page,
}) => {
  const project = new Project(hub.makeFolder('shop'), { 'a.js': 'a\n' });
  const finisher = await hub.agent('Sums', { workspace: project.root });
  await hub.get('/api/changes', { token: finisher.token });
  project.write({ 'a.js': 'b\nc\n' });
  const woken = finisher.report('The sums are right', { status: 'done' });
  await hub.untilWaiting(finisher.token);
  await hub.reply(finisher.token, 'One more thing');
  await woken;
  const dead = await hub.agent('Docs', { client: 'codex-mcp-client' });
  await dead.leave();
  await hub.until(dead.token, ({ badge }) => badge === 'off');

  await page.addInitScript(() => {
    localStorage['pchat.last-seen'] ??= Date.now() - 3_600_000;
  });
  await panel.open();
  await panel.click('Open the report');
  await page.reload();
  await expect(page.getByRole('combobox', { name: 'Period' })).toContainText('Since you left');
  const sums = page.getByRole('article', { name: 'Sums' });
  await expect(sums).toContainText(/Working.*Finished The sums are right.*1 file\+2−1/);
  await expect(page.getByRole('article').first()).toContainText(/Docs.*OFF.*Needs you/);
  await expect(page.getByRole('img', { name: /Working.*OFF/ })).toBeVisible();
  const { violations } = await new AxeBuilder({ page }).disableRules('color-contrast').analyze();
  expect(violations.map(({ id, nodes }) => `${id} ${nodes[0].html}`)).toEqual([]);

  void finisher.report('Round **up** or down?', { status: 'question' });
  await expect(sums).toContainText('Needs you Round up or down?');
  const { stdout } = await hub.run(['status', '--since', '1h']);
  expect(stdout).toMatch(
    /Sums \(Waiting for you\)\n.*Round .*up.* or down\?\n.*sums are right\n.*1 file \+2 −1/,
  );
  expect(await hub.run(['status', '--since', 'last night'])).toMatchObject({ code: 2 });
  await sums.getByRole('button', { name: /1 file/ }).click();
  await expect(page.getByRole('article', { name: 'a.js' })).toBeVisible();
});
