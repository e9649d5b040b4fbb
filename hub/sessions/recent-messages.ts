import { type Message, pendingMessages } from '../../core/session/message.ts';
import type { Session } from '../../core/session/session.ts';
import type { Store } from '../store/store.ts';

const MAX_MESSAGES = 5000;
const TEXT_CHARS = 300;

/** The messages from `since` on, oldest first, with only the start of each text. */
export async function recentMessages(
  store: Store,
  session: Session,
  since: number,
  limit = MAX_MESSAGES,
): Promise<Message[]> {
  const sent = pendingMessages(session).filter(({ state, at }) => state === 'sent' && at >= since);
  const messages: Message[] = [];
  for await (const message of store.history<Message>(session.token)) {
    // `seq` is the time at which it entered the history, and `at` may be much earlier.
    if (message.seq < since || messages.length >= limit) break;
    messages.push({ ...message, text: message.text.slice(0, TEXT_CHARS), layers: undefined });
  }
  return [...messages.reverse(), ...sent];
}
