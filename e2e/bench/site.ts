import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser } from '@playwright/test';
import { Home, killAndWait } from '../support/home.ts';
import { newWindow } from './browser.ts';
import { timeMs } from './measure.ts';
import { replySampler, sampleDuring } from './replies.ts';
import { FULL_REPORT, seedSessions } from './seed.ts';

/** Short, so that no stall fits between two replies. */
const BRIEF_REST_MS = 5;
const REPORTS_AT_ONCE = 10;
/** Fills the journal in seconds. */
const LONG_REPORT = FULL_REPORT.repeat(8);

/** A home of some size with its hub running, and what `scale` times in it. */
export class Site {
  home = new Home();
  #own;
  #others;
  #reports = 0;
  #agent;

  async fill(sessions: number, messages: number): Promise<void> {
    await this.home.startHub();
    await this.home.post('/api/settings', { sessionAutoContinue: false });
    [this.#own, ...this.#others] = await seedSessions(this.home, sessions, messages / sessions);
    const state = await this.home.get('/api/state');
    if (state.sessions.length !== sessions || state.notices.length > 0)
      throw new Error('The hub did not open the home whole.');
  }

  async cleanStartMs(): Promise<number> {
    await killAndWait(this.home.hub, 'SIGTERM');
    return timeMs(() => this.home.startHub());
  }

  /** Killed when a fifth of the sessions have a report that is only in the journal. */
  async startAfterKillMs(): Promise<number> {
    for (let sent = 0; sent < this.#others.length / 5; sent += REPORTS_AT_ONCE) {
      await Promise.all(Array.from({ length: REPORTS_AT_ONCE }, () => this.#report()));
    }
    await this.home.killHub();
    const [left] = this.#journals();
    const ms = await timeMs(() => this.home.startHub());
    await this.#untilCompacted(left);
    return ms;
  }

  /** From the navigation to the frame that shows the first session's conversation. */
  async openPanelMs(browser: Browser, link = this.home.link): Promise<number> {
    const page = await newWindow(browser);
    await page.goto(link, { waitUntil: 'commit' });
    const ms = await page.evaluate(
      async () => (await window.painted('[role=log]', 'address form')) - performance.timeOrigin,
    );
    await page.close();
    return ms;
  }

  async replySampler(restMs?: number) {
    this.#agent ??= await this.home.connect();
    return replySampler(this.home.address, this.#agent, this.#own, restMs);
  }

  async repliesDuringSearch(): Promise<{ searchMs: number; replies: number[] }> {
    const sample = await this.replySampler();
    const search = timeMs(() => this.home.get('/api/search', { query: 'found nowhere' }));
    return { replies: await sampleDuring(search, sample), searchMs: await search };
  }

  /** The other sessions report in turn, until the journal has filled and a compaction has replaced it. */
  async repliesAcrossCompaction(): Promise<number[]> {
    const sample = await this.replySampler(BRIEF_REST_MS);
    const work = async () => {
      await this.#report();
      const [filling] = this.#journals();
      while (this.#journals().join() === filling) await this.#report(LONG_REPORT);
      await this.#untilCompacted(filling);
    };
    return sampleDuring(work(), sample);
  }

  #report(text = FULL_REPORT): Promise<unknown> {
    const token = this.#others[this.#reports++ % this.#others.length];
    return this.home.post('/api/wait/poll', { token, prompt: text + this.#reports, timeoutMs: 1 });
  }

  #journals(): string[] {
    return readdirSync(join(this.home.folder, 'data')).filter((name) => name.startsWith('journal-'));
  }

  async #untilCompacted(journal: string): Promise<void> {
    while (this.#journals().includes(journal)) await sleep(20);
  }
}
