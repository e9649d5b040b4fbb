import type { ListedMessage, Message } from '../../core/session/message.ts';
import { pendingMessages } from '../../core/session/queue.ts';
import type { Hub } from '../hub.ts';
import { pacer } from '../kit/pacer.ts';

const PAGE_MESSAGES = 500;

/** The whole conversation as it stands now, with every text in full and only a page in memory. */
export async function* oldestFirst({ store, sessions }: Hub, token: string): AsyncGenerator<ListedMessage> {
  const pace = pacer();
  const pending = pendingMessages(sessions.registry.require(token));
  // The store reads only backwards, so a first pass finds where each page ends.
  const pageEnds: number[] = [];
  let count = 0;
  for await (const { seq } of store.history(token)) {
    if (count++ % PAGE_MESSAGES === 0) pageEnds.push(seq);
    await pace();
  }
  for (const lastSeq of pageEnds.reverse()) {
    const page: ListedMessage[] = [];
    for await (const message of store.history<Message>(token, lastSeq + 1)) {
      if (page.push(message) === PAGE_MESSAGES) break;
      await pace();
    }
    for (const message of page.reverse()) {
      yield await sessions.attachments.expand(token, message);
      await pace();
    }
  }
  for (const message of pending) yield await sessions.attachments.expand(token, message);
}
