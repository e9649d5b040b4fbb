import { randomBytes } from 'node:crypto';
import { clip, withinLimits } from '../../core/channels/limits.ts';
import { type Content, isOpen, type Post, post as postSchema } from '../../core/channels/post.ts';
import { CHAT_SERVICES } from '../../core/channels/services.ts';
import { CHANNEL_WORDS } from '../../core/channels/words.ts';
import { maskLiterals } from '../../core/requests/show.ts';
import { withoutSecrets, withoutTokens } from '../../core/text/without-secrets.ts';
import { sleep } from '../lib/clock.ts';
import { type Connection, hadNoEffect } from './connection.ts';
import type { Parts } from './parts.ts';
import { type Outbound, Refusal } from './service.ts';
import { sendAlert } from './services/alerts.ts';

const MAX_POSTS = 2000;
const ALERT_CHARS = 500;
const ALERT_RETRIES_MS = [2000, 30_000, 300_000];
const FIRST_RETRY_MS = 500;

export type Outbox = Awaited<ReturnType<typeof openOutbox>>;
type About = Omit<Post, 'id' | 'channel' | 'content' | 'due'>;

/**
 * What a press carries. A press on an earlier form of the message finds no button by it. It holds nothing of the
 * button's value, since a token is short enough to be found from its hash.
 */
export function buttonData({ id, content, progress }: Post, index: number): string {
  return [id, content?.buttons?.[index]?.action, index, progress?.answers.length ?? 0].join(' ');
}

