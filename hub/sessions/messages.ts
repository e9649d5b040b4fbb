import type { OutputOf } from '../../core/api/route.ts';
import type { reply } from '../../core/api/sessions.ts';
import * as routes from '../../core/api/sessions.ts';
import { ApiError, fieldError } from '../../core/errors.ts';
import { checkTextSize } from '../../core/limits.ts';
import {
  countQueuedByPerson,
  editQueued,
  type ListedMessage,
  type Message,
  pendingMessages,
  reorderQueued,
  requireRoom,
  withdrawQueued,
} from '../../core/session/message.ts';
import {
  isStopPhrase,
  type Reply,
  receiveReply,
  requireLive,
  rewordQueued,
} from '../../core/session/person.ts';
import type { Hub } from '../hub.ts';
import type { Cancel, Clock } from '../lib/clock.ts';
import type { Store } from '../store/store.ts';
import type { Table } from '../store/table.ts';
import { type Attachments, decodeImages, type MessageFiles } from './attachments.ts';
import type { Registry } from './registry.ts';

const REMEMBER_IDS_MS = 7 * 24 * 60 * 60_000;
export const MAX_REMEMBERED_IDS = 20_000;
const MAX_PAGE_MESSAGES = 10_000;
const MAX_PAGE_BYTES = 32 * 1024 * 1024;
/** So many stay whatever their age, since the clock may be ahead and then be set back. */
const ALWAYS_KEPT = 1000;

interface RepliesParts {
  registry: Registry;
  store: Store;
  clock: Clock;
  attachments: Attachments;
  /** When each id that a caller chose was first used, oldest first. */
  usedIds: Table<number>;
}

export interface ReplyRequest extends Pick<Reply, 'source' | 'text' | 'steer' | 'question'> {
  token: string;
  id?: string;
  images?: { data: string }[];
}

type Taken = OutputOf<typeof reply>;

/** Marks an id as a script's. No id has a space. */
const BY_SCRIPT = ' script';

export function checkMessageText(text: string, { hasImages }: { hasImages: boolean }): void {
  checkTextSize(text, 'message');
  if (!text.trim() && !hasImages)
    throw new ApiError(400, 'empty_message', {
      en: 'A message needs text or an image.',
      zh: '消息里要有文字或图片。',
    });
}

/** Takes the messages of the person and of scripts. A retry with the same id adds nothing. */
export class Replies {
  readonly #parts: RepliesParts;

  constructor(parts: RepliesParts) {
    this.#parts = parts;
  }

  /** Resolves once the message is on disk. `queued` is false when a wait has taken it. */
  send(request: ReplyRequest): Promise<Taken> {
    return this.#parts.attachments.forMessage((files) => this.#take(request, files));
  }

  async #take(request: ReplyRequest, files: MessageFiles): Promise<Taken> {
    const { registry } = this.#parts;
    const { token, source, steer, question } = request;
    const session = registry.require(token);
    const decoded = decodeImages(request.images ?? []);
    checkMessageText(request.text, { hasImages: decoded.length > 0 });
    const id = request.id ?? registry.contextOf(token).newId();

    let withdrawn: true | undefined;
    if (!this.knows(request)) {
      requireLive(session);
      // A full queue refuses at once, and not after 100 MiB of images have been written.
      if (decoded.length > 0) requireRoom(session, source);
      const images = decoded.length
        ? await Promise.all(decoded.map((each) => files.keepImage(token, each)))
        : undefined;
      const body = await files.keepText(token, request.text);
      // Asked again, since the retry may have got ahead of this request while its files were being written.
      if (!this.knows(request)) {
        const fields = { id, source, question, steer: steer || undefined, images, ...body };
        ({ withdrawn } = registry.change(token, (tx) => receiveReply(tx, fields)));
        if (source === 'user') registry.setTyping(token, undefined);
        if (request.id) this.#remember(`${token} ${id}${source === 'script' ? BY_SCRIPT : ''}`);
      }
    }
    // Taken for a retry, the person's message would be dropped by an agent that had guessed its id.
    if (source === 'user' && this.#isUsed(`${token} ${id}${BY_SCRIPT}`))
      throw new ApiError(409, 'id_taken', {
        en: 'A caller without the key has used this id in this chat.',
        zh: '这个 id 已被没有密钥的调用方在此对话中用过。',
      });
    const after = registry.require(token);
    const queued = pendingMessages(after).some((each) => each.id === id && each.state === 'queued');
    await this.#whenSaved(request);
    if (after.dialogueState === 'ENDED')
      return { id, queued, ended: true, undelivered: countQueuedByPerson(after) };
    return { id, queued, withdrawn, ended: isStopPhrase(request.text) ? false : undefined };
  }

