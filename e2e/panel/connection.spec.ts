import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { expect, test } from './fixtures.ts';
import { panelOf } from './panel.ts';

test('a browser is shown how to sign in, then stays signed in with no secret in its address', async ({
  hub,
  panel,
  page,
}) => {
  await hub.agent('Alpha');
  const beta = await hub.agent('Beta');
  await page.goto(`${hub.url}/#ticket=spent`);
  await expect(page.getByText('pchat open', { exact: true })).toBeVisible();
  await expect(page.getByRole('alert')).toContainText('Run “pchat open” for a new one');

  const { ticket } = await hub.post('/api/tickets', {});
  await page.goto(`${hub.url}/#ticket=${ticket}&session=${beta.token}`);
  await expect(panel.title).toHaveText('Beta');
  await expect(page).toHaveURL(`${hub.url}/`);
  await Promise.all([page.waitForResponse('**/api/tickets/redeem'), page.goto(`${hub.url}/#key=wrong`)]);
  await page.reload();
  await expect(panel.title).toHaveText('Beta');

  await page.goto(`${hub.url}/#page=settings&shell=vibrancy`);
  await expect(page.getByRole('heading', { name: 'Settings' })).toBeVisible();
  await expect(page.locator('body')).toHaveCSS('background-color', 'rgba(0, 0, 0, 0)');
});

test("a browser never keeps the hub's key, and is signed out at once from another's Settings", async ({
  hub,
  page,
  browser,
}) => {
  await page.goto(`${hub.url}/#key=${hub.key}&page=settings`);
  await expect(page.getByText('this one')).toBeVisible();
  const other = await browser.newPage();
  await other.goto(`${hub.url}/icon.svg`);
  await other.evaluate((key) => localStorage.setItem('pchat.key', JSON.stringify(key)), hub.key);
  await other.goto(`${hub.url}/#page=settings`);
  await expect(other.getByText('this one')).toBeVisible();
  for (const each of [page, other])
    expect(await each.evaluate(() => JSON.stringify(localStorage))).not.toContain(hub.key);

  const signOut = page.getByRole('button', { name: 'Sign out' });
  await expect(signOut).toHaveCount(2);
  await signOut.last().click();
  await expect(other.getByRole('heading', { name: 'Sign in to Persistent Chat' })).toBeVisible();
  await other.close();
  await expect(signOut).toHaveCount(1);
  await signOut.click();
  await expect(page.getByRole('heading', { name: 'Sign in to Persistent Chat' })).toBeVisible();
});

test('it works through a forwarded port, from the link that the hub printed', async ({
  hub,
  panel,
  page,
}) => {
  const agent = await hub.agent('Remote');
  const forward = createServer((near) => {
    const far = connect(Number(new URL(hub.url).port), '127.0.0.1');
    near
      .on('error', () => far.destroy())
      .pipe(far)
      .on('error', () => near.destroy())
      .pipe(near);
  });
  await once(forward.listen(0, '127.0.0.1').unref(), 'listening');
  await page.goto(`http://127.0.0.1:${forward.address().port}/`);
  await page.getByLabel('Or paste the link').fill(JSON.parse((await hub.run(['open', '--json'])).stdout).url);
  await panel.click('Sign in');
  await panel.send('from afar');
  expect(await agent.report('Ready')).toMatch(/\nfrom afar$/);
  forward.close();
});

test('with the hub killed it says so, comes back by itself, and keeps selection, scroll and draft', async ({
  hub,
  panel,
  page,
}) => {
  await hub.agent('Alpha');
  const beta = await hub.agent('Beta');
  await hub.converse(beta, 40);
  await panel.open();
  await panel.row('Beta').click();
  await expect(panel.log.getByText('Report 39')).toBeInViewport();

  await hub.killHub();
  await expect(page.getByText('The hub is not answering')).toBeVisible();
  await expect(panel.details).toContainText('Unknown while offline');
  await panel.send('written while it was down');
  await expect(panel.mine.last()).toContainText('Not sent yet');
  await panel.reply.fill('a draft');
  await panel.log.evaluate((log) => log.scrollTo(0, 600));
  await expect(page.getByRole('button', { name: 'Latest' })).toBeVisible();

  await hub.restartHub();
  await expect(page.getByText('The hub is not answering')).toBeHidden();
  await expect(panel.mine.last()).toContainText('Queued');
  await expect(panel.title).toHaveText('Beta');
  await expect(panel.reply).toHaveValue('a draft');
  await expect(panel.log).toHaveJSProperty('scrollTop', 600);
  expect((await hub.texts(beta, 'user')).filter((text) => text.startsWith('written'))).toHaveLength(1);
});

test('ten tabs share one stream and all stay live, also when the first closes', async ({ hub, context }) => {
  const agent = await hub.agent('Before');
  let streams = 0;
  context.on('request', (request) => {
    if (request.url().endsWith('/api/events')) streams += 1;
  });
  const tabs = [];
  for (let count = 0; count < 10; count += 1) {
    tabs.push(panelOf(await context.newPage(), hub));
    await tabs.at(-1).open();
  }
  const renameEverywhere = async (title) => {
    await hub.post('/api/session/rename', { token: agent.token, title });
    for (const tab of tabs) await expect(tab.title).toHaveText(title);
  };
  await renameEverywhere('During');
  expect(streams).toBe(1);
  await tabs.shift().page.close();
  await renameEverywhere('After');
  await tabs.at(-1).send('from the last tab');
  await expect(tabs[0].mine).toContainText('from the last tab');
});

test('a tab left open from before an upgrade does not keep the stream from a new one', async ({
  hub,
  panel,
  context,
}) => {
  await hub.agent('Checkout');
  const old = await context.newPage();
  await old.goto(`${hub.url}/icon.svg`);
  // Such a tab holds this lock, and passes events on in a form that is no longer read.
  await old.evaluate(
    () => new Promise((held) => navigator.locks.request('pchat.stream', () => new Promise(() => held()))),
  );
  await panel.open();
  await expect(panel.title).toHaveText('Checkout');
});

test('an idle panel makes no requests', async ({ hub, panel, page }) => {
  const agent = await hub.agent('Checkout');
  agent.report('Ready');
  await page.clock.install();
  // The details load after the conversation.
  const details = ['runs/show', 'session/activity'].map((path) => page.waitForRequest(`**/api/${path}?*`));
  await Promise.all([hub.untilWaiting(agent.token).then(() => panel.open()), ...details]);
  await expect(panel.log).toContainText('Ready');
  const requested = [];
  page.on('request', (request) => requested.push(new URL(request.url()).pathname));
  await page.clock.runFor('10:00');
  await page.evaluate(() => fetch('/api/health'));
  await expect.poll(() => requested).toEqual(['/api/health']);
});
