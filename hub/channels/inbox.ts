import { parseCommand } from '../../core/channels/commands.ts';
import { type Content, type Post, type Received, received } from '../../core/channels/post.ts';
import {
  button,
  chatButtons,
  chatName,
  NO_PROGRESS,
  type OpenNeed,
  questionOf,
} from '../../core/channels/present.ts';
import { CHANNEL_WORDS } from '../../core/channels/words.ts';
import { ApiError, wordError } from '../../core/errors.ts';
import { inEachLanguage } from '../../core/language.ts';
import { formatDuration } from '../../core/triggers/duration.ts';
import { dotted } from '../../core/wording/labels.ts';
import { REQUEST_WORDS } from '../../core/wording/requests.ts';
import { KeyedQueue } from '../lib/keyed-queue.ts';
import { openChats, pauseAll, runCommand, status } from './commands.ts';
import type { Connection } from './connection.ts';
import type { Notifier } from './notifier.ts';
import type { Outbox } from './outbox.ts';
import type { Parts } from './parts.ts';
import { followReceipts } from './receipts.ts';
import { Refusal } from './service.ts';

const MINUTE_MS = 60_000;
/** What has waited longer is confirmed first. */
const STALE_MS = 60 * MINUTE_MS;
/** How far the service's clock may be from ours. */
const SKEW_MS = MINUTE_MS;
const PHOTO_TRIES = 6;
const MAX_CHOICES = 20;
const NO_PHOTO = inEachLanguage(CHANNEL_WORDS, ({ noPhoto }) => noPhoto);

export type Inbox = Awaited<ReturnType<typeof openInbox>>;
type Address = NonNullable<Received['to']>;

