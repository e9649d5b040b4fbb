import type { Received } from '../../core/channels/post.ts';
import { chatName } from '../../core/channels/present.ts';
import { CHANNEL_WORDS } from '../../core/channels/words.ts';
import { changedPending, type Message, pendingMessages } from '../../core/session/message.ts';
import { BADGE_LABELS, dotted, MESSAGE_LABELS } from '../../core/wording/labels.ts';
import type { Hub } from '../hub.ts';
import type { Outbox } from './outbox.ts';

/** Gives the way to send a receipt, which is then edited until its message is delivered or withdrawn. */
export function followReceipts(hub: Hub, outbox: Outbox) {
  const { registry } = hub.sessions;
  const labelOf = (state: Message['state']): string => MESSAGE_LABELS[hub.settings.language].receipts[state];

  hub.onStop(
    registry.changed.subscribe(({ before, after, added }) => {
      const changed = [...added, ...changedPending(before, after)].filter(({ id }) => id.startsWith('ch_'));
      const hasEnded = after.dialogueState === 'ENDED' && before?.dialogueState !== 'ENDED';
      if (changed.length === 0 && !hasEnded) return;
      for (const post of outbox.all()) {
        if (!post.receiptOf || !post.content || post.token !== after.token) continue;
        const state = changed.find(({ id }) => id === post.receiptOf)?.state;
        if (state === 'delivered' || state === 'withdrawn') outbox.settle(post.id, labelOf(state));
        else if (hasEnded) outbox.settle(post.id, BADGE_LABELS[hub.settings.language].ended);
        else if (state) outbox.put(post, { ...post.content, note: labelOf(state) });
      }
    }),
  );

  return (
    { channel, messageId }: Received,
    token: string,
    { id, withdrawn, ended }: { id: string; withdrawn?: true; ended?: boolean },
    { isBehind }: { isBehind: boolean },
  ): void => {
    const { language } = hub.settings;
    const words = CHANNEL_WORDS[language];
    const session = registry.require(token);
    const pending = ended ? undefined : pendingMessages(session).find((each) => each.id === id);
    const state = pending?.state ?? (withdrawn ? 'withdrawn' : 'delivered');
    const why = isBehind ? words.behindNeed : session.dialogueState === 'OFF' && words.agentOff;
    const note = ended ? BADGE_LABELS[language].ended : dotted(labelOf(state), state === 'queued' && why);
    const about = { token, replyTo: messageId, receiptOf: pending?.id };
    outbox.add(channel, { title: chatName(session), text: '', note }, about);
  };
}
