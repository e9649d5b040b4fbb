import { parseCommand } from '../../core/channels/commands.ts';
import type { Button, Post, Received } from '../../core/channels/post.ts';
import { canWake, chatName, NO_PROGRESS, type OpenNeed, questionOf } from '../../core/channels/present.ts';
import { CHANNEL_WORDS } from '../../core/channels/words.ts';
import { ApiError } from '../../core/errors.ts';
import { repair } from '../../core/session/person.ts';
import { REQUEST_WORDS } from '../../core/wording/requests.ts';
import { resume, runCommand, showChat } from './commands.ts';
import type { Inbox } from './inbox.ts';
import type { Notifier } from './notifier.ts';
import { buttonData, type Outbox } from './outbox.ts';
import type { Parts } from './parts.ts';

/** Carries out the paired person's press. Gives what to flash on their screen where it did nothing. */
export function openPresses(parts: Parts, outbox: Outbox, notifier: Notifier, inbox: Inbox) {
  const { hub, requests } = parts;
  const { registry } = hub.sessions;
  const words = () => CHANNEL_WORDS[hub.settings.language];

  async function press(channel: string, { data, messageId }: { data: string; messageId: string }) {
    const found = outbox.pressed(data);
    const button = found?.content?.buttons?.find((_, index) => buttonData(found, index) === data);
    // A forwarded copy has another id. So has a copy of our own whose id never reached us.
    const isOurs = found?.channel === channel && (found.messageId === messageId || found.unsure);
    if (!found || !button || !isOurs) return words().settled;
    const post = { ...found, messageId };
    outbox.change(post.id, { messageId });

    if (post.held) return void release(post, post.held, button);
    if (button.action === 'open') return showChat(parts, outbox, notifier, channel, button.value ?? '');
    const need = notifier.openNeeds(post.token).find(({ id }) => post.needs?.includes(id));
    if (!need) return words().settled;
    return answer(post, need, button).catch((error: unknown) => {
      if (error instanceof ApiError && error.status < 500) return error.words[hub.settings.language];
      throw error;
    });
  }

  async function answer(post: Post, need: OpenNeed, { action, value }: Button): Promise<string | undefined> {
    const { session, request } = need;
    if (request && (action === 'allow' || action === 'always' || action === 'deny')) {
      await requests.answer({ id: request.id, decision: action });
      const { states, always } = REQUEST_WORDS[hub.settings.language];
      const allowed =
        action === 'always' ? `${states.allowed} · ${always(request.always ?? '')}` : states.allowed;
      return void outbox.settle(post.id, action === 'deny' ? states.denied : allowed);
    }
    if (session && (action === 'resume' || action === 'wake')) {
      registry.change(session.token, action === 'wake' ? repair : resume);
      const woken = canWake(session) ? words().waking : words().cannotWake;
      return void outbox.settle(post.id, action === 'wake' ? woken : words().resumed);
    }
    if (session && action === 'interrupt')
      return void outbox.settle(post.id, (await runCommand(parts, action, session.token)).text);

    const progress = post.progress ?? NO_PROGRESS;
    const question = questionOf(need, progress);
    if (!question) return words().settled;
    const index = Number(value);
    if (action === 'option' && question.multiple) {
      const others = progress.picked.filter((each) => each !== index);
      const picked = others.length < progress.picked.length ? others : [...others, index];
      return void notifier.showAgain({ ...post, progress: { ...progress, picked } }, need);
    }
    const picked = action === 'option' ? [index] : progress.picked;
    const chosen = question.options.filter((_, at) => picked.includes(at)).map(({ label }) => label);
    if (chosen.length === 0) return words().chooseFirst;
    await inbox.answerQuestion(post, need, chosen);
    return undefined;
  }

  /** The person has said what is to become of a message that was held. */
  function release(post: Post, held: Received, { action, value = '' }: Button): void {
    const chosen = action === 'route' ? registry.get(value) : undefined;
    const outcome = action === 'discard' ? words().discarded : words().confirmed;
    outbox.settle(post.id, chosen ? `→ ${chatName(chosen)}` : outcome);
    if (action === 'discard') return;
    const text = action === 'all' ? `/${parseCommand(held.text)?.name} all` : held.text;
    inbox.add({
      ...held,
      text,
      confirmed: true,
      to: action === 'route' ? inbox.addressTo(value, held) : held.to,
    });
  }

  return press;
}
