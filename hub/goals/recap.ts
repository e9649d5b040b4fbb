// What happened while nobody was looking, read from the history.
import type { AwayEntry } from '../../core/api/goals.ts';
import type { Language } from '../../core/language.ts';
import { type Message, pendingMessages } from '../../core/session/message.ts';
import { openNeed } from '../../core/session/needs.ts';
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

export async function whileAway(
  store: Store,
  sessions: Session[],
  since: number,
  language: Language,
): Promise<AwayEntry[]> {
  const entries: AwayEntry[] = [];
  for (const session of sessions) {
    const { token, title, attention, lastContactAt, archived } = session;
    if (archived) continue;
    const isNew = attention !== null && attention.since >= since;
    const messages = isNew || lastContactAt >= since ? await recentMessages(store, session, since) : [];
    const rounds = messages.filter(
      ({ source, round, state }) => source !== 'agent' && round && state !== 'withdrawn',
    ).length;
    const done = isNew && attention.kind === 'done' ? attention.reason : undefined;
    const finished =
      (done ?? messages.findLast(({ note }) => note === 'completed')?.text)?.slice(0, TEXT_CHARS) ?? null;
    const need = openNeed(session, since);
    const needs =
      need && need.kind !== 'done'
        ? { kind: need.kind, reason: need.reason[language].slice(0, TEXT_CHARS) }
        : null;
    if (rounds > 0 || finished !== null || needs) entries.push({ token, title, rounds, finished, needs });
  }
  return entries;
}
