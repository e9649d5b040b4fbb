import {
  type ChatPostMessageArguments,
  type KnownBlock,
  LogLevel,
  type RichTextBlock,
  WebAPIPlatformError,
  WebAPIRateLimitedError,
  WebAPIRequestError,
  WebClient,
} from '@slack/web-api';
import { LIMITS } from '../../../core/limits.ts';
import { sleep } from '../../lib/clock.ts';
import { outgoingOf } from '../../outgoing.ts';
import { appIdOf, asTyped, subscribe } from '../../slack-socket.ts';
import {
  type Bot,
  type BotOptions,
  type InboundMessage,
  type Listener,
  type Outbound,
  Refusal,
} from '../service.ts';

const LIMIT_MS = 30_000;
const PAGE = 200;
/** Edits, deletions and Slack's own notices have other subtypes. */
const SPOKEN = [undefined, 'thread_broadcast', 'file_share'];
const BAD_TOKEN =
  /^(invalid_auth|not_authed|account_inactive|token_(revoked|expired)|not_allowed_token_type)$/;
const BAD_REQUEST =
  /^(invalid_(blocks|arguments)|msg_|message_not_found|thread_not_found|cant_update|edit_window)/;

interface Message {
  subtype?: string;
  bot_id?: string;
  user?: string;
  ts?: string;
  thread_ts?: string;
  text?: string;
  files?: File[];
}

interface File {
  mimetype?: string;
  size?: number;
  original_w?: number | string;
  original_h?: number | string;
  url_private?: string;
  thumb_1024?: string;
}

/** Of an event's envelope, or of a press's. */
interface Payload {
  event?: Message & { type?: string; channel?: string; channel_type?: string };
  user?: { id: string };
  container?: { channel_id?: string; message_ts?: string };
  actions?: { action_ts: string; value?: string }[];
}

export function openBot({ hub, secrets: { token, appToken }, apiUrl, signal }: BotOptions): Bot {
  const { fetch } = outgoingOf(hub);
  const clientOf = (secret: string) =>
    new WebClient(secret, {
      slackApiUrl: apiUrl,
      fetch,
      timeout: LIMIT_MS,
      retryConfig: { retries: 0 },
      rejectRateLimitedCalls: true,
      logLevel: LogLevel.ERROR,
    });
  const web = clientOf(token);

  /** Waits out a rate limit, since starting the whole history again would only meet it again. */
  function patiently<Answer>(ask: () => Promise<Answer>): Promise<Answer> {
    return ask().catch(async (error: unknown) => {
      if (!(error instanceof WebAPIRateLimitedError) || signal.aborted) return explain(error);
      await sleep({ hub, signal }, error.retryAfter * 1000);
      return patiently(ask);
    });
  }

  async function pass({ event, user, container, actions }: Payload, listener: Listener): Promise<void> {
    if (event?.type === 'message' && event.channel_type === 'im' && isSpoken(event))
      await listener.message(inboundOf(event, `${event.channel}`));
    const [action] = actions ?? [];
    if (!action || !user) return;
    const [chat, messageId] = [`${container?.channel_id}`, `${container?.message_ts}`];
    const id = `press ${messageId} ${action.action_ts}`;
    const taken = await listener.press({ id, sender: user.id, chat, messageId, data: action.value ?? '' });
    if (taken?.toast)
      web.chat.postEphemeral({ channel: chat, user: user.id, text: escaped(taken.toast) }).catch(() => {});
  }

  return {
    async identify() {
      const { user, team_id } = await web.auth.test().catch(explain);
      await clientOf(appToken).apps.connections.open().catch(explainAppToken);
      const link = () => `https://slack.com/app_redirect?app=${appIdOf(appToken)}&team=${team_id}`;
      return { name: `@${user}`, link };
    },

    async send(channel, message) {
      // A thread is folded away, which is no place for what has to be pressed.
      const thread = message.replyTo && {
        thread_ts: message.replyTo,
        reply_broadcast: message.buttons.length > 0,
      };
      const form = {
        channel,
        ...formOf(message),
        ...thread,
        mrkdwn: false,
        unfurl_links: false,
        unfurl_media: false,
      };
      const { ts } = await web.chat.postMessage(form as ChatPostMessageArguments).catch(explain);
      return `${ts}`;
    },

    async edit(channel, ts, message) {
      await web.chat.update({ channel, ts, ...formOf(message) }).catch(explain);
    },

    async download(url) {
      // A file that is kept in another service has that one's address, which must not get the token.
      if (!`.${new URL(url).host}`.endsWith(`.${new URL(apiUrl).host}`))
        throw new Refusal('request', { en: 'The file is not in Slack.', zh: '这个文件不在 Slack 里。' });
      const headers = { authorization: `Bearer ${token}` };
      const response = await fetch(url, { headers, signal: AbortSignal.timeout(LIMIT_MS) });
      if (!response.ok) throw new Error(`HTTP ${response.status}`);
      return Buffer.from(await response.arrayBuffer());
    },

    async *history(channel, since) {
      // With no `oldest`, since a new reply may be in an old thread.
      const { messages = [] } = await patiently(() => web.conversations.history({ channel, limit: PAGE }));
      const inbound = (found: Message[]) => found.filter(isSpoken).map((each) => inboundOf(each, channel));
      for (const { ts = '', latest_reply, ...message } of messages.toReversed()) {
        yield* inbound([{ ...message, ts }]);
        if (!latest_reply || Number(latest_reply) * 1000 < since) continue;
        const oldest = (since / 1000).toFixed(6);
        const thread = await patiently(() => web.conversations.replies({ channel, ts, oldest, limit: PAGE }));
        yield* inbound(thread.messages ?? []);
      }
    },

    // The shared connection mends itself, and is kept meanwhile, so that no press goes to a trigger alone.
    listen: (listener) =>
      new Promise((resolve) => {
        if (signal.aborted) return resolve();
        const unsubscribe = subscribe({ token: appToken, apiUrl }, hub, {
          take: (payload) => pass(payload, listener),
          onState(state) {
            if (state === 'open') listener.connected();
            else if (state instanceof Error) listener.failed(failureOf(state, APP_TOKEN));
          },
        });
        signal.addEventListener('abort', () => resolve(unsubscribe()));
      }),
  };
}

