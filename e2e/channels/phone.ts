import { EventEmitter, once } from 'node:events';

/** Of nothing happening. It is less than a long poll, whose end counts as something. */
const GIVE_UP_MS = 24_000;

export const PERSON = '1001';
export const STRANGER = '2002';

export interface Shown {
  id: string;
  chat: string;
  text: string;
  buttons: { label: string; data: string }[];
  replyTo?: string;
}

export interface Saying {
  replyTo?: { id: string };
  from?: string;
  inGroup?: boolean;
  ageMs?: number;
  photo?: Buffer;
  attach?: 'voice' | 'file';
}

/** A chat service on loopback, as the person sees it in their app. Each service's stand-in extends it. */
export abstract class Phone {
  /** What the bot has sent, oldest first. An edit replaces its message. */
  messages: Shown[] = [];
  /** What has flashed on the screen after a press. */
  toasts: string[] = [];
  #changes = new EventEmitter().setMaxListeners(0);

  abstract start(): Promise<this>;
  abstract close(): void;
  /** For `POST /api/channels`. */
  abstract get fields(): Record<string, string>;
  /** Gives the new message. */
  abstract say(text: string, how?: Saying): { id: string };
  /** `forwarded`: on a copy of the message. */
  abstract press(message: Shown, label: string, how?: { from?: string; forwarded?: boolean }): void;
  /** Sends the latest events again, as the service does when it has missed their acknowledgement. */
  abstract repeat(count: number): void;
  abstract dropConnections(): void;
  /** How many events the hub has yet to acknowledge. */
  abstract get unacknowledged(): number;

  protected changed(): void {
    this.#changes.emit('change');
  }

  /** Waits until `look` gives something. */
  async when<Found>(look: () => Found): Promise<NonNullable<Found>> {
    for (let found = look(); ; found = look()) {
      if (found) return found;
      const signal = AbortSignal.timeout(GIVE_UP_MS);
      await once(this.#changes, 'change', { signal }).catch(() => {
        throw new Error(
          `Waited in vain for ${look}. The latest: ${JSON.stringify(this.messages.slice(-5), null, 1)}`,
        );
      });
    }
  }

  /** The latest message that has all these texts. */
  latest(...texts: string[]): Shown | undefined {
    return this.messages.findLast(({ text }) => texts.every((each) => text.includes(each)));
  }

  until(...texts: string[]): Promise<Shown> {
    return this.when(() => this.latest(...texts));
  }

  /** The bot's answer to one of the person's messages, once it has this text. */
  answerTo({ id }: { id: string }, text = ''): Promise<Shown> {
    return this.when(() => this.messages.findLast((each) => each.replyTo === id && each.text.includes(text)));
  }

  acknowledged(): Promise<boolean> {
    return this.when(() => this.unacknowledged === 0);
  }

  /** Adds a channel to a running hub and pairs with it. Gives the channel's id. */
  async pairWith(home, fields = {}): Promise<string> {
    const { id, pairingCode } = await home.post('/api/channels', { ...this.fields, afterMs: 0, ...fields });
    this.say(pairingCode);
    await this.until('Paired');
    return id;
  }
}

export function labelsOf({ buttons }: Shown): string[] {
  return buttons.map(({ label }) => label);
}
