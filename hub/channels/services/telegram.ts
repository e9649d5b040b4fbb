import type { CallbackQuery, Message, MessageEntity, Update } from 'grammy/types';
import { Api, GrammyError, HttpError } from 'grammy/web';
import { LIMITS } from '../../../core/limits.ts';
import { outgoingOf } from '../../outgoing.ts';
import {
  type Bot,
  type BotOptions,
  type InboundMessage,
  type Listener,
  type Outbound,
  Refusal,
} from '../service.ts';

const POLL_SECONDS = 25;
/** Soon over, to show that the connection works, but long enough for a second poller to cut it short. */
const FIRST_POLL_SECONDS = 4;
/** Just above a poll's, since one that was open when the machine slept never ends. */
const LIMIT_SECONDS = POLL_SECONDS + 10;
const MAX_ENTITIES = 100;

export function openBot({ hub, secrets: { token }, apiUrl, signal: stopped }: BotOptions): Bot {
  const { fetch } = outgoingOf(hub);
  const api = new Api(token, { apiRoot: apiUrl, timeoutSeconds: LIMIT_SECONDS, fetch });
  // grammy declares a signal type of its own.
  const signal = stopped as Parameters<Api['getMe']>[0];

  async function pass({ message, callback_query: query }: Update, listener: Listener): Promise<void> {
    if (message?.from) await listener.message(inboundOf(message));
    if (query) await passPress(query, listener);
  }

  async function passPress({ id, from, message, data = '' }: CallbackQuery, listener: Listener) {
    const place = { chat: `${message?.chat.id}`, messageId: `${message?.message_id}` };
    const taken = await listener.press({ id, sender: `${from.id}`, data, ...place });
    // It only stops the button's spinner, and fails for a press that has waited.
    if (taken) api.answerCallbackQuery(id, { text: taken.toast }, signal).catch(() => {});
  }

  return {
    async identify() {
      const { username } = await api.getMe(signal).catch(explain);
      return { name: `@${username}`, link: (code) => `https://t.me/${username}?start=${code}` };
    },

    async send(chat, message) {
      const { text, ...form } = formOf(message);
      const reply_parameters = message.replyTo
        ? { message_id: Number(message.replyTo), allow_sending_without_reply: true }
        : undefined;
      const sent = await api.sendMessage(chat, text, { ...form, reply_parameters }, signal).catch(explain);
      return `${sent.message_id}`;
    },

    async edit(chat, messageId, message) {
      const { text, ...form } = formOf(message);
      await api.editMessageText(chat, Number(messageId), text, form, signal).catch(explain);
    },

    async download(photo) {
      const { file_path } = await api.getFile(photo, signal).catch(explain);
      const response = await fetch(`${apiUrl}/file/bot${token}/${file_path}`, {
        signal: AbortSignal.timeout(LIMIT_SECONDS * 1000),
      });
      if (!response.ok) throw new Error(`HTTP ${response.status}`);
      return Buffer.from(await response.arrayBuffer());
    },

    async listen(listener) {
      let offset: number | undefined;
      for (let timeout = FIRST_POLL_SECONDS; ; timeout = POLL_SECONDS) {
        const allowed_updates = ['message', 'callback_query'] as const;
        const updates = await api.getUpdates({ offset, timeout, allowed_updates }, signal).catch(explain);
        listener.connected();
        await Promise.all(updates.map((update) => pass(update, listener)));
        // An offset confirms all before it. None is kept, since ids start anew after a quiet week.
        const last = updates.at(-1);
        offset = last && last.update_id + 1;
      }
    },
  };
}

function inboundOf(message: Message): InboundMessage {
  const { message_id, chat, from, date, text, caption, reply_to_message } = message;
  return {
    id: `${chat.id} ${message_id}`,
    messageId: `${message_id}`,
    chat: `${chat.id}`,
    sender: `${from?.id}`,
    isDirect: chat.type === 'private',
    at: date * 1000,
    text: text ?? caption ?? '',
    replyTo: reply_to_message && `${reply_to_message.message_id}`,
    ...(text === undefined && mediaOf(message)),
  };
}

function mediaOf({ photo = [], document, voice, video_note }: Message): Partial<InboundMessage> {
  // Sizes come smallest first, and a model reads none over the limit.
  const size = photo.findLast(({ width, height }) => Math.max(width, height) <= LIMITS.inlineImagePixels);
  const image = size ?? photo[0] ?? (document?.mime_type?.startsWith('image/') ? document : undefined);
  if (!image) return { refused: voice || video_note ? 'voice' : 'file' };
  return (image.file_size ?? 0) > LIMITS.imageBytes ? { refused: 'large' } : { photos: [image.file_id] };
}

/** With no `parse_mode` nothing is markup. Telegram still links @names and /commands, except inside code. */
function formOf({ title, text, code, note, buttons }: Outbound) {
  const before = [title, text].filter(Boolean).join('\n\n');
  const whole = [before, code, note].filter(Boolean).join('\n\n');
  const codeAt = before ? before.length + 2 : 0;
  const entities: MessageEntity[] = [...whole.matchAll(/(?<![\w/])[@/]\w+/g)]
    .filter(({ index }) => !code || index < codeAt || index > codeAt + code.length)
    .map(({ index, 0: word }) => ({ type: 'code', offset: index, length: word.length }));
  if (title && !/[@/]/.test(title)) entities.push({ type: 'bold', offset: 0, length: title.length });
  if (code) entities.push({ type: 'pre', offset: codeAt, length: code.length });
  const allCode: MessageEntity = { type: 'pre', offset: 0, length: whole.length };
  return {
    text: whole,
    entities: entities.length > MAX_ENTITIES ? [allCode] : entities,
    link_preview_options: { is_disabled: true },
    reply_markup: {
      inline_keyboard: buttons.map(({ label, data }) => [{ text: label, callback_data: data }]),
    },
  };
}

function explain(error: unknown): never {
  if (error instanceof HttpError) throw error.error;
  if (!(error instanceof GrammyError)) throw error;
  const { error_code: status, description, parameters } = error;
  if (status === 401 || status === 404)
    throw new Refusal('secrets', {
      en: "Telegram refuses the bot's token: it is wrong, or has been revoked.",
      zh: 'Telegram 不接受这个机器人令牌：它不正确，或已被撤销。',
    });
  if (status === 409)
    throw new Refusal('for-now', {
      en: `Another program takes this bot's messages, by polling or by a webhook. Stop it, or make a second bot. (${description})`,
      zh: `另一个程序正通过轮询或 Webhook 接收这个机器人的消息。请停掉它，或另建一个机器人。（${description}）`,
    });
  if (status >= 500) throw new Error(`${status} ${description}`);
  const words = {
    en: `Telegram answered ${status}: ${description}`,
    zh: `Telegram 返回了 ${status}：${description}`,
  };
  const retryAfterMs = parameters.retry_after && parameters.retry_after * 1000;
  throw new Refusal(status === 400 ? 'request' : 'for-now', words, retryAfterMs);
}