function isSpoken({ bot_id, subtype }: Message): boolean {
  return !bot_id && SPOKEN.includes(subtype);
}

function inboundOf({ user, ts, thread_ts, text = '', files = [] }: Message, chat: string): InboundMessage {
  return {
    id: `${chat} ${ts}`,
    // Threads have one level, so a reply and its answer both hang from the first message.
    messageId: `${thread_ts ?? ts}`,
    replyTo: thread_ts === ts ? undefined : thread_ts,
    chat,
    sender: `${user}`,
    isDirect: true,
    at: Number(ts) * 1000,
    text: asTyped(text.replace(/<([^<>|]*)(?:\|([^<>]*))?>/g, unlinked)),
    ...(files.length > 0 && mediaOf(files)),
  };
}

/** Slack makes a link of whatever looks like one, a file's name included. */
function unlinked(_: string, target: string, label?: string): string {
  if (!label) return target;
  return target.endsWith(label) ? label : `${label} (${target})`;
}

function mediaOf(files: File[]): Partial<InboundMessage> {
  const other = files.find(({ mimetype }) => !mimetype?.startsWith('image/'));
  if (other) return { refused: other.mimetype?.startsWith('audio/') ? 'voice' : 'file' };
  const photos = files.map(({ original_w = 0, original_h = 0, size = 0, url_private, thumb_1024 }) => {
    // A model reads none over the limit.
    if (thumb_1024 && Math.max(+original_w, +original_h) > LIMITS.inlineImagePixels) return thumb_1024;
    return size > LIMITS.imageBytes ? undefined : url_private;
  });
  return photos.every((url) => url !== undefined) ? { photos } : { refused: 'large' };
}

function escaped(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** The text of a rich text block is never markup. `text` is what the notification shows. */
function formOf({ title, text, code, note, buttons }: Outbound) {
  const part = (type: 'section' | 'preformatted', said?: string, style = {}): RichTextBlock[] =>
    said
      ? [
          {
            type: 'rich_text',
            elements: [{ type: `rich_text_${type}`, elements: [{ type: 'text', text: said, style }] }],
          },
        ]
      : [];
  const elements = buttons.map(({ label, data }, index) => ({
    type: 'button' as const,
    action_id: `${index}`,
    text: { type: 'plain_text' as const, text: label, emoji: false },
    value: data,
  }));
  const blocks: KnownBlock[] = [
    ...part('section', title, { bold: true }),
    ...part('section', text),
    ...part('preformatted', code),
    ...part('section', note, { italic: true }),
    ...(elements.length > 0 ? [{ type: 'actions' as const, elements }] : []),
  ];
  const preview = [title, text.split('\n', 1)[0]].filter(Boolean).join('\n') || `${note}`;
  return { blocks, text: escaped([...preview].slice(0, 300).join('')), parse: 'none' as const };
}

const BOT_TOKEN = { en: "the bot's token", zh: '机器人令牌' };
const APP_TOKEN = { en: 'the app-level token', zh: '应用级令牌' };

function explain(error: unknown): never {
  throw failureOf(error, BOT_TOKEN);
}

function explainAppToken(error: unknown): never {
  throw failureOf(error, APP_TOKEN);
}

function failureOf(error: unknown, token: typeof BOT_TOKEN): unknown {
  if (error instanceof WebAPIRequestError) return error.original;
  const answered = (what: string) => ({ en: `Slack answered: ${what}`, zh: `Slack 返回了：${what}` });
  if (error instanceof WebAPIRateLimitedError)
    return new Refusal('for-now', answered('ratelimited'), error.retryAfter * 1000);
  if (!(error instanceof WebAPIPlatformError)) return error;
  const { error: code, needed } = error.data as { error: string; needed?: string };
  if (BAD_TOKEN.test(code))
    return new Refusal('secrets', {
      en: `Slack refuses ${token.en}: it is wrong, or has been revoked. (${code})`,
      zh: `Slack 不接受这个${token.zh}：它不正确，或已被撤销。（${code}）`,
    });
  // Slack says of these that the request may have had its effect.
  if (code === 'internal_error' || code === 'fatal_error') return error;
  return new Refusal(
    BAD_REQUEST.test(code) ? 'request' : 'for-now',
    answered(needed ? `${code} ${needed}` : code),
  );
}
