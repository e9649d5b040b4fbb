import { LogLevel, SocketModeClient } from '@slack/socket-mode';
import { messageOf } from '../../../core/errors.ts';
import type { Clock } from '../../lib/clock.ts';
import { backOffMs, sleep } from '../../lib/clock.ts';

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 5 * 60_000;
/** Slack renews a connection every few hours. One that ends much sooner has failed. */
const STABLE_AFTER_MS = 30_000;

export interface SlackApp {
  token: string;
  apiUrl: string | undefined;
}

export interface Subscriber {
  /** Resolves once the event is on disk. */
  take(event: object): Promise<unknown>;
  onProblem(problem: string | undefined): void;
}

interface Envelope {
  ack(): Promise<void>;
  body?: { event?: object };
}

/** Slack gives each event to only one connection of an app, so its triggers must share one. */
const connections = new Map<string, Connection>();

/** Passes the app's events to `subscriber`, until the function that this gives is called. */
export function subscribe(app: SlackApp, clock: Clock, subscriber: Subscriber): () => void {
  const key = `${app.apiUrl} ${app.token}`;
  const connection = connections.get(key) ?? new Connection(app, clock);
  connections.set(key, connection);
  connection.subscribers.add(subscriber);
  subscriber.onProblem(connection.problem);
  return () => {
    connection.subscribers.delete(subscriber);
    if (connection.subscribers.size > 0) return;
    connections.delete(key);
    connection.close();
  };
}

/** One Socket Mode connection, made again whenever it ends. */
class Connection {
  readonly subscribers = new Set<Subscriber>();
  problem: string | undefined;
  readonly #closing = new AbortController();

  constructor(app: SlackApp, clock: Clock) {
    void this.#keepOpen(app, clock);
  }

  close(): void {
    this.#closing.abort();
  }

  async #keepOpen(app: SlackApp, clock: Clock): Promise<void> {
    const { signal } = this.#closing;
    let failures = 0;
    while (!signal.aborted) {
      const openedAt = clock.now();
      const cause = await this.#holdOpen(app).catch((error: unknown) =>
        error ? messageOf(error) : 'the connection closed',
      );
      if (!cause && clock.now() - openedAt >= STABLE_AFTER_MS) failures = 0;
      if (cause || failures > 0)
        this.#report(`Slack: ${cause ?? 'it keeps closing the connection. Is Socket Mode on?'}`);
      await sleep({ hub: { clock }, signal }, backOffMs(failures++, FIRST_RETRY_MS, LONGEST_RETRY_MS));
    }
  }

  /** Rejects if it cannot connect, and otherwise resolves when the connection ends. */
  async #holdOpen({ token, apiUrl }: SlackApp): Promise<undefined> {
    const { signal } = this.#closing;
    const client = new SocketModeClient({
      appToken: token,
      // Its own reconnecting throws where nobody can catch it.
      autoReconnectEnabled: false,
      logLevel: LogLevel.ERROR,
      clientOptions: { slackApiUrl: apiUrl, retryConfig: { retries: 0 }, timeout: 30_000 },
    });
    client.on('slack_event', (envelope: Envelope) => void this.#take(envelope).catch(() => {}));
    const closed = new Promise((resolve) => client.once('disconnected', resolve));
    const hangUp = (): void => void client.disconnect();
    signal.addEventListener('abort', hangUp);
    try {
      await client.start();
      this.#report(undefined);
      await closed;
    } finally {
      signal.removeEventListener('abort', hangUp);
    }
  }

  /** Acknowledged only once it is on disk: otherwise Slack sends it again. */
  async #take({ ack, body }: Envelope): Promise<void> {
    await Promise.all([...this.subscribers].map(({ take }) => take(body?.event ?? {})));
    await ack();
  }

  #report(problem: string | undefined): void {
    this.problem = problem;
    for (const { onProblem } of this.subscribers) onProblem(problem);
  }
}
