import { expect, test } from './fixtures.ts';

test('the first conversation shows without the parts that load on demand', async ({ hub, panel, page }) => {
  const agent = await hub.agent('Alpha');
  await hub.converse(agent, 10, (round) => `Report ${round}\n\n\`\`\`ts\nawait quote();\n\`\`\``);
  const html = await (await fetch(hub.url)).text();
  const scripts = [...new Set(html.match(/\/assets\/[\w-]+\.js/g))];
  const answers = await Promise.all(scripts.map((path) => fetch(hub.url + path)));
  for (const { headers } of answers) expect(headers.get('cache-control')).toContain('immutable');
  const code = (await Promise.all(answers.map((answer) => answer.text()))).join();
  expect(code.includes('ZodError'), 'zod is in the first screen').toBe(false);
  expect(code.length).toBeLessThan(700_000);

  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  await page.route('**/assets/*.js', async (route) => {
    if (!scripts.includes(new URL(route.request().url()).pathname)) await released;
    await route.continue();
  });
  await panel.open();
  await expect(panel.log.getByText('Report 9')).toBeInViewport();
  await expect(panel.log).toContainText('Report 1');
  release();
  await expect(panel.log.locator('.sh__line').last()).toBeVisible();
});
