import { type Browser, chromium, type Page } from '@playwright/test';
import { ensureBrowser } from '../../build/programs.ts';

// As text, because tsx adds a helper to named functions that the page does not have.
/** Resolves to the time of the frame that first paints `text` inside `selector`. */
const PAINTED = `window.painted = (selector, text) => new Promise((resolve) => {
  const check = () => document.querySelector(selector)?.textContent.includes(text)
    ? setTimeout(() => resolve(performance.timeOrigin + performance.now()))
    : requestAnimationFrame(check);
  requestAnimationFrame(check);
})`;

export async function launchBrowser(): Promise<Browser> {
  return chromium.launch({ executablePath: await ensureBrowser() });
}

/** A window with nothing cached, whose scripts can call `painted`. */
export async function newWindow(browser: Browser): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 880 } });
  await page.addInitScript(PAINTED);
  return page;
}