  /** A retry must not be told that nothing was saved, when the write that failed was another's. */
  async #whenSaved(request: ReplyRequest): Promise<void> {
    try {
      await this.#parts.store.saved();
    } catch (error) {
      if (!this.knows(request)) throw error;
    }
  }

  /** Whether a caller has given a message of this session this id. */
  knows({ token, id }: Pick<ReplyRequest, 'token' | 'id'>): boolean {
    if (id === undefined) return false;
    if (['', BY_SCRIPT].some((mark) => this.#isUsed(`${token} ${id}${mark}`))) return true;
    return pendingMessages(this.#parts.registry.require(token)).some((each) => each.id === id);
  }

  /** An id is free again once it is old both by the clock and beside a later id. */
  #isUsed(key: string): boolean {
    const { usedIds, clock } = this.#parts;
    const usedAt = usedIds.get(key);
    if (usedAt === undefined) return false;
    return Math.min(clock.now(), Math.max(...usedIds.values())) - usedAt < REMEMBER_IDS_MS;
  }

  #remember(key: string): void {
    const { usedIds, clock } = this.#parts;
    usedIds.delete(key);
    usedIds.set(key, clock.now());
    for (const [old, usedAt] of usedIds.entries()) {
      if (usedIds.size <= (clock.now() - usedAt < REMEMBER_IDS_MS ? MAX_REMEMBERED_IDS : ALWAYS_KEPT)) break;
      usedIds.delete(old);
    }
  }
}

export function serveMessages(hub: Hub): void {
  const { api, store, clock } = hub;
  const { registry, waits, replies, attachments } = hub.sessions;

  api.serve(routes.reply, ({ text, message, ...request }, { hasKey }) =>
    replies.send({ ...request, text: text ?? message ?? '', source: hasKey ? 'user' : 'script' }),
  );

  api.serve(routes.listMessages, ({ token, before, limit }) => readPage(hub, token, before, limit));

  api.serve(routes.readAttachment, async ({ token, file }, { response }) => {
    registry.require(token);
    const bytes = await attachments.read(token, file).catch(() => {
      throw new ApiError(404, 'no_such_attachment', {
        en: `The chat has no attachment ${file}.`,
        zh: `这个对话没有附件 ${file}。`,
      });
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
      registry.change(token, (tx) => rewordQueued(tx, id, body));
      await store.saved();
    });
    return {};
  });

  const holds = new Map<string, Cancel>();
  api.serve(routes.holdQueue, ({ token, held }) => {
    registry.require(token);
    // The new hold comes first, or the message would slip out between the two.
    const release = held && waits.holdBack(token);
    holds.get(token)?.();
    if (!release) return {};
    const end = (): void => {
      holds.delete(token);
      cancelTimer();
      release();
    };
    const cancelTimer = clock.after(routes.TYPING_HOLD_MS, end);
    holds.set(token, end);
    return {};
  });

  api.serve(routes.steerQueued, ({ token, id }) => {
    registry.change(token, (tx) => editQueued(tx, id, { steer: true }));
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
  if (skipping)
    throw fieldError('before', {
      en: 'must be the id of a message of this chat',
      zh: '必须是这个对话里某条消息的 id',
    });
  return { messages: messages.reverse(), hasMore: false };
}