/** The person's messages. Each stays stored until it has been acted on, in the order that they came. */
export async function openInbox(
  parts: Parts,
  connections: Map<string, Connection>,
  outbox: Outbox,
  notifier: Notifier,
) {
  const { hub, requests } = parts;
  const { store, clock, settings } = hub;
  const { registry, replies } = hub.sessions;
  const waiting = await store.table('channelInbox', received);
  const queue = new KeyedQueue<string>();
  const sendReceipt = followReceipts(hub, outbox);
  const words = () => CHANNEL_WORDS[settings.language];

  function add(message: Received): void {
    waiting.set(message.id, message);
    enqueue(message);
  }

  function enqueue({ id, channel }: Received): void {
    const connection = connections.get(channel);
    if (connection) void queue.run(channel, () => work(connection, id));
  }

  async function work(connection: Connection, id: string): Promise<void> {
    for (let failures = 0; !connection.signal.aborted; failures++) {
      const message = waiting.get(id);
      if (!message) return;
      try {
        await connection.readSecrets();
        await act(connection, message);
        return waiting.delete(id);
      } catch (error) {
        if (connection.signal.aborted) return;
        // These are no fault of the message, and are waited out.
        if (error instanceof ApiError && (error.status === 507 || error.code === 'no_address')) {
          await connection.backOff(error, failures);
          continue;
        }
        if (!(error instanceof ApiError)) hub.log.error('channel message failed', error);
        const why = wordError(error, settings.language);
        answer(message, { text: parseCommand(message.text) ? why : words().notSent(why) });
      }
    }
  }

  /** In one write with its answer, so that a restart finds either the message or the answer. */
  function answer(message: Received, content: Content, about: Partial<Post> = {}): void {
    waiting.delete(message.id);
    outbox.add(message.channel, content, { ...about, replyTo: message.messageId });
  }

  async function act(connection: Connection, message: Received): Promise<void> {
    const { channel, refused, replyTo, photos, messageId } = message;
    if (refused) return answer(message, { text: words().notSent(words().refused[refused]) });
    const command = messageId && !photos ? parseCommand(message.text) : undefined;
    const name = command?.name;
    if (name === 'help') return answer(message, { text: words().help });
    if (name === 'status') return answer(message, status(hub));

    const quoted = replyTo ? await outbox.quoted(channel, replyTo) : undefined;
    const asked = quoted && !name && !photos ? requestOf(quoted) : undefined;
    const isForAll = command?.all && (name === 'pause' || name === 'resume');
    const to = message.to ?? (isForAll ? undefined : addressOf(message, quoted));
    if (!to && !asked && !isForAll) {
      if (openChats(hub).length === 0) return answer(message, { text: words().notSent(words().noChats) });
      return askWhich(message, name === 'pause' || name === 'resume');
    }
    if (waitedNote(message)) return confirm({ ...message, to });

    if (quoted && asked) {
      waiting.delete(message.id);
      return answerInWords(quoted, asked, message.text);
    }
    if (!to) return answer(message, pauseAll(parts, name === 'pause'));
    waiting.set(message.id, { ...message, to, confirmed: true });
    if (!name) return pass(connection, message, to);
    const run = () => runCommand(parts, name, to.token);
    return answer(message, await notifier.settleHere(channel, to.token, words().here, run), {
      token: to.token,
    });
  }

  /** Never a guess: the chat whose message it quotes, or the only one there is and was. */
  function addressOf(message: Received, quoted: Post | undefined): Address | undefined {
    if (quoted?.token) return addressTo(quoted.token, message, quoted);
    const [only, second] = openChats(hub);
    const isPlain = only && !second && !message.replyTo && only.createdAt <= message.at + SKEW_MS;
    return isPlain ? addressTo(only.token, message) : undefined;
  }

  /** It answers the open question only if the person had that before them. */
  function addressTo(token: string, { channel, at }: Received, quoted?: Post): Address {
    const open = notifier.openNeeds(token).find(({ kind }) => kind === 'question');
    const showed = (post: Post): boolean =>
      post.channel === channel && post.question === open?.id && !!post.sentAt && post.sentAt <= at + SKEW_MS;
    const answers = open && (quoted?.question ? quoted.question === open.id : outbox.all().some(showed));
    return { token, question: answers ? open.session?.attention?.id : null };
  }

  /** The request behind a post, if it can be answered from here. */
  function requestOf(post: Post): OpenNeed | undefined {
    const need = notifier.openNeeds(post.token).find(({ id }) => post.needs?.includes(id));
    return need?.request?.canAnswer ? need : undefined;
  }

  /** Words answer a client's question. They never allow anything else, but are the reason to deny it. */
  async function answerInWords(post: Post, need: OpenNeed, text: string): Promise<void> {
    if (!need.request || questionOf(need, post.progress ?? NO_PROGRESS))
      return answerQuestion(post, need, [text]);
    await requests.answer({ id: need.request.id, decision: 'deny', text });
    outbox.settle(post.id, dotted(REQUEST_WORDS[settings.language].states.denied, text));
  }

  function waitedNote({ at, confirmed }: Received): string | undefined {
    const waitedMs = clock.now() - at;
    if (confirmed || waitedMs < STALE_MS) return undefined;
    return words().waited(formatDuration(waitedMs - (waitedMs % MINUTE_MS)));
  }

  function askWhich(message: Received, mayBeAll: boolean): void {
    const chats = chatButtons(openChats(hub).slice(0, MAX_CHOICES), 'route');
    const buttons = [...chats, ...(mayBeAll ? [button('all', words())] : []), button('discard', words())];
    hold(message, { title: words().which, note: waitedNote(message), buttons });
  }

  function confirm(message: Received): void {
    const session = message.to && registry.get(message.to.token);
    const buttons = [button('confirm', words()), button('discard', words())];
    const note = `${waitedNote(message)} ${words().stillWanted}`;
    hold(message, { title: session && chatName(session), note, buttons });
  }

  /** Quotes it, and keeps it until one of the buttons is pressed. */
  function hold(message: Received, content: Omit<Content, 'text'>): void {
    answer(message, { ...content, text: message.text }, { held: message });
  }

  /** Doing this again after a restart adds nothing, since the id is the same. */
  async function pass(
    connection: Connection,
    message: Received,
    { token, question }: Address,
  ): Promise<void> {
    const images =
      message.photos && (await Promise.all(message.photos.map((each) => download(connection, each))));
    const id = `ch_${message.id}`;
    const { channel, text } = message;
    const taken = await notifier.settleHere(
      channel,
      token,
      text ? words().answered(text) : words().here,
      () => replies.send({ token, id, source: 'user', text, images, question }),
    );
    waiting.delete(message.id);
    const asking = notifier.openNeeds(token).filter(({ kind }) => kind === 'question' || kind === 'request');
    if (message.messageId || taken.withdrawn)
      sendReceipt(message, token, taken, { isBehind: asking.length > 0 });
    if (taken.queued) notifier.tellNow(channel, asking, { again: false });
  }

  async function download(connection: Connection, photo: string): Promise<{ data: string }> {
    for (let failures = 0; ; failures++) {
      try {
        return { data: (await (await connection.bot()).download(photo)).toString('base64') };
      } catch (error) {
        const isFinal = error instanceof Refusal && error.of === 'request';
        if (isFinal || failures + 1 >= PHOTO_TRIES) throw new ApiError(502, 'no_photo', NO_PHOTO);
        await connection.backOff(error, failures);
      }
    }
  }

  /** A client may ask several at once, which are shown one after another. */
  async function answerQuestion(post: Post, need: OpenNeed, chosen: string[]): Promise<void> {
    const { session, request } = need;
    const answers = [...(post.progress?.answers ?? []), chosen];
    const questions = request?.questions ?? [];
    if (answers.length < questions.length)
      return notifier.showAgain({ ...post, progress: { answers, picked: [] } }, need);
    if (request) {
      const byText = Object.fromEntries(questions.map(({ question }, at) => [question, answers[at] ?? []]));
      await requests.answer({ id: request.id, decision: 'allow', answers: byText });
    } else if (session) {
      const to = { token: session.token, question: session.attention?.id };
      add({
        id: post.id,
        channel: post.channel,
        at: clock.now(),
        text: chosen.join('\n'),
        confirmed: true,
        to,
      });
    }
    outbox.settle(post.id, words().answered(answers.flat().join(', ')));
  }

  const takenFrom = (channel: string): Received[] =>
    [...waiting.values()].filter((each) => each.channel === channel);

  return {
    add,
    addressTo,
    answerQuestion,
    /** Goes on with what the last hub had taken. */
    resume(channel: string): void {
      for (const message of takenFrom(channel)) enqueue(message);
    },
    clear(channel: string): void {
      for (const { id } of takenFrom(channel)) waiting.delete(id);
    },
  };
}
