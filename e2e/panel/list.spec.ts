import { expect, test } from './fixtures.ts';

test('a question elsewhere moves nothing while the person types, and one key goes to it', async ({
  hub,
  panel,
  page,
}) => {
  const [alpha, , gamma] = [await hub.agent('Alpha'), await hub.agent('Beta'), await hub.agent('Gamma')];
  await hub.post('/api/session/config', {
    token: alpha.token,
    sessionAutoContinue: true,
    autoContinueDelayMs: 0,
  });
  await panel.open();
  await Promise.all([page.waitForResponse('**/typing'), panel.reply.pressSequentially('still typing')]);
  const automatic = alpha.report('Step one');
  await hub.untilWaiting(alpha.token);
  const answer = gamma.report('Delete 21 files?', { options: ['Delete', 'Keep'] });
  await expect(panel.row('Gamma')).toContainText('Question');

  await expect(panel.rows).toContainText(['Alpha', 'Beta', 'Gamma']);
  await expect(panel.title).toHaveText('Alpha');
  await expect(panel.reply).toBeFocused();
  await expect(page).toHaveTitle('(1) Persistent Chat');
  await expect(panel.status).toContainText('Held while you type');
  expect(await hub.texts(alpha, 'auto')).toEqual([]);
  await Promise.all([page.waitForResponse('**/typing'), panel.reply.fill('')]);
  expect(await automatic).toMatch(/^\[AUTO_CONTINUE\]/);

  await page.getByRole('radio', { name: 'Needs me 1' }).check();
  await page.keyboard.press('ControlOrMeta+j');
  await expect(panel.title).toHaveText('Gamma');
  await expect(panel.rows).toHaveCount(1);
  await expect(page.getByRole('button', { name: 'Keep building' })).toBeDisabled();
  await panel.click('Keep');
  expect(await answer).toMatch(/\nKeep$/);
});

test('each row tells the truth about its agent', async ({ hub, panel, page }) => {
  const agents = {};
  for (const name of ['Working', 'Waiting', 'Auto', 'Done', 'Blocked']) {
    agents[name] = await hub.agent(`Chat ${Object.keys(agents).length}`, {
      planLabel: 'v2',
      workspace: '/code/shop',
    });
  }
  await hub.post('/api/session/config', {
    token: agents.Auto.token,
    sessionAutoContinue: true,
    autoContinueDelayMs: 600_000,
  });
  agents.Waiting.report('Idle');
  agents.Auto.report('Going on');
  agents.Done.report('All green', { status: 'done' });
  agents.Blocked.report('No database', { status: 'blocked' });
  await panel.open();
  await expect(panel.rows.locator('.pill')).toHaveText(Object.keys(agents));
  await expect(panel.rows.first()).toContainText('v2 · shop · Claude Code · Review');

  await page.keyboard.press('Alt+ArrowDown');
  await expect(panel.title).toHaveText('Chat 1');
  await panel.click('Pause all');
  await expect(panel.rows.getByRole('img', { name: 'Paused' })).toHaveCount(5);
  await expect(page.getByText('All is paused.')).toBeVisible();
  await panel.click('Resume all');
  await expect(panel.rows.getByRole('img', { name: 'Paused' })).toHaveCount(0);
  await expect(panel.row('Chat 2')).toContainText('Auto');
  await expect(panel.row('Chat 4')).toContainText('Blocked');
});

test('in a long list, the jump to a chat brings its row into view', async ({ hub, panel, page }) => {
  for (let number = 0; number < 60; number += 1) await hub.agent(`Chat ${number}`);
  (await hub.agent('Last')).report('Which one?', { status: 'question' });
  await panel.open();
  await panel.click('1 needs you');
  await expect(panel.row('Last')).toBeInViewport({ ratio: 1 });
  expect(await panel.rows.count()).toBeLessThan(40);
  await panel.row('Last').focus();
  await page.keyboard.press('ArrowUp');
  await expect(panel.row('Chat 59')).toBeFocused();
});

