import { fieldError } from '../../../core/errors.ts';
import type { TriggerEvent } from '../../../core/triggers/event.ts';
import type { SourceOf } from '../../../core/triggers/trigger.ts';
import { asTyped, subscribe } from '../../slack-socket.ts';
import type { SourceKind } from './source.ts';

type Slack = SourceOf<'slack'>;

interface Message {
  type?: string;
  subtype?: string;
  channel?: string;
  ts?: string;
  thread_ts?: string;
  user?: unknown;
  bot_id?: string;
  text?: unknown;
}

const SPOKEN = [undefined, 'thread_broadcast', 'file_share', 'bot_message'];

export function eventOf(message: Message, { channel, thread }: Slack): TriggerEvent | undefined {
  const { type, subtype, ts, bot_id, text } = message;
  const isHere = message.channel === channel && (!thread || message.thread_ts === thread);
  if (!isHere || !(type === 'message' || type === 'app_mention') || !SPOKEN.includes(subtype))
    return undefined;
  const said = typeof text === 'string' ? asTyped(text) : '';
  const user = typeof message.user === 'string' ? message.user : undefined;
  return {
    // A mention comes twice, under two event ids.
    key: [channel, ts],
    kind: 'message',
    summary: said,
    text: user ? `${user}: ${said}` : said,
    said,
    author: user,
    ignored: bot_id || subtype === 'bot_message' ? 'own' : undefined,
  };
}

export const slack: SourceKind<Slack> = {
  check(_, { token }) {
    if (token?.startsWith('xapp-')) return;
    throw fieldError('source.token', {
      en: 'must be an app-level token, which starts with xapp-',
      zh: '必须是以 xapp- 开头的应用级令牌',
    });
  },

  async watch({ config, secrets: { token }, hub, signal, emit, setStatus }) {
    if (!token) return;
    const unsubscribe = subscribe({ token, apiUrl: config.apiUrl }, hub, {
      async take({ event: message = {} }) {
        const event = eventOf(message, config);
        if (event) await emit(event);
      },
      onState: (state) =>
        setStatus({ problem: state instanceof Error ? `Slack: ${state.message}` : undefined }),
    });
    signal.addEventListener('abort', unsubscribe);
  },
};
