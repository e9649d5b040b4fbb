import type { ListedMessage, Message } from '../../core/session/message.ts';
import { pendingMessages } from '../../core/session/queue.ts';
import type { Hub } from '../hub.ts';
import { pacer } from '../kit/pacer.ts';

const PAGE_MESSAGES = 500;

/** The whole conversation as it stands now, with every text in full and only a page in memory. */
export async function* oldestFirst(hub: Hub, token: string): AsyncGenerator<ListedMessage> {
  // A message enters the history only once it is confirmed, and so behind the notes made in the meantime.
  const notes: ListedMessage[] = [];
  for await (const message of asStored(hub, token)) {
    if (message.source === 'system') {
      notes.push(message);
      continue;
    }
    const firstLater = message.state === 'queued' ? -1 : notes.findIndex(({ at }) => at > message.at);
    notes.splice(firstLater < 0 ? notes.length : firstLater, 0, message);
    yield* notes.splice(0);
  }
  yield* notes;
}

async function* asStored({ store, sessions }: Hub, token: string): AsyncGenerator<ListedMessage> {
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
