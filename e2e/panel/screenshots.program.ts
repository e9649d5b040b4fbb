// Regenerates the manual's pictures, in both languages. Given a folder, it puts every screen there instead, in every look.
import { writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from '@playwright/test';
import { ensureBrowser } from '../../build/programs.ts';
import { firstNight } from './first-night.ts';
import { PanelHub } from './hub.ts';
import { stageScene } from './scene.ts';
import { tour } from './tour.ts';

const [folder] = process.argv.slice(2);
const WIDE = { width: 1440, height: 880 };
const PHONE = { viewport: { width: 390, height: 760 }, hasTouch: true, isMobile: true };
const LOOKS = {
  light: { colorScheme: 'light', viewport: WIDE },
  dark: { colorScheme: 'dark', viewport: WIDE },
  'phone-light': { colorScheme: 'light', ...PHONE },
  'phone-dark': { colorScheme: 'dark', ...PHONE },
};

const browser = await chromium.launch({
  executablePath: await ensureBrowser(),
  args: ['--disable-lcd-text'],
});

async function inPanel(options, shoot) {
  const hub = await PanelHub.start();
  const page = await browser.newPage({ reducedMotion: 'reduce', ...options });
  try {
    await shoot(page, hub);
  } finally {
    await page.close();
    await hub.dispose();
  }
}

/** Shows the scratch folders under their usual names, and saves the page as WebP, which is far smaller than PNG. */
async function publish(page, hub, name, scale) {
  await page.mouse.move(0, 0);
  const text = await page.evaluate(
    ({ root, data }) => {
      const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
      for (let node = texts.nextNode(); node; node = texts.nextNode()) {
        node.data = node.data.replaceAll(data, '~/.persistent-chat-local').replaceAll(root, '~');
      }
      return document.body.textContent;
    },
    { root: hub.root, data: hub.folder },
  );
  if (text.includes(`${tmpdir()}/`)) throw new Error(`${name} shows a path of this machine.`);
  const devTools = await page.context().newCDPSession(page);
  const clip = { x: 0, y: 0, ...page.viewportSize(), scale };
  const { data } = await devTools.send('Page.captureScreenshot', { format: 'webp', quality: 85, clip });
  writeFileSync(`docs/images/${name}.webp`, data, 'base64');
}

async function shootManual(page, hub, language) {
  for await (const screen of firstNight(page, hub, language)) {
    await publish(page, hub, `${screen}-${language}`, 1.25);
  }
}

async function shootReadme(page, hub, language) {
  const { auto } = await stageScene(hub, language);
  await page.goto(hub.link);
  await page.getByRole('table').waitFor();
  await hub.post('/api/session/config', { token: auto, autoContinueDelayMs: 10_000 });
  await page
    .getByRole('timer')
    .getByText(/\d (s|秒)/)
    .waitFor();
  await publish(page, hub, `panel-${language}`, 1.5);
}

async function shootPictures(language) {
  await inPanel({ viewport: WIDE, locale: language }, (page, hub) => shootReadme(page, hub, language));
  const viewport = { width: 1280, height: 800 };
  await inPanel({ viewport, locale: language }, (page, hub) => shootManual(page, hub, language));
}

async function shootEveryScreen(language) {
  for (const [look, options] of Object.entries(LOOKS)) {
    await inPanel({ ...options, locale: language }, async (page, hub) => {
      for await (const screen of tour(page, hub, language)) {
        await page.screenshot({ path: join(folder, `${language}-${look}-${screen}.png`) });
      }
    });
  }
}

try {
  for (const language of ['en', 'zh']) {
    await (folder ? shootEveryScreen(language) : shootPictures(language));
  }
} finally {
  await browser.close();
}
