import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { freePort } from '../backup/mongod.ts';
import { crawl, letDelaysBeCut } from './crawl.ts';
import { SCENES } from './crawl-scenes.ts';
import { expect, test } from './fixtures.ts';

const fromRoot = (path) => new URL(`../../${path}`, import.meta.url);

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

function crawlFrom(page, starts, passes = []) {
  const files = readdirSync(fromRoot('dist/panel/assets')).filter((file) => /\.(js|css)$/.test(file));
  return page.evaluate(crawl, { starts, passes, files: files.map((file) => `/assets/${file}`) });
}

test.beforeEach(({ context }) => context.addInitScript(letDelaysBeCut));

for (const [name, { pages, dialogs, takeAnything = [], passes, stage }] of Object.entries(SCENES)) {
  test(`in Chinese, nothing shows English or a schema path, whatever is typed: ${name}`, async ({
    hub,
    panel,
    page,
  }) => {
    const closedPort = await freePort();
    // Should a value be accepted after all, nothing leaves the machine.
    await hub.post('/api/settings', { language: 'zh', proxy: `http://127.0.0.1:${closedPort}` });
    const starts = [...(await stage(hub, closedPort)), ...pages.map((id) => [`page=${id}`, 'main'])];
    await panel.open();
    const found = await crawlFrom(page, starts, passes);

    expect.soft(faultsIn(found)).toEqual([]);
    const missed = dialogs.filter((words) => !found.dialogs.some((shown) => shown.includes(words)));
    expect.soft(missed, 'dialogs that never showed').toEqual([]);
    const unrefused = found.unrefused.filter((field) => !takeAnything.includes(field));
    expect.soft(unrefused, 'fields that refused nothing').toEqual([]);
  });
}

test('the crawl’s scenes list every page, and as many dialogs as the panel has', () => {
  const read = (path) => readFileSync(fromRoot(path), 'utf8');
  const scenes = Object.values(SCENES);
  const pages = read('renderer/app/pages.ts').match(/(?<=\bid: ')[\w-]+/g);
  expect(scenes.flatMap((scene) => scene.pages).sort()).toEqual(pages.sort());
  const views = ['renderer', 'addons']
    .flatMap((folder) => readdirSync(fromRoot(folder), { recursive: true }).map((path) => join(folder, path)))
    .filter((path) => path.endsWith('.tsx') && basename(path) !== 'Dialog.tsx');
  const dialogs = views.flatMap((path) => read(path).match(/<(Form)?Dialog\b/g) ?? []);
  expect(scenes.flatMap((scene) => scene.dialogs)).toHaveLength(dialogs.length);
});

test.describe('in a Chinese browser', () => {
  test.use({ locale: 'zh-CN' });

  test('signing in shows no English, whatever is pasted', async ({ hub, page }) => {
    await page.goto(hub.url);
    await expect(page.getByRole('heading', { name: '登录可持续对话' })).toBeVisible();
    const found = await crawlFrom(page, [['page=chats', 'main']]);
    expect([faultsIn(found), found.unrefused]).toEqual([[], []]);
    await expect(page.getByRole('alert')).toContainText('链接');
  });
});

test('the crawl reports a refusal that is in English, or names a schema path', async ({
  hub,
  panel,
  page,
}) => {
  await hub.post('/api/settings', { language: 'zh' });
  const planted = ['Too small: expected a string', 'templates.3.name：太短'];
  await page.route('**/api/settings', (route) =>
    route.fulfill({
      status: 400,
      json: {
        error: { code: 'invalid_input', message: planted[route.request().postDataJSON().maxRounds ? 0 : 1] },
      },
    }),
  );
  await panel.open();
  const faults = faultsIn(await crawlFrom(page, [['page=settings', '.row:has([name^=max])']]));
  for (const text of planted) expect(faults.join()).toContain(text);
});
