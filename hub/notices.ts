import * as z from 'zod';
import { dismissNotices } from '../core/api/hub.ts';
import type { Notice } from '../core/api/views.ts';
import type { Localized } from '../core/language.ts';
import type { EventBus } from './events.ts';
import type { Hub } from './hub.ts';
import type { Cancel } from './lib/clock.ts';
import { digestOf } from './lib/digest.ts';
import type { Log } from './log.ts';
import type { SettingsStore } from './settings.ts';
import type { Store } from './store/store.ts';
import type { Table } from './store/table.ts';

/** Others take their places as these are dismissed. */
const MAX_SHOWN = 20;
const MAX_DISMISSED = 1000;

export const NOTICES = {
  portMoved: (wanted: number, taken: number): Localized => ({
    en: `Port ${wanted} is not available, so the hub is on port ${taken}.`,
    zh: `端口 ${wanted} 不可用，Hub 改用端口 ${taken}。`,
  }),
  oldHub: (port: number): Localized => ({
    en: `Port ${port} belongs to persistent-chat 1.x. To switch: run "pchat install", restart your client, stop the old hub.js process, then restart this hub.`,
    zh: `端口 ${port} 被 persistent-chat 1.x 占用。切换方法：运行 "pchat install"，重启客户端，结束旧的 hub.js 进程，再重启本 Hub。`,
  }),
};

export const noticeRow = z.object({
  code: z.string(),
  text: z.object({ en: z.string(), zh: z.string() }),
  at: z.number(),
  dismissed: z.boolean().optional(),
});
type NoticeRow = z.infer<typeof noticeRow>;

/** What the person should know about the hub itself. Shown in the panel and by `pchat status` until dismissed. */
export class Notices {
  /** By id. Memory leads, since a notice may come before the store is open, or while the disk is full. */
  readonly #all = new Map<string, NoticeRow>();
  readonly #lasting = new Set<string>();
  readonly #events: EventBus;
  readonly #log: Log;
  #table: Table<NoticeRow> | undefined;
  #settings: SettingsStore | undefined;
  #store: Store | undefined;

  constructor(events: EventBus, log: Log) {
    this.#events = events;
    this.#log = log;
  }

  /** Until then they are in memory only, and in English. */
  async attach(store: Store, settings: SettingsStore): Promise<void> {
    this.#settings = settings;
    this.#store = store;
    this.#table = await store.table('notices', noticeRow);
    const early = [...this.#all];
    this.#all.clear();
    for (const [id, row] of [...this.#table.entries(), ...early]) this.#all.set(id, row);
    for (const [id] of this.#table.entries()) this.#lasting.add(id);
    this.#save();

    let cancelSave: Cancel | undefined;
    store.rolledBack.subscribe(() => {
      cancelSave?.();
      cancelSave = store.committed.once(() => this.#save());
    });
  }

  /** About this run of the hub, and gone with it. */
  add(code: string, text: Localized): void {
    if (!this.#all.has(idOf(text))) this.#show(code, text);
  }

  /** Something has just been lost. It is stored, and shows even if the same was dismissed before. */
  addLoss(code: string, text: Localized): void {
    this.#lasting.add(idOf(text));
    this.#show(code, text);
    this.#save();
  }

  /** A loss that is met again and again, and so is told of only the first time. */
  addLossOnce(code: string, text: Localized): void {
    if (!this.#all.has(idOf(text))) this.addLoss(code, text);
  }

  /** By default, those that are shown. Gives the ids that it dismissed. */
  dismiss(ids = this.list().map(({ id }) => id)): string[] {
    const open = [...this.#all].filter(([id, { dismissed }]) => !dismissed && ids.includes(id));
    for (const [id, row] of open) this.#all.set(id, { ...row, dismissed: true });
    const dismissed = [...this.#all].filter(([, row]) => row.dismissed);
    for (const [id] of dismissed.slice(0, -MAX_DISMISSED)) this.#all.delete(id);
    this.#save();
    // Once on disk, or a kill would bring back a notice that the person has seen go.
    this.#store?.whenSettled(() => this.#publish());
    return open.map(([id]) => id);
  }

  list(): Notice[] {
    return [...this.#all]
      .filter(([, { dismissed }]) => !dismissed)
      .slice(0, MAX_SHOWN)
      .map(([id, { code, text }]) => ({ id, code, text: text[this.#settings?.language ?? 'en'] }));
  }

  #show(code: string, text: Localized): void {
    this.#all.set(idOf(text), { code, text, at: Date.now() });
    this.#log.info('notice', { code, text: text.en });
    this.#publish();
  }

  #publish(): void {
    this.#events.publish('notices', { notices: this.list() });
  }

  #save(): void {
    try {
      for (const id of this.#lasting) {
        const row = this.#all.get(id);
        if (row) this.#table?.set(id, row);
        else if (this.#lasting.delete(id)) this.#table?.delete(id);
      }
    } catch (error) {
      // The store has closed, and a reader that met damage must not fail for that.
      this.#log.error('notice not stored', error);
    }
  }
}

export function serveNotices({ api, notices }: Hub): void {
  api.serve(dismissNotices, ({ ids }) => ({ dismissed: notices.dismiss(ids) }));
}

function idOf({ en }: Localized): string {
  return `n_${digestOf([en]).slice(0, 12)}`;
}
