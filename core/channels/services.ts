// The chat services, and how a person sets each up. The hub's side of each is in `hub/channels/services/`.
import type { Localized } from '../language.ts';

export type SecretName = 'token' | 'appToken' | 'appId' | 'appSecret';

/** Characters in one message and on one button, and buttons in one message. */
export interface Limits {
  text: number;
  label: number;
  buttons: number;
}

interface ServiceSetup {
  label: string;
  /** Where its API is, unless the channel has an `apiUrl`. */
  apiUrl: string;
  limits: Limits;
  /** How to make the bot. */
  steps: Localized<string[]>;
  secrets: { name: SecretName; label: Localized; shape: RegExp; example: string }[];
}

export const CHAT_SERVICES = {
  telegram: {
    label: 'Telegram',
    apiUrl: 'https://api.telegram.org',
    limits: { text: 4096, label: 40, buttons: 100 },
    steps: {
      en: [
        'In Telegram, open @BotFather and send /newbot.',
        'Give the bot a name, and a user name that ends in "bot". Use it for this hub alone.',
        'Copy the token that BotFather answers with.',
      ],
      zh: [
        '在 Telegram 里打开 @BotFather，发送 /newbot。',
        '给机器人起个名字，再起一个以 bot 结尾的用户名。这个机器人只给这一个 Hub 用。',
        '复制 BotFather 回复的令牌。',
      ],
    },
    secrets: [
      {
        name: 'token',
        label: { en: "The bot's token", zh: '机器人的令牌' },
        shape: /^\d+:[\w-]+$/,
        example: '123456789:AAE…',
      },
    ],
  },
} satisfies Record<string, ServiceSetup>;

export type ChatService = keyof typeof CHAT_SERVICES;
export const CHAT_SERVICE_NAMES = Object.keys(CHAT_SERVICES) as [ChatService, ...ChatService[]];
