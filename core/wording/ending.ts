// What the person is told when a session ends with messages on their way, in every place that can end one.
import { type Language, type Localized, plural } from '../language.ts';
import { countQueuedByPerson, isReply } from '../session/message.ts';
import type { Session } from '../session/session.ts';

const en = {
  ended: 'The chat has ended.',
  neverDelivered: 'Not delivered',
  undelivered: (count: number) => `${plural(count, 'queued message')} will never reach the agent.`,
  unconfirmed: 'The agent has not confirmed the last message that was sent, which will not be sent again.',
};

const zh: typeof en = {
  ended: '对话已结束。',
  neverDelivered: '未送达',
  undelivered: (count) => `排队中的 ${count} 条消息永远不会送达 Agent。`,
  unconfirmed: 'Agent 尚未确认最后发出的那条消息，它不会再重发。',
};

export const ENDING: Localized<typeof en> = { en, zh };

/** A line to put after another, or nothing. */
export function wordUndelivered(count: number, language: Language): string {
  return count > 0 ? `\n${ENDING[language].undelivered(count)}` : '';
}

export function wordEnd(session: Session, language: Language): string {
  const { ended, unconfirmed } = ENDING[language];
  const isUnconfirmed = session.outgoing && isReply(session.outgoing.message);
  return (
    ended +
    wordUndelivered(countQueuedByPerson(session), language) +
    (isUnconfirmed ? `\n${unconfirmed}` : '')
  );
}
