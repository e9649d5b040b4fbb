import { clientById } from '../../clients/clients.ts';
import type { HookEvent, OpenChat } from '../../core/api/hooks.ts';
import { ApiError } from '../../core/errors.ts';
import type { Session } from '../../core/session/session.ts';
import { isLive } from '../../core/session/state.ts';
import { NOTES } from '../../core/wording/notes.ts';
import { normalizeWorkspace } from '../../core/workspace.ts';
import type { EventBus } from '../events.ts';
import type { Clock } from '../lib/clock.ts';
import type { SettingsStore } from '../settings.ts';
import type { Registry } from './registry.ts';

const MAX_CHATS = 50;
const CHAT_LIFE_MS = 12 * 60 * 60_000;
const TITLE_CHARS = 60;

interface OpenChatsParts {
  registry: Registry;
  settings: SettingsStore;
  events: EventBus;
  clock: Clock;
}

/** The chats that hooks have seen and that have no session, so that the person can give them one. */
export class OpenChats {
  readonly #parts: OpenChatsParts;
  readonly #chats = new Map<string, OpenChat>();

  constructor(parts: OpenChatsParts) {
    this.#parts = parts;
  }

  list(): OpenChat[] {
    const { registry, clock } = this.#parts;
    const since = clock.now() - CHAT_LIFE_MS;
    const hasSession = (id: string): boolean => registry.findBy('conversation', id).some(isLive);
    return [...this.#chats.values()].filter(
      ({ lastSeenAt, conversationId }) => lastSeenAt > since && !hasSession(conversationId),
    );
  }

  adopt(conversationId: string): Session {
    const { registry, settings, events } = this.#parts;
    const chat = this.list().find((each) => each.conversationId === conversationId);
    if (!chat)
      throw new ApiError(404, 'chat_unknown', {
        en: 'No open chat that has yet to join has this id.',
        zh: '这个对话已关闭，或已经加入。',
      });
    const session = registry.create({
      title: chat.title ?? NOTES[settings.language].untitled,
      client: chat.client,
      workspace: chat.workspace,
      conversation: { id: conversationId, trusted: true },
    });
    events.publish('changed', { topic: 'open-chats' });
    return session;
  }

  note(event: HookEvent): void {
    const { conversationId, client, kind } = event;
    const known = this.#chats.get(conversationId);
    // A subagent can have an id of its own, but only a real chat is ever prompted or ends a turn.
    if (event.subagent || (!known && kind !== 'prompt' && kind !== 'stop')) return;
    this.#chats.delete(conversationId);
    const prompt =
      event.kind === 'prompt' ? event.text.trim().slice(0, TITLE_CHARS).replace(/\s+/g, ' ') : '';
    if (kind !== 'end') {
      this.#chats.set(conversationId, {
        conversationId,
        client,
        clientLabel: clientById(client).label,
        workspace: known?.workspace ?? normalizeWorkspace(event.workspace),
        title: known?.title ?? (prompt || null),
        lastSeenAt: this.#parts.clock.now(),
      });
    }
    const [oldest = ''] = this.#chats.keys();
    if (this.#chats.size > MAX_CHATS) this.#chats.delete(oldest);
    if (!known || kind === 'prompt' || kind === 'end')
      this.#parts.events.publish('changed', { topic: 'open-chats' });
  }
}
