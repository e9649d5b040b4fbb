// Slack's Socket Mode. Slack gives each event to only one connection of an app, so triggers and channels share them.
import { LogLevel, SocketModeClient } from '@slack/socket-mode';
import type { Hub } from './hub.ts';
import { backOffMs, sleep } from './lib/clock.ts';
import { type Network, outgoingOf } from './outgoing.ts';

type Host = Network & Pick<Hub, 'clock'>;

const FIRST_RETRY_MS = 250;
/** Short, since a press that is made meanwhile is not sent again. */
const LONGEST_RETRY_MS = 30_000;
/** Slack renews a connection every few hours. One that ends much sooner, with no event, has failed. */
const STABLE_AFTER_MS = 30_000;

interface SlackApp {
  token: string;
  apiUrl: string | undefined;
}

/** `connecting` lasts until the first try has ended. */
type State = 'connecting' | 'open' | Error;

interface Subscriber {
  /** Resolves once the envelope's payload is on disk. */
  take(payload: { event?: object }): Promise<unknown>;
  onState(state: State): void;
}

interface Envelope {
  ack(): Promise<void>;
  body?: object;
}

const connections = new Map<string, ReturnType<typeof connect>>();

/** Passes the app's events and presses to `subscriber`, until the function that this gives is called. */
export function subscribe({ token, apiUrl }: SlackApp, hub: Host, subscriber: Subscriber): () => void {
  const url = apiUrl?.replace(/\/+$/, '') ?? 'https://slack.com/api';
  const key = `${url} ${token}`;
  const connection = connections.get(key) ?? connect(token, url, hub);
  connections.set(key, connection);
  connection.subscribers.add(subscriber);
  subscriber.onState(connection.state());
  return () => {
    connection.subscribers.delete(subscriber);
    if (connection.subscribers.size > 0) return;
    connections.delete(key);
    connection.closing.abort();
  };
}

/** An app may have several tokens, and each names it. */
export function appIdOf(token: string): string | undefined {
  return /^xapp-\d+-(A\w+)-/.exec(token)?.[1];
}

/** One connection, made again whenever it ends. */
function connect(token: string, apiUrl: string, hub: Host) {
  const { clock } = hub;
  const app = `${apiUrl} ${appIdOf(token) ?? token}`;
  const subscribers = new Set<Subscriber>();
  const closing = new AbortController();
  const { signal } = closing;
  let state: State = 'connecting';
  let failures = 0;

  async function keepOpen(): Promise<void> {
    while (!signal.aborted) {
      const openedAt = clock.now();
      const cause = await holdOpen().catch((error?: Error) => error ?? new Error('the connection closed'));
      if (!cause && clock.now() - openedAt >= STABLE_AFTER_MS) failures = 0;
      if (cause || failures > 0)
        report(cause ?? new Error('it keeps closing the connection. Is Socket Mode on?'));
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
      report('open');
      await closed;
    } finally {
      signal.removeEventListener('abort', hangUp);
    }
  }

  /** Acknowledged only once it is on disk: otherwise Slack sends it again. */
  async function pass({ ack, body = {} }: Envelope): Promise<void> {
    failures = 0;
    const ofApp = [...connections.values()].filter((each) => each.app === app);
    await Promise.all(ofApp.flatMap((each) => [...each.subscribers]).map(({ take }) => take(body)));
    await ack();
  }

  function report(latest: State): void {
    state = latest;
    for (const { onState } of subscribers) onState(state);
  }

  void keepOpen();
  return { app, subscribers, closing, state: (): State => state };
}

/** Slack escapes these three, and no others. */
export function asTyped(text: string): string {
  return text.replaceAll('&lt;', '<').replaceAll('&gt;', '>').replaceAll('&amp;', '&');
}
