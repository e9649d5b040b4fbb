// What a chat service has to do. Pairing, storing, repeats, retries, masking and wording are not its concern.

import type { Content, Received } from '../../core/channels/post.ts';
import type { SecretName } from '../../core/channels/services.ts';
import type { Localized } from '../../core/language.ts';
import type { Hub } from '../hub.ts';

/** All of it is plain text: the service's markup and mentions must not act on it. It is within the service's limits. */
export interface Outbound extends Omit<Content, 'buttons'> {
  /** `data` comes back with a press. It has at most 64 bytes. */
  buttons: { label: string; data: string }[];
  replyTo?: string;
}

interface Event {
  /** The same when the service repeats it. */
  id: string;
  sender: string;
  chat: string;
  /** Of the message that was sent, or of the one whose button was pressed. */
  messageId: string;
}

/** `at` is when it was sent, by the service's clock. */
export type InboundMessage = Event & { isDirect: boolean } & Pick<
    Received,
    'at' | 'text' | 'photos' | 'refused' | 'replyTo'
  >;

export interface Listener {
  /** The connection works, which clears the channel's problem. */
  connected(): void;
  /** For a connection that mends itself, and so never ends. */
  failed(error: unknown): void;
  /**
   * Each resolves as soon as the event is on disk, and makes no request of the service. Acknowledge it then, and
   * not if it rejects.
   */
  message(message: InboundMessage): Promise<void>;
  /** Gives what to flash on the person's screen, if anything. A stranger's press gives undefined. */
  press(press: Event & { data: string }): Promise<{ toast?: string } | undefined>;
}

export interface Bot {
  /** Proves that the secrets work. `link` opens the chat with the bot, and sends the code where it can. */
  identify(): Promise<{ name: string; link?(code: string): string }>;
  /** Gives the new message's id. */
  send(chat: string, message: Outbound): Promise<string>;
  edit(chat: string, messageId: string, message: Outbound): Promise<void>;
  download(photo: string): Promise<Buffer>;
  /** What the chat has had since then, at least. For a service that keeps no events for a hub that is away. */
  history?(chat: string, since: number): AsyncIterable<InboundMessage>;
  /** Holds one connection until it ends or fails, and is then called again. */
  listen(listener: Listener): Promise<void>;
}

export interface BotOptions {
  hub: Hub;
  /** Those that the service's entry in `CHAT_SERVICES` lists are there, and have its shape. */
  secrets: Record<SecretName, string>;
  /** With no slash at its end. */
  apiUrl: string;
  /** The channel has been removed, or the hub is stopping. */
  signal: AbortSignal;
}

/** The service has answered, with a no. Any other error counts as a request that may have got through. */
export class Refusal extends Error {
  /**
   * `secrets`: they are wrong or revoked. `request`: this one will never work, as an edit of a deleted message.
   * `for-now`: it is tried again.
   */
  readonly of: 'secrets' | 'request' | 'for-now';
  readonly words: Localized;
  readonly retryAfterMs: number | undefined;

  constructor(of: Refusal['of'], words: Localized, retryAfterMs?: number) {
    super(words.en);
    this.of = of;
    this.words = words;
    this.retryAfterMs = retryAfterMs;
  }
}
