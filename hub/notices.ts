import type { Notice } from '../core/api/views.ts';
import type { Language, Localized } from '../core/language.ts';
import type { EventBus } from './events.ts';
import type { Log } from './log.ts';

const MAX_NOTICES = 20;

export const NOTICES = {
  portMoved: (wanted: number, taken: number): Localized => ({
    en: `Port ${wanted} is not available, so the hub is on port ${taken}.`,
    zh: `端口 ${wanted} 不可用，Hub 改用端口 ${taken}。`,
  }),
  oldHub: (port: number): Localized => ({
    en: `Port ${port} belongs to persistent-chat 1.x. To switch: run "pchat install", restart your client, stop the old hub.js process, then restart this hub.`,
    zh: `端口 ${port} 被 persistent-chat 1.x 占用。切换方法：运行 "pchat install"，重启客户端，结束旧的 hub.js 进程，再重启本 Hub。`,
  }),
  damaged: (path: string): Localized => ({
    en: `Some stored data could not be read. It is kept in ${path}`,
    zh: `部分已存数据无法读取，原样保留在 ${path}`,
  }),
  stateLost: (path: string): Localized => ({
    en: `${path} was missing or empty, so sessions, queues and settings may be gone. Histories and attachments are kept. If you have a backup, see "pchat restore --help".`,
    zh: `${path} 丢失或为空，对话、队列和设置可能已丢失，历史记录和附件仍在。如有备份，请参阅 "pchat restore --help"。`,
  }),
};

/** What the person should know about the hub itself. Shown in the panel and by `pchat status`. */
export class Notices {
  readonly #all = new Map<string, { code: string; text: Localized }>();
  readonly #events: EventBus;
  readonly #log: Log;
  language: () => Language = () => 'en';

  constructor(events: EventBus, log: Log) {
    this.#events = events;
    this.#log = log;
  }

  add(code: string, text: Localized): void {
    if (this.#all.has(text.en) || this.#all.size >= MAX_NOTICES) return;
    this.#all.set(text.en, { code, text });
    this.#log.info('notice', { code, text: text.en });
    this.#events.publish('notices', { notices: this.list() });
  }

  list(): Notice[] {
    return [...this.#all.values()].map(({ code, text }) => ({ code, text: text[this.language()] }));
  }
}
