import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { commit, git, write } from '../triggers/git.ts';
import { expect, test } from './fixtures.ts';

test('a trigger is added, fired, edited, paused and removed', async ({ hub, panel, page }) => {
  const agent = await hub.agent('Release');
  await panel.open('page=triggers');
  await panel.click('Add a trigger');
  await page.getByLabel('Name').fill('Deploys');
  await page.getByRole('radio', { name: 'Webhook' }).click();
  await page.getByText('Filters').click();
  await page.getByLabel('Regular expression').fill('(');
  await panel.click('Save');
  await expect(page.getByRole('alert')).toContainText('Regular expression must be a regular expression.');
  await page.getByLabel('Regular expression').fill('failed');
  await panel.click('Save');

  await expect(page.locator('dialog code')).toHaveCount(2);
  const [url, secret] = await page.locator('dialog code').allTextContents();
  const body = '<b>deploy failed</b>';
  const headers = {
    'x-hub-signature-256': `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`,
  };
  await panel.click('Close');
  await panel.menu('Actions for Deploys', 'Edit');
  await page.getByLabel('Your instruction').fill('Roll back.');
  await panel.click('Save');
  await expect(page.locator('dialog')).toHaveCount(0);
  await fetch(url, { method: 'POST', body, headers });
  expect(await agent.report('Ready')).toMatch(/Roll back\..*deploy failed/s);

  await page.getByRole('switch', { name: 'Deploys is on' }).click();
  await expect(page.getByRole('switch', { name: 'Deploys is on' })).not.toBeChecked();
  await fetch(url, { method: 'POST', body: 'late', headers });
  await panel.menu('Actions for Deploys', 'Fire a test');
  await panel.menu('Actions for Deploys', 'History');
  await expect(page.locator('dialog .row')).toHaveText([
    /test event.*Queued/,
    /<b>deploy failed<\/b>.*Delivered/,
  ]);
  await page.keyboard.press('Escape');
  await panel.menu('Actions for Deploys', 'Remove');
  await panel.click('Remove');
  await expect(page.getByText('No triggers yet')).toBeVisible();
});

test('a trigger whose chat has ended says so, and is sent to another', async ({ hub, panel, page }) => {
  const [next, ended] = [await hub.agent('Next'), await hub.agent('Ended')];
  const target = { token: ended.token };
  await hub.post('/api/triggers', { name: 'Deploys', source: { type: 'webhook' }, target });
  await hub.post('/api/session/end', target);
  await panel.open('page=triggers');
  await expect(page.getByText('its events are refused')).toBeVisible();
  await panel.menu('Actions for Deploys', 'Edit');
  await expect(page.getByLabel('Send it to')).toHaveValue(ended.token);
  await page.getByLabel('Send it to').selectOption(next.token);
  await panel.click('Save');
  await expect(page.getByText('to Next')).toBeVisible();
  await expect(page.getByText('its events are refused')).toBeHidden();
});

test('a wrong value in a folded part of a form is brought into view', async ({ panel, page }) => {
  await panel.open('page=triggers');
  await panel.click('Start a run');
  await page.getByLabel('Task', { exact: true }).fill('Fix the tests');
  await page.getByLabel('Folder of the git repository').fill('/code/shop');
  await page.getByText('Permissions and limits').click();
  await page.getByLabel('Automatic turns').fill('0');
  await page.getByText('Permissions and limits').click();
  await page.getByLabel('Task', { exact: true }).focus();
  await page.locator('dialog [type=submit]').click();
  await expect(page.getByLabel('Automatic turns')).toBeVisible();
});

test('a listener that lost its port can be turned off', async ({ hub, panel, page }) => {
  const { listener } = await hub.post('/api/triggers/listener', { address: { host: '127.0.0.1', port: 0 } });
  await hub.killHub();
  const other = createServer()
    .listen(Number(new URL(listener.url).port), '127.0.0.1')
    .unref();
  await once(other, 'listening');
  await hub.startHub();
  await panel.open('page=triggers');
  await expect(page.getByText('EADDRINUSE')).toBeVisible();
  await page.getByRole('switch', { name: 'Webhooks from outside' }).click();
  await expect.poll(async () => (await hub.get('/api/triggers')).listener).toEqual({});
  other.close();
});

test('a run that is started in the panel shows its activity, and Stop stops it', async ({
  hub,
  panel,
  page,
}) => {
  const folder = hub.makeFolder('shop');
  git(folder, 'init');
  commit(folder, 'a.txt', 'a');
  const line = { type: 'assistant', timestamp_ms: 1, message: { content: [{ text: 'Reading the tests' }] } };
  write(
    hub.root,
    '.local/bin/cursor-agent',
    `#!/bin/sh\necho '${JSON.stringify(line)}'\nexec sleep 600`,
    0o755,
  );
  // A cursor-agent that the developer has installed must not be found first.
  const spec = { agent: 'cursor-agent', binary: `${hub.root}/.local/bin/cursor-agent` };
  await page.route('**/api/runs/queue', (route) =>
    route.continue({
      postData: route.request().postData() ? { ...route.request().postDataJSON(), ...spec } : undefined,
    }),
  );

  await panel.open('page=triggers');
  await panel.click('Start a run');
  await page.getByLabel('Task', { exact: true }).fill('Fix the tests');
  await page.getByLabel('Folder of the git repository').fill(folder);
  await page.keyboard.press('Enter');
  await expect(panel.title).toHaveText('Fix the tests');
  await expect(panel.details.getByRole('region', { name: 'Activity' })).toHaveText('Reading the tests');
  await panel.click('Stop');
  await expect(panel.log).toContainText('You stopped the run');
});

test('a report that links to a pull request offers a shepherd for it', async ({ hub, panel, page }) => {
  const workspace = hub.makeFolder('shop');
  const agent = await hub.agent('Checkout', { workspace });
  void agent.report('Opened https://github.com/acme/shop/pull/12');
  await panel.open(`session=${agent.token}`);
  await panel.click('Shepherd acme/shop#12');
  await expect(page.getByRole('textbox', { name: 'Pull request' })).toHaveValue('acme/shop#12');
  await expect(page.getByLabel('Folder of the git repository')).toHaveValue(workspace);
});
