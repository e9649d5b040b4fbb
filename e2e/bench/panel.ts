import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import { Home } from '../support/home.ts';
import { launchBrowser, newWindow } from './browser.ts';
import { crowd } from './crowd.ts';
import { type Figure, interleave, timeMs } from './measure.ts';
import { loadFigure } from './panel-load.ts';
import { replySampler } from './replies.ts';
import { REPORT, seedMessages } from './seed.ts';

const LENGTHS = { short: 10, long: 10_000 };
const IDLE_MS = 20_000;

/** From a click on a row to the frame that shows that conversation's last message. */
function opener(page: Page, name: keyof typeof LENGTHS) {
  const open = (title: string, selector: string, text: string) =>
    page.evaluate(
      async ([title, selector, text]) => {
        const row = [...document.querySelectorAll('.list-row')].find((each) =>
          each.textContent.startsWith(title),
        );
        const start = performance.timeOrigin + performance.now();
        row.click();
        return (await window.painted(selector, text)) - start;
      },
      [title, selector, text],
    );
  return async () => {
    await open('Chat 0.0', '[role=log]', 'the tests pass');
    await sleep(100);
    return open(name, '[role=log]', `${name} ${LENGTHS[name] - 1}`);
  };
}

/** From posting a message to the frame that shows it. */
async function changeMs(home: Home, page: Page, token: string): Promise<number> {
  const text = `change ${Math.random()}`;
  await page.evaluate((text) => {
    window.shown = window.painted('[role=log]', text);
  }, text);
  const start = performance.timeOrigin + performance.now();
  await home.reply(token, text);
  return (await page.evaluate(() => window.shown)) - start;
}

/** The browser reports only tasks over 50 ms, so this counts those. */
async function longTasksWhileTyping(page: Page): Promise<number> {
  await page.locator('#reply').focus();
  await page.evaluate(() => {
    window.longTasks = [];
    new PerformanceObserver((list) => longTasks.push(...list.getEntries())).observe({ type: 'longtask' });
  });
  await page.keyboard.type('Now do the same for the address form. '.repeat(5), { delay: 30 });
  return page.evaluate(() => longTasks.length);
}

async function idleRequests(page: Page): Promise<number> {
  let requests = 0;
  page.on('request', () => requests++);
  await sleep(IDLE_MS);
  return requests;
}

async function searchFigures(home: Home): Promise<Figure[]> {
  const agent = await home.connect();
  const reply = replySampler(home.address, agent, await agent.select());
  const search = () => home.get('/api/search', { query: 'found nowhere' });
  const duringSearch = async () => {
    let replied = false;
    const searching = (async () => {
      while (!replied) await search();
    })();
    const ms = await reply();
    replied = true;
    await searching;
    return ms;
  };
  const ms = await interleave({ reply, duringSearch, search: () => timeMs(search) }, { rounds: 21 });
  return [
    { name: 'a search through all of it', value: ms.search, unit: 'ms' },
    {
      name: 'reply to tool result during a search',
      value: ms.duringSearch,
      unit: 'ms',
      floor: { name: 'with none', value: ms.reply },
    },
  ];
}

export async function measurePanel(): Promise<Figure[]> {
  const home = await new Home().startHub();
  const browser = await launchBrowser();
  try {
    const load = await loadFigure(browser);
    await home.post('/api/settings', { sessionAutoContinue: false });
    const tokens = {};
    for (const [title, count] of Object.entries(LENGTHS)) {
      tokens[title] = await (await home.connect()).select(title);
      await seedMessages(home, tokens[title], count, (number) =>
        number % 2 ? { source: 'agent', text: `${REPORT}\n\n${title} ${number}` } : {},
      );
    }
    await crowd(home, 500);
    const page = await newWindow(browser);
    await page.goto(home.link);
    await page.getByRole('article').first().waitFor();
    await page.locator('.list-row', { hasText: 'Chat 0.0' }).first().waitFor();

    const open = await interleave(
      { short: opener(page, 'short'), long: opener(page, 'long') },
      { rounds: 21 },
    );
    await opener(page, 'long')();
    const longTasks = await longTasksWhileTyping(page);
    const { change } = await interleave(
      { change: () => changeMs(home, page, tokens.long) },
      { rounds: 21, pauseMs: 100 },
    );
    return [
      load,
      { name: 'panel with 500 sessions: a change shows', value: change, unit: 'ms', target: 100 },
      {
        name: 'opening a 10,000-message conversation',
        value: open.long,
        unit: 'ms',
        floor: { name: '10 messages', value: open.short },
        target: 1.5,
      },
      { name: 'tasks over 50 ms in 190 keystrokes', value: longTasks, unit: 'tasks', target: 0 },
      {
        name: 'requests from an idle panel in 20 s',
        value: await idleRequests(page),
        unit: 'requests',
        target: 0,
      },
      ...(await searchFigures(home)),
    ];
  } finally {
    await browser.close();
    await home.dispose();
  }
}
