// Feishu's forms of a message: the cards that we send, and what the person sends.
import type { InboundMessage, Outbound } from '../service.ts';

interface Message {
  message_id: string;
  parent_id?: string;
  chat_id: string;
  chat_type: string;
  create_time: string;
  message_type: string;
  /** JSON, whose shape goes by the type. */
  content: string;
}

/** A text or a picture is one of these. A `post`, which mixes them, has lines of them. */
interface Piece {
  tag?: string;
  text?: string;
  href?: string;
  image_key?: string;
}

/** Only `plain_text`, in which no tag or Markdown has any effect. Only a shared card can be edited. */
export function cardOf({ title, text, code, note, buttons }: Outbound): string {
  const plain = (content: string) => ({ tag: 'plain_text', content });
  const elements = [
    text && { tag: 'div', text: plain(text) },
    code && text && { tag: 'hr' },
    code && { tag: 'div', text: plain(code) },
    note && { tag: 'div', text: { ...plain(note), text_size: 'notation', text_color: 'grey' } },
    ...buttons.map(({ label, data }) => ({
      tag: 'button',
      text: plain(label),
      width: 'fill',
      behaviors: [{ type: 'callback', value: { data } }],
    })),
  ];
  return JSON.stringify({
    schema: '2.0',
    config: { update_multi: true },
    header: title ? { title: plain(title), template: buttons.length > 0 ? 'blue' : 'default' } : undefined,
    body: { elements: elements.filter(Boolean) },
  });
}

export function inboundOf(message: Message, sender: string): InboundMessage {
  return {
    id: message.message_id,
    messageId: message.message_id,
    replyTo: message.parent_id || undefined,
    chat: message.chat_id,
    sender,
    isDirect: message.chat_type === 'p2p',
    at: Number(message.create_time),
    text: '',
    ...contentOf(message),
  };
}

function contentOf({ message_id, message_type: type, content }: Message): Partial<InboundMessage> {
  if (!['text', 'image', 'post'].includes(type)) return { refused: type === 'audio' ? 'voice' : 'file' };
  const whole = JSON.parse(content) as Piece & { title?: string; content?: Piece[][] };
  const lines = whole.content ?? [[whole]];
  if (lines.flat().some(({ tag }) => tag === 'media')) return { refused: 'file' };
  const photos = lines
    .flat()
    .flatMap(({ image_key }) => (image_key ? `${message_id}/resources/${image_key}` : []));
  const textOf = ({ text = '', href }: Piece) => (href && !href.endsWith(text) ? `${text} (${href})` : text);
  const text = [whole.title, ...lines.map((line) => line.map(textOf).join(''))].join('\n').trim();
  return { text, photos: photos.length > 0 ? photos : undefined };
}
