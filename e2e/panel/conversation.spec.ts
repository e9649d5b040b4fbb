import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, test } from './fixtures.ts';

test('a report shows its tables, code, lists, links and next step', async ({ hub, panel }) => {
  const agent = await hub.agent('Checkout');
  const report =
    '**原因：**竞态\n\n| test | ms |\n|---|--:|\n| cart | 12 |\n\n```ts\nconst ready = true;\n```\n\n```diff\n-old\n+new\n```';
  const answer = agent.report(report, { nextStep: 'Fix the address test' });
  await panel.open();
  await expect(panel.log.getByRole('cell')).toHaveText(['cart', '12']);
  await expect(panel.log.getByRole('strong')).toHaveText('原因：');
  await expect(panel.log).toContainText('Fix the address test');
  const colourOf = (text) =>
    panel.log.getByText(text, { exact: true }).evaluate((each) => getComputedStyle(each).color);
  expect(await colourOf('const')).not.toBe(await colourOf('ready'));
  expect(await colourOf('old')).not.toBe(await colourOf('new'));
  await expect(panel.log.getByRole('cell', { name: '12' })).toHaveCSS('text-align', 'right');

  await panel.send('Go on');
  await answer;
  const next = agent.report(
    '- [x] README.md\n- [ ] ~/a, ~/b and ^[a-z][^1]\n\n3. www.example.com\n   见https://xn--pple-43d.com\n\n[^1]: A note',
  );
  await expect(panel.log.getByRole('listitem')).toHaveText([
    '☑ README.md',
    '☐ ~/a, ~/b and ^[a-z]1',
    /^www/,
    'A note',
  ]);
  await expect(panel.log.getByRole('link')).toHaveText(['www.example.com', 'https://xn--pple-43d.com']);
  await expect(panel.log.locator('ol[start="3"] br')).toHaveCount(1);

  await panel.send('Go on');
  await next;
  agent.report(`${'- '.repeat(60)}too deep\n\nand after it`);
  await expect(panel.log).toContainText('too deep and after it');
});

test('HTML, script links and remote images stay inert wherever they are shown', async ({
  hub,
  panel,
  page,
}) => {
  const html = '<img src=x onerror="window.ran=1"><script>window.ran=1</script>';
  const other = createServer((_, response) => response.end()).unref();
  await once(other.listen(0, '127.0.0.1'), 'listening');
  const remote = `http://127.0.0.1:${other.address().port}`;
  const hostile = `${html}\n\n[run](javascript:window.ran=1) [home](/#key=x) [app](cursor://x) ![pixel](${remote}/pixel.png) [docs](${remote}/docs)\n\n\`\`\`html\n${html}\n\`\`\`\n\n\`\`\`diff\n+${html}\n\`\`\``;
  const agent = await hub.agent(html);
  const requested = [];
  page.on('request', (request) => requested.push(request.url()));
  await panel.open();
  const answer = agent.report(hostile, { nextStep: html, options: [html] });
  await expect(panel.status).toContainText(html);
  const pasted = `${hostile} "quotes" \\ 🙂 `.repeat(60).trim();
  await panel.send(pasted);
  expect((await answer).endsWith(pasted)).toBe(true);
  await expect(panel.mine).toContainText('Sent');
  await panel.click('Show all');
  await expect(panel.mine).toContainText(pasted);
  await page.getByRole('searchbox').fill('onerror');
  await expect(page.locator('mark').first()).toBeVisible();

  await expect(panel.title).toHaveText(html);
  await expect(page.locator('main :is(img, script)')).toHaveCount(0);
  await expect(panel.log.getByRole('link')).toHaveText(['docs']);
  expect(await page.evaluate(() => window.ran)).toBeUndefined();
  expect(requested.filter((url) => !url.startsWith(hub.url))).toEqual([]);
  other.close();
});

test('runs of automatic rounds fold, leaving the last report in view', async ({ hub, panel }) => {
  const agent = await hub.agent('Checkout');
  await hub.post('/api/session/config', {
    token: agent.token,
    sessionAutoContinue: true,
    autoContinueDelayMs: 0,
  });
  await panel.open();
  for (const round of [0, 1, 2]) await agent.report(`Report ${round}`);
  agent.report('Finished', { status: 'done' });
  await expect(panel.log.getByRole('article')).toContainText(['Report 0', 'Finished']);
  await expect(panel.log.getByRole('article')).toHaveCount(2);
  await panel.click('3 automatic rounds (1–3)');
  await expect(panel.log.getByRole('article')).toHaveCount(4);
  await panel.log.locator('summary').first().click();
  await expect(panel.log.locator('details[open] p')).toBeVisible();
});

test('it follows the bottom only while the reader is there, and pages back to the start', async ({
  hub,
  panel,
  page,
}) => {
  const agent = await hub.agent('Checkout');
  await hub.converse(agent, 80);
  await panel.open();
  const said = (text) => panel.log.getByText(text, { exact: true });
  await expect(said('Report 79')).toBeInViewport();
  await expect(said('Report 0')).toHaveCount(0);
  await hub.converse(agent, 1, () => 'Followed');
  await expect(said('Followed')).toBeInViewport();

  // What is out of view is rendered after the first paint.
  await expect(said('Report 71')).toBeAttached();
  // Some of what is above goes, and more comes below. The browser's own scrolling must not pass for the reader's.
  await said('Followed').evaluate(async (last) => {
    const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const log = last.closest('[role=log]');
    await frame().then(frame);
    log.querySelector('article').style.display = 'none';
    last.style.marginBottom = '200px';
    log.dispatchEvent(new Event('scroll'));
  });
  await hub.converse(agent, 1, () => 'Still followed');
  await expect(said('Still followed')).toBeInViewport();
  await panel.log.evaluate((log) => log.scrollTo(0, 0));
  await expect(said('Report 45')).toBeAttached();
  await expect(said('Report 71')).toBeInViewport();
  const place = await said('Report 71').boundingBox();
  await hub.converse(agent, 1, () => 'Not followed');
  await expect(said('Not followed')).toBeAttached();
  expect(await said('Report 71').boundingBox()).toEqual(place);

  await expect(async () => {
    await panel.log.evaluate((log) => log.scrollTo(0, 0));
    await expect(said('Report 0')).toBeInViewport({ timeout: 500 });
  }).toPass();
  await expect(page.getByRole('button', { name: 'Earlier messages' })).toBeHidden();
  await panel.click('New messages');
  await expect(said('Not followed')).toBeInViewport();
});

test('a question with several answers sends those chosen, and only once', async ({ hub, panel, page }) => {
  const agent = await hub.agent('Checkout');
  const answer = agent.call('ask_user_question', {
    question: 'Which?',
    options: ['Lint', 'Types', 'Tests'],
    multiple: true,
  });
  await panel.open();
  await page.route('**/api/reply', (route) => route.abort());
  for (const name of ['Tests', 'Lint', 'Send choices']) await panel.click(name);
  for (const name of ['Settings', 'Chats']) await panel.click(name);
  await expect(page.getByRole('button', { name: 'Types', exact: true })).toBeDisabled();
  await page.unrouteAll();
  await page.reload();
  expect(await answer).toMatch(/\nLint\nTests$/);
});
