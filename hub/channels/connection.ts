import type { Channel } from '../../core/api/channels.ts';
import type { ChatService, SecretName } from '../../core/channels/services.ts';
import { ApiError, codeOf, messageOf, wordsOf } from '../../core/errors.ts';
import type { Localized } from '../../core/language.ts';
import { piecesOf, withoutSecrets } from '../../core/text/without-secrets.ts';
import type { Hub } from '../hub.ts';
import { backOffMs, sleep } from '../lib/clock.ts';
import type { SecretFiles } from '../secrets.ts';
import { type Bot, type BotOptions, type Listener, Refusal } from './service.ts';

const BOTS: Record<ChatService, () => Promise<{ openBot(options: BotOptions): Bot }>> = {
  telegram: () => import('./services/telegram.ts'),
  feishu: () => import('./services/feishu.ts'),
  lark: () => import('./services/feishu.ts'),
  slack: () => import('./services/slack.ts'),
};

type Task = 'listen' | 'send' | 'history';

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 30_000;

/** A channel's private file. `url` is an alert's address, or a bot's `apiUrl`. */
export type Secrets = Partial<Record<SecretName | 'url' | 'secret', string>> & {
  pairing?: { code: string; expiresAt: number };
};

const NO_SECRETS: Localized = {
  en: 'Its address is missing, and so are its secrets. Remove the channel, and add it again.',
  zh: '它的地址和密钥已丢失，请移除这个渠道后重新添加。',
};

/** One channel's link to its service, and what is wrong with it. */
export class Connection {
  readonly id: string;
  readonly hub: Hub;
  readonly signal: AbortSignal;
  secrets: Secrets;
  readonly #channel: Channel;
  readonly #files: SecretFiles<Secrets>;
  readonly #closing = new AbortController();
  readonly #failures = new Map<Task, unknown>();
  #bot: Bot | undefined;

  constructor(hub: Hub, files: SecretFiles<Secrets>, channel: Channel, secrets: Secrets = {}) {
    this.id = channel.id;
    this.hub = hub;
    this.signal = this.#closing.signal;
    this.secrets = secrets;
    this.#channel = channel;
    this.#files = files;
  }

  /** Throws while its file is missing or cannot be read. */
  async readSecrets(): Promise<Secrets & { url: string }> {
    const fail = (error: unknown) => Promise.reject(new ApiError(409, 'no_address', wordsOf(error)));
    if (!this.secrets.url) this.secrets = await this.#files.read(this.id).catch(fail);
    const { url } = this.secrets;
    if (!url) throw new ApiError(409, 'no_address', NO_SECRETS);
    return { ...this.secrets, url };
  }

  /** For a two-way channel. The first call loads its service's library. */
  async bot(): Promise<Bot> {
    const { url, ...secrets } = await this.readSecrets();
    const { openBot } = await BOTS[this.#channel.service as ChatService]();
    const options = { hub: this.hub, apiUrl: url.replace(/\/+$/, ''), signal: this.signal };
    this.#bot ??= openBot({ ...options, secrets: secrets as BotOptions['secrets'] });
    return this.#bot;
  }

  get problem(): Localized | undefined {
    const failure =
      this.#failures.get('listen') ?? this.#failures.get('send') ?? this.#failures.get('history');
    return failure ? this.explain(failure) : undefined;
  }

  /** What no message and no error may hold. */
  get secretValues(): string[] {
    const { token, appToken, appSecret, secret } = this.secrets;
    return [token, appToken, appSecret, secret].filter((each) => each !== undefined);
  }

  /** Records how the latest try went. With no `error`, it worked. */
  note(task: Task, error?: unknown): void {
    const before = this.problem?.en;
    this.#failures.set(task, error);
    if (this.problem?.en !== before && !this.signal.aborted) announce(this.hub);
  }

  /** Any failure of the service, in words that hold no secret. */
  explain(error: unknown): Localized {
    const { en, zh } =
      error instanceof Refusal || error instanceof ApiError
        ? error.words
        : unreachable(this.#channel.host, error);
    const secrets = piecesOf(...this.secretValues);
    return { en: withoutSecrets(en, secrets).slice(0, 500), zh: withoutSecrets(zh, secrets).slice(0, 500) };
  }

  /** Waits before another try, for as long as the service has asked, or longer with each failure. */
  backOff(error: unknown, failures: number, firstMs = FIRST_RETRY_MS): Promise<void> {
    const askedMs = (error instanceof Refusal && error.retryAfterMs) || 0;
    return sleep(this, Math.max(askedMs, backOffMs(failures, firstMs, LONGEST_RETRY_MS)));
  }

  /** Until it is closed. */
  async listen(listener: Omit<Listener, 'failed'>): Promise<void> {
    let failures = 0;
    const connected = (): void => {
      failures = 0;
      this.note('listen');
      if (!(this.#failures.get('send') instanceof Refusal)) this.note('send');
      listener.connected();
    };
    const failed = (error: unknown): void => this.note('listen', error);
    while (!this.signal.aborted) {
      const error = await this.bot()
        .then((bot) => bot.listen({ ...listener, connected, failed }))
        .catch((failure: unknown) => failure);
      // One dropped connection is no problem.
      if (error instanceof Refusal || failures > 0)
        this.note('listen', error ?? new Error('it keeps hanging up'));
      await this.backOff(error, failures++);
    }
  }

  close(): void {
    this.#closing.abort();
  }
}

export function announce({ events }: Hub): void {
  events.publish('changed', { topic: 'channels' });
}

/** `fetch` wraps what went wrong, at times twice. */
function causeOf(error: unknown): unknown {
  return error instanceof Error && error.cause ? causeOf(error.cause) : error;
}

/** Whether the service surely did not carry out the request that failed. */
export function hadNoEffect(error: unknown): boolean {
  const code = codeOf(causeOf(error)) ?? '';
  return (
    error instanceof Refusal ||
    /^(no_address|ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E\w+UNREACH|\w+CONNECT_TIMEOUT)$/.test(code)
  );
}

function unreachable(host: string, error: unknown): Localized {
  const cause = causeOf(error);
  if (cause instanceof ApiError) return cause.words;
  const why = /^E[A-Z_]+$/.exec(codeOf(cause) ?? '')?.[0] ?? messageOf(cause).replace(/\.$/, '');
  return {
    en: `${host} could not be reached: ${why}. Check the network, and the setting "proxy".`,
    zh: `无法连接 ${host}（${why}）。请检查网络和 proxy 设置。`,
  };
}
