import * as routes from '../../core/api/sessions.ts';
import { ApiError } from '../../core/errors.ts';
import type { ListedMessage, Message } from '../../core/session/message.ts';
import { editQueued, pendingMessages, reorderQueued, withdrawQueued } from '../../core/session/queue.ts';
import type { Hub } from '../hub.ts';
import { checkMessageText } from './replies.ts';

const MAX_PAGE_MESSAGES = 10_000;
const MAX_PAGE_BYTES = 32 * 1024 * 1024;

export function serveMessages(hub: Hub): void {
  const { api, store } = hub;
  const { registry, replies, attachments } = hub.sessions;

  api.serve(routes.reply, ({ text, message, ...request }, { hasKey }) =>
    replies.send({ ...request, text: text ?? message ?? '', source: hasKey ? 'user' : 'script' }),
  );

  api.serve(routes.listMessages, ({ token, before, limit }) => readPage(hub, token, before, limit));

  api.serve(routes.readAttachment, async ({ token, file }, { response }) => {
    registry.require(token);
    const bytes = await attachments.read(token, file).catch(() => {
      throw new ApiError(404, 'no_such_attachment', `The session has no attachment ${file}.`);
    });
    const extension = /\.(png|jpg|gif|webp|txt)$/.exec(file)?.[1] ?? 'bin';
    response.type(extension).set('cache-control', 'private, max-age=86400').end(bytes);
    return {};
  });

  api.serve(routes.editQueued, async ({ token, id, text }) => {
    const queued = pendingMessages(registry.require(token)).find((each) => each.id === id);
    checkMessageText(text, { hasImages: queued?.images !== undefined });
    await attachments.forMessage(async (files) => {
      const body = await files.keepText(token, text);
      registry.change(token, (tx) => editQueued(tx, id, body));
      await store.saved();
    });
    return {};
  });

  api.serve(routes.withdrawQueued, ({ token, id }) => {
    registry.change(token, (tx) => withdrawQueued(tx, id));
    return {};
  });

  api.serve(routes.reorderQueued, ({ token, ids }) => {
    registry.change(token, (tx) => reorderQueued(tx, ids));
    return {};
  });
}

/** The history and the pending messages as one list, newest first. */
async function* newestFirst(hub: Hub, token: string, beforeSeq?: number): AsyncGenerator<ListedMessage> {
  const pending = beforeSeq === undefined ? pendingMessages(hub.sessions.registry.require(token)) : [];
  const history = hub.store.history<Message>(token, beforeSeq);
  yield* pending.reverse();
  yield* history;
}

async function readPage(hub: Hub, token: string, before: string | undefined, limit: number) {
  hub.sessions.registry.require(token);
  const isSeq = /^\d+$/.test(before ?? '') && !hub.sessions.replies.knows({ token, id: before });
  const beforeSeq = isSeq ? Number(before) : undefined;
  let skipping = Boolean(before) && beforeSeq === undefined;
  let bytes = 0;
  const messages: ListedMessage[] = [];
  for await (const message of newestFirst(hub, token, beforeSeq)) {
    if (skipping) {
      skipping = message.id !== before;
    } else if (messages.length >= Math.min(limit, MAX_PAGE_MESSAGES) || bytes > MAX_PAGE_BYTES) {
      return { messages: messages.reverse(), hasMore: true };
    } else {
      bytes += message.overflow?.bytes ?? message.text.length;
      messages.push(message.overflow ? await hub.sessions.attachments.expand(token, message) : message);
    }
  }
  if (skipping) throw new ApiError(400, 'invalid_input', 'before: no message of this session has that id.');
  return { messages: messages.reverse(), hasMore: false };
}