/** Our messages on every channel. Each is stored as it should read, and its service is brought up to that. */
export async function openOutbox({ hub, table }: Parts, connections: Map<string, Connection>) {
  const { store, clock, settings } = hub;
  const posts = await store.table('channelPosts', postSchema);
  const working = new Set<string>();
  /** By channel, the request that is on its way. */
  const sending = new Map<string, Promise<unknown>>();
  /** By post, for alerts: how often it has failed, and whether it is waiting to be tried again. */
  const failedAlerts = new Map<string, { count: number; isWaiting: boolean }>();

  const all = (): Post[] => [...posts.values()];

  function add(channel: string, content: Content, about: About = {}): void {
    put({ ...about, id: randomBytes(8).toString('hex'), channel, due: true }, content);
    if (posts.size <= MAX_POSTS) return;
    const oldest = all().find(({ needs, due }) => !needs && !due);
    if (oldest) posts.delete(oldest.id);
  }

  /** Stores the post with this content, which nothing else may write: it is masked and cut here. */
  function put(post: Post, content: Content): void {
    const channel = table.get(post.channel);
    if (!channel) return;
    const known = [hub.key, ...[...connections.values()].flatMap((each) => each.secretValues)];
    const isToken = (token: string): boolean => !!hub.sessions.registry.get(token);
    // The general mask could hide a part of what the person is to approve.
    const hide = channel.twoWay && post.kind === 'request' ? maskLiterals : withoutSecrets;
    const mask = (text: string): string => withoutTokens(hide(text, known), isToken);
    const short = (text = ''): string => clip(mask(text), ALERT_CHARS, '');
    const shown = channel.twoWay
      ? withinLimits(content, CHAT_SERVICES[channel.service].limits, mask, CHANNEL_WORDS[settings.language])
      : { title: short(content.title), text: short(content.text) };
    posts.set(post.id, { ...post, content: shown, due: true });
    void work(post.channel);
  }

  /** Takes its buttons away, and says why. */
  function settle(id: string, note: string): void {
    const { needs, held, receiptOf, progress, ...post } = posts.get(id) ?? {};
    if ('content' in post && post.content) put(post, { ...post.content, note, buttons: undefined });
  }

  function nextOf(channel: string): Post | undefined {
    const due = all().filter(
      (post) => post.due && post.channel === channel && !failedAlerts.get(post.id)?.isWaiting,
    );
    // Under a rate limit, what the person has to act on must not wait behind receipts.
    return due.find(({ needs }) => needs) ?? due.find(({ receiptOf }) => !receiptOf) ?? due[0];
  }

  async function work(channel: string): Promise<void> {
    const connection = connections.get(channel);
    if (!connection || working.has(channel)) return;
    working.add(channel);
    let failures = 0;
    for (let post = nextOf(channel); post && !connection.signal.aborted; post = nextOf(channel)) {
      try {
        await deliver(connection, post);
        failures = 0;
      } catch (error) {
        if (connection.signal.aborted) break;
        const isPaced = error instanceof Refusal && error.retryAfterMs && failures === 0;
        if (!isPaced) connection.note('send', error);
        if (table.get(channel)?.twoWay) await connection.backOff(error, failures++, FIRST_RETRY_MS);
        else retryAlert(connection, post, error);
      }
    }
    working.delete(channel);
  }

  async function deliver(connection: Connection, { id, messageId, unsure }: Post): Promise<void> {
    if (!messageId) change(id, { unsure: true });
    // Nothing is said that a crash could take back.
    await store.saved();
    const post = posts.get(id);
    if (!post) return;
    const isOutdated = post.kind && !post.messageId && !isOpen(post);
    if (!post.content || isOutdated) return forget(id);
    try {
      const sent = transmit(connection, post, post.content, { isRepeat: !!unsure }).then((newId) => {
        if (newId) change(id, { messageId: newId, sentAt: clock.now(), unsure });
        finish(post);
      });
      sending.set(post.channel, sent);
      await sent;
      connection.note('send');
    } catch (error) {
      if (!post.messageId && hadNoEffect(error)) change(id, { unsure });
      if (!(error instanceof Refusal && error.of === 'request')) throw error;
      // An edit is refused once the person has deleted the message.
      if (!post.messageId) connection.note('send', error);
      finish(post);
    }
  }

  /** Gives the id of a new message. */
  async function transmit(
    connection: Connection,
    post: Post,
    content: Content,
    { isRepeat }: { isRepeat: boolean },
  ) {
    const channel = table.get(post.channel);
    if (!channel) return undefined;
    if (!channel.twoWay) {
      const { url, secret } = await connection.readSecrets();
      const alert = { kind: post.kind ?? 'test', title: content.title ?? '', text: content.text };
      await sendAlert(hub, channel, { url, secret }, alert);
      return undefined;
    }
    const bot = await connection.bot();
    const chat = channel.person?.chat ?? '';
    const buttons = (content.buttons ?? []).map(({ label }, index) => ({
      label,
      data: buttonData(post, index),
    }));
    const message: Outbound = { ...content, buttons, replyTo: post.replyTo };
    if (post.messageId) return bot.edit(chat, post.messageId, message).then(() => undefined);
    const notes = [content.note, isRepeat && CHANNEL_WORDS[settings.language].repeat];
    return bot.send(chat, { ...message, note: notes.filter(Boolean).join('\n') || undefined });
  }

  /** The service has had `sent`, which may have changed meanwhile. */
  function finish(sent: Post): void {
    const post = posts.get(sent.id);
    if (!post || (post.messageId && post.content !== sent.content)) return;
    if (!post.messageId || !(post.token || isOpen(post))) forget(post.id);
    else change(post.id, isOpen(post) ? { due: false } : { due: false, content: undefined });
  }

  /** Each by itself, so that one that its service dislikes holds up no other. */
  function retryAlert(connection: Connection, { id }: Post, error: unknown): void {
    const failed = { count: (failedAlerts.get(id)?.count ?? 0) + 1, isWaiting: true };
    const delayMs = ALERT_RETRIES_MS[failed.count - 1];
    if (delayMs === undefined) {
      forget(id);
      return;
    }
    failedAlerts.set(id, failed);
    const askedMs = (error instanceof Refusal && error.retryAfterMs) || 0;
    void sleep(connection, Math.max(delayMs, askedMs)).then(() => {
      failed.isWaiting = false;
      return work(connection.id);
    });
  }

  function change(id: string, fields: Partial<Post>): void {
    const post = posts.get(id);
    if (post) posts.set(id, { ...post, ...fields });
  }

  function forget(id: string): void {
    posts.delete(id);
    failedAlerts.delete(id);
  }

  /**
   * The post that a reply quotes. One that quotes the person's own message, as in a thread that they began, stands
   * for our receipt of that. The reply may be faster than the service's answer to us.
   */
  async function quoted(channel: string, messageId: string): Promise<Post | undefined> {
    const find = () => {
      const here = all().filter((post) => post.channel === channel);
      const receipts = here.filter(({ replyTo, token }) => replyTo === messageId && token);
      const isOneChat = new Set(receipts.map(({ token }) => token)).size === 1;
      return here.find((post) => post.messageId === messageId) ?? (isOneChat ? receipts[0] : undefined);
    };
    return find() ?? sending.get(channel)?.then(find, find);
  }

  /** The post that a button's data names. */
  function pressed(data: string): Post | undefined {
    return posts.get(data.split(' ', 1)[0] ?? '');
  }

  /** For a press that is faster than the service's answer to us. */
  function untilSent(data: string): Promise<unknown> | undefined {
    const post = pressed(data);
    return post && !post.messageId ? sending.get(post.channel)?.catch(() => {}) : undefined;
  }

  /** Sends at once and only once, so that the caller learns how it went. */
  async function test(connection: Connection): Promise<void> {
    const words = CHANNEL_WORDS[settings.language];
    const content = {
      title: 'Persistent Chat',
      text: table.get(connection.id)?.twoWay ? words.test : words.testAlert,
    };
    await transmit(connection, { id: '', channel: connection.id, due: true }, content, { isRepeat: false });
  }

  return { all, pressed, untilSent, add, put, change, settle, forget, quoted, work, test };
}
