import * as z from 'zod';
import { parseInput, saying } from '../../../../core/api/parse.ts';
import { ApiError } from '../../../../core/errors.ts';
import { LIMITS } from '../../../../core/limits.ts';
import { type Image, imageAt } from './images.ts';

const part = z.object({
  type: z.string(),
  text: z.string().optional(),
  image_url: z
    .union([z.string(), z.object({ url: z.string() }).transform(({ url }) => url)])
    .optional()
    .catch(undefined),
});
const id = z.union([z.string(), z.number()]).nullish();

const chatBody = z.object({
  model: z
    .string()
    .max(200)
    .refine((text) => /^\P{Cc}*$/u.test(text), saying('must be the name of a model', '必须是模型的名称'))
    .nullish(),
  messages: z.array(z.object({ role: z.string(), content: z.union([z.string(), z.array(part)]).nullish() })),
  stream: z.boolean().nullish(),
  stream_options: z.object({ include_usage: z.boolean().nullish() }).nullish(),
  n: z.literal(1, 'an agent gives one answer, so it must be 1').nullish(),
  _openclaw_session_id: id,
  session_id: id,
  prompt_cache_key: id,
});

interface Message {
  role: string;
  text: string;
}

export interface ChatRequest {
  body: z.infer<typeof chatBody>;
  model: string;
  /** The system prompt. */
  rules: Message[];
  /** Up to and including the last answer. */
  history: Message[];
  /** What came since that answer, besides the current message. A resumed agent has not seen it. */
  unseen: Message[];
  /** The current turn's messages in which OpenClaw passes context. They follow the user's own. */
  carriers: string[];
  current: string;
  /** Those that came since the last answer. The text has `[image N]` in the place of each. */
  images: Image[];
}

const isCarrier = ({ role, text }: Message): boolean =>
  role === 'user' &&
  text.trimStart().startsWith('<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>') &&
  text.trimEnd().endsWith('<<<END_OPENCLAW_INTERNAL_CONTEXT>>>');

/** Context that comes alone after an answer is the message itself: the user's last one is already done. */
function indexOfCurrent(talk: Message[]): number {
  const lastOwn = talk.findLastIndex((message) => !isCarrier(message));
  const isContextAlone = lastOwn < talk.length - 1 && (talk[lastOwn]?.role ?? 'assistant') === 'assistant';
  if (isContextAlone) return lastOwn + 1;
  return talk.findLastIndex((message) => message.role === 'user' && !isCarrier(message));
}

/** Adds the message's images to `passedOn`, if that is given. */
function textOf(content: string | z.infer<typeof part>[] | null | undefined, passedOn?: Image[]): string {
  if (!Array.isArray(content)) return content ?? '';
  const texts = content.map(({ type, text, image_url: url = '' }) => {
    if (text !== undefined) return text;
    const image = passedOn && passedOn.length < LIMITS.imagesPerMessage && imageAt(url);
    if (image) return `[image ${passedOn.push(image)}]`;
    // Said aloud, or the agent would answer as if nothing had been attached.
    return `[${type} attachment, not passed on${/^https?:\S{1,2000}$/.test(url) ? `: ${url}` : ''}]`;
  });
  return texts.join('\n');
}

export function readChatRequest(given: unknown): ChatRequest {
  const body = parseInput(chatBody, given);
  const images: Image[] = [];
  const lastAnswer = body.messages.findLastIndex(({ role }) => role === 'assistant');
  const all = body.messages.map(({ role, content }, place) => ({
    role,
    text: textOf(content, place > lastAnswer ? images : undefined),
  }));
  const isRule = ({ role }: Message): boolean => role === 'system' || role === 'developer';
  const talk = all.filter((message) => !isRule(message));

  const at = indexOfCurrent(talk);
  const current = talk[at]?.text;
  if (!current?.trim())
    throw new ApiError(400, 'no_user_message', {
      en: 'messages must hold a user message with text.',
      zh: 'messages 里必须有一条带文字的用户消息。',
    });
  const answered = talk.slice(0, at).findLastIndex(({ role }) => role === 'assistant') + 1;
  const carriers = talk.slice(answered).filter(isCarrier);
  return {
    body,
    model: body.model || 'auto',
    rules: all.filter(isRule),
    history: talk.slice(0, answered).filter((message) => !isCarrier(message)),
    unseen: [...talk.slice(answered, at), ...talk.slice(at + 1)],
    carriers: carriers.map(({ text }) => text),
    current,
    images,
  };
}
