import { LogLevel, SocketModeClient } from '@slack/socket-mode';
import { fieldError, messageOf } from '../../../core/errors.ts';
import type { TriggerEvent } from '../../../core/triggers/event.ts';
import type { SourceOf } from '../../../core/triggers/trigger.ts';
import type { Hub } from '../../hub.ts';
import { backOffMs, sleep } from '../../lib/clock.ts';
import { type Network, outgoingOf } from '../../outgoing.ts';
import type { SourceKind } from './source.ts';

type Host = Network & Pick<Hub, 'clock'>;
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

/** Slack escapes these three, and no others. */
function asTyped(text: string): string {
  return text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
}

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
      async take(message) {
        const event = eventOf(message, config);
        if (event) await emit(event);
      },
      onProblem: (problem) => setStatus({ problem }),
    });
    signal.addEventListener('abort', unsubscribe);
  },
};

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 5 * 60_000;
/** Slack renews a connection every few hours. One that ends much sooner has failed. */
const STABLE_AFTER_MS = 30_000;

interface SlackApp {
  token: string;
  apiUrl: string | undefined;
}

interface Subscriber {
  /** Resolves once the event is on disk. */
  take(event: object): Promise<unknown>;
  onProblem(problem: string | undefined): void;
}

interface Envelope {
  ack(): Promise<void>;
  body?: { event?: object };
}

/** Slack gives each event to only one connection of an app, so its triggers must share one. */
const connections = new Map<string, ReturnType<typeof connect>>();

/** Passes the app's events to `subscriber`, until the function that this gives is called. */
function subscribe(app: SlackApp, hub: Host, subscriber: Subscriber): () => void {
  const key = `${app.apiUrl} ${app.token}`;
  const connection = connections.get(key) ?? connect(app, hub);
  connections.set(key, connection);
  connection.subscribers.add(subscriber);
  subscriber.onProblem(connection.problem());
  return () => {
    connection.subscribers.delete(subscriber);
    if (connection.subscribers.size > 0) return;
    connections.delete(key);
    connection.closing.abort();
  };
}

/** One Socket Mode connection, made again whenever it ends. */
function connect({ token, apiUrl }: SlackApp, hub: Host) {
  const { clock } = hub;
  const subscribers = new Set<Subscriber>();
  const closing = new AbortController();
  const { signal } = closing;
  let problem: string | undefined;

  async function keepOpen(): Promise<void> {
    let failures = 0;
    while (!signal.aborted) {
      const openedAt = clock.now();
      const cause = await holdOpen().catch((error: unknown) =>
        error ? messageOf(error) : 'the connection closed',
      );
      if (!cause && clock.now() - openedAt >= STABLE_AFTER_MS) failures = 0;
      if (cause || failures > 0)
        report(`Slack: ${cause ?? 'it keeps closing the connection. Is Socket Mode on?'}`);
      await sleep({ hub, signal }, backOffMs(failures++, FIRST_RETRY_MS, LONGEST_RETRY_MS));
    }
  }

  /** Rejects if it cannot connect, and otherwise resolves when the connection ends. */
  async function holdOpen(): Promise<undefined> {
    const client = new SocketModeClient({
      appToken: token,
      // Its own reconnecting throws where nobody can catch it.
      autoReconnectEnabled: false,
      dispatcher: outgoingOf(hub).dispatcher,
      logLevel: LogLevel.ERROR,
      clientOptions: { slackApiUrl: apiUrl, retryConfig: { retries: 0 }, timeout: 30_000 },
    });
    client.on('slack_event', (envelope: Envelope) => void pass(envelope).catch(() => {}));
    const closed = new Promise((resolve) => client.once('disconnected', resolve));
    const hangUp = (): void => void client.disconnect();
    signal.addEventListener('abort', hangUp);
    try {
      await client.start();
      report(undefined);
      await closed;
    } finally {
      signal.removeEventListener('abort', hangUp);
    }
  }

  /** Acknowledged only once it is on disk: otherwise Slack sends it again. */
  async function pass({ ack, body }: Envelope): Promise<void> {
    await Promise.all([...subscribers].map(({ take }) => take(body?.event ?? {})));
    await ack();
  }

  function report(latest: string | undefined): void {
    problem = latest;
    for (const { onProblem } of subscribers) onProblem(problem);
  }

  void keepOpen();
  return { subscribers, closing, problem: () => problem };
}