test('search finds titles and old messages, and shows a hit in its place', async ({ hub, panel, page }) => {
  await hub.agent('Payments');
  const docs = await hub.agent('Docs');
  await hub.converse(docs, 60, (round) =>
    round === 5 ? '竞态出在优惠券请求 (Payments)' : `Report ${round}`,
  );
  await panel.open();
  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('payments');
  await expect(panel.rows).toContainText(['Payments']);
  await expect(panel.rows).toHaveCount(1);

  await page.getByRole('searchbox').fill('优惠券 (PAY');
  await page.getByRole('list', { name: 'Messages' }).getByRole('button').click();
  await expect(panel.title).toHaveText('Docs');
  await expect(panel.log.getByText('竞态出在优惠券请求')).toBeInViewport();
  await expect(panel.log).toContainText('Report 6');
  await panel.click('Back to the latest');
  await expect(panel.log.getByText('Report 59')).toBeInViewport();

  await page.getByRole('searchbox').fill('no such thing');
  await expect(page.getByText('Nothing matches')).toBeVisible();
});

test('a hit deep in a long message is in view, and the list shows no Markdown marks', async ({
  hub,
  panel,
  page,
}) => {
  const agent = await hub.agent('Logs');
  await hub.reply(agent.token, `${'A line of the log.\n'.repeat(300)}It ran out of **memory**.`);
  await agent.report('Read it.');
  agent.report('Raise the **heap** of `node` for src/**/*.ts?', { options: ['Yes', 'No'] });
  await panel.open();
  await expect(panel.row('Logs')).toContainText('Raise the heap of node for src/**/*.ts?');

  await page.getByRole('searchbox').fill('memory');
  const hit = page.getByRole('list', { name: 'Messages' }).getByRole('button');
  await expect(hit).toContainText('out of memory.');
  await hit.click();
  await expect(panel.log).toContainText('out of **memory**');
  // The word is in the message's last line.
  await expect(panel.mine.locator('.message-meta')).toBeInViewport();
});

test('a new chat takes over an old token and gives the line that joins it', async ({ hub, panel, page }) => {
  await hub.agent('Alpha');
  await panel.open();
  await panel.menu('More', 'Copy the start prompt');
  await expect.poll(panel.clipboard).toContain('Start a persistent chat');

  await panel.menu('More', 'New chat');
  await page.getByLabel('Title').fill('Migrated');
  await page.getByLabel('Token from').fill('ct_123');
  await panel.click('Create');
  await expect(page.getByRole('alert')).toContainText('8 lower-case hex digits');
  await page.getByLabel('Token from').fill('ct_0123abcd');
  await panel.click('Create');
  await expect(panel.title).toHaveText('Migrated');
  await expect(panel.status).toContainText('Continue persistent chat ct_0123abcd');
  await expect(page.getByRole('link', { name: 'Open in Cursor' })).toHaveAttribute(
    'href',
    /^cursor:.*ct_0123abcd/,
  );

  await hub.agent('Migrated', { 'pchat-token': 'ct_0123abcd' });
  await expect(panel.row('Migrated')).toContainText('Working');
});

test('clean up archives what has ended, with undo', async ({ hub, panel, page }) => {
  const old = await hub.agent('Old');
  await hub.agent('Current');
  await hub.post('/api/session/end', { token: old.token });
  await page.clock.install();
  await panel.open();
  await expect(panel.rows).toHaveCount(2);
  // A paused clock keeps the toast, and would keep a menu that is still loading from showing.
  await expect(page.getByRole('button', { name: 'More', exact: true })).toBeEnabled();
  await page.clock.pauseAt(Date.now() + 600_000);
  await panel.menu('More', 'Clean up');
  await expect(panel.rows).toHaveCount(1);
  await panel.click('Undo');
  await page.clock.resume();
  await expect(panel.rows).toContainText(['Old', 'Current']);

  await panel.click('Archive');
  await expect(panel.rows).toHaveCount(1);
  await panel.menu('More', 'Archived chats');
  await page.getByRole('dialog').getByRole('button', { name: 'Restore' }).click();
  await expect(panel.rows).toContainText(['Old', 'Current']);
});
