import { once } from 'node:events';
import { dirname, join } from 'node:path';
import type { Browser } from '@playwright/test';
import express from 'express';
import { PCHAT } from '../support/home.ts';
import { newWindow } from './browser.ts';
import { type Figure, interleave } from './measure.ts';
import { Site } from './site.ts';

/** Serves the first screen as a saved page with no script: what any panel that looks the same must pay. */
async function serveSavedScreen(browser: Browser, link: string) {
  const page = await newWindow(browser);
  await page.goto(link);
  await page.getByRole('article').first().waitFor();
  const html = (await page.content()).replace(/<script.*?<\/script>|<link rel="\w*preload".*?>/g, '');
  await page.close();
  const server = express()
    .get('/', (_, response) => response.send(html))
    .use(express.static(join(dirname(PCHAT), 'panel')))
    .listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { url: `http://127.0.0.1:${server.address().port}/`, close: () => server.close() };
}

export async function loadFigure(browser: Browser): Promise<Figure> {
  const site = new Site();
  let saved;
  try {
    await site.fill(500, 100_000);
    saved = await serveSavedScreen(browser, site.home.link);
    const ms = await interleave(
      { panel: () => site.openPanelMs(browser), saved: () => site.openPanelMs(browser, saved.url) },
      { rounds: 11 },
    );
    return {
      name: 'a new window to the first conversation',
      value: ms.panel,
      unit: 'ms',
      floor: { name: 'that screen as a saved page', value: ms.saved },
      // 0.6 of the 3.2 that a panel takes which loads one script, and only then asks the hub.
      target: 1.9,
    };
  } finally {
    saved?.close();
    await site.home.dispose();
  }
}
