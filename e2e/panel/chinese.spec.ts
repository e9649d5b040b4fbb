import { readdirSync, readFileSync } from 'node:fs';
import { freePort } from '../backup/mongod.ts';
import { crawl } from './crawl.ts';
import { expect, test } from './fixtures.ts';
import { stageRequests } from './request-scene.ts';
import { stageScene } from './scene.ts';

const fromRoot = (path) => new URL(`../../${path}`, import.meta.url);
const PAGE_IDS = readFileSync(fromRoot('renderer/app/pages.ts'), 'utf8').match(/(?<=\bid: ')[\w-]+/g);

const COMMAND = /\b(pchat|npm|npx|git|gh|ssh|tailscale|cloudflared) [ -~]*/g;
/** As in （systemd-inhibit: no systemd）. */
const OTHER_PROGRAM = /（[\w-]+: [^）]*）/g;
const ENGLISH_SENTENCE = /\b[A-Za-z][a-z]*:? [a-z]+ [a-z]+\b/;
/** A field by its name in a request, a path into one, or an id that only the hub knows. */
const INTERNAL = /(^|[。的])“[a-z]\w*”|\w\.\d+\.[a-z]|[\da-f]{8}-[\da-f]{4}-/;

function faultsIn({ texts }) {
  return texts
    .filter(
      ({ text, isError }) =>
        ENGLISH_SENTENCE.test(text.replace(COMMAND, '').replace(OTHER_PROGRAM, '')) ||
        (isError && INTERNAL.test(text)),
    )
    .map(({ place, text }) => `${place}: ${text}`);
}

async function crawlFrom(panel, links) {
  const scripts = readdirSync(fromRoot('dist/panel/assets')).filter((file) => file.endsWith('.js'));
  await panel.open();
  return panel.page.evaluate(crawl, { links, files: scripts.map((file) => `/assets/${file}`) });
}

test('in Chinese, no page or dialog shows English or a schema path, whatever is typed', async ({
  hub,
  panel,
}) => {
  test.slow();
  // Should a value be accepted after all, nothing leaves the machine.
  await hub.post('/api/settings', { proxy: `http://127.0.0.1:${await freePort()}` });
  const tokens = [...Object.values(await stageScene(hub, 'zh')), await stageRequests(hub, 'zh')];
  const found = await crawlFrom(panel, [
    ...tokens.map((token) => `session=${token}`),
    ...PAGE_IDS.map((id) => `page=${id}`),
  ]);
  await test.info().attach('crawl', { body: JSON.stringify(found), contentType: 'application/json' });

  expect(faultsIn(found)).toEqual([]);
  expect(found.places).toEqual(expect.arrayContaining(PAGE_IDS));
  expect(found.places.length - PAGE_IDS.length, 'dialogs').toBeGreaterThanOrEqual(20);
  expect(found.fields.length, 'fields').toBeGreaterThanOrEqual(80);
});

test('the crawl reports a refusal that is in English, or names a schema path', async ({
  hub,
  panel,
  page,
}) => {
  await hub.post('/api/settings', { language: 'zh' });
  const planted = ['Too small: expected a string', 'templates.3.name：太短'];
  let refusals = 0;
  await page.route('**/api/settings', (route) =>
    route.fulfill({
      status: 400,
      json: { error: { code: 'invalid_input', message: planted[refusals++ % 2] } },
    }),
  );
  // Without the top bar it stays on the one page.
  await page.addInitScript(() =>
    addEventListener('load', () =>
      document.styleSheets[0].insertRule('header { content-visibility: hidden }'),
    ),
  );
  const faults = faultsIn(await crawlFrom(panel, ['page=settings']));
  for (const text of planted) expect(faults.join()).toContain(text);
});
