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
  /** Where the first step is taken. */
  setupUrl: string;
  /** Where its API is, unless the channel has an `apiUrl`. */
  apiUrl: string;
  limits: Limits;
  /** How to make the bot. */
  steps: Localized<string[]>;
  /** What the service allows only once the hub is connected. */
  lastStep?: Localized;
  secrets: { name: SecretName; label: Localized; shape: RegExp; example: string }[];
}

const FEISHU = {
  // A card holds 30 KB.
  limits: { text: 4000, label: 40, buttons: 25 },
  steps: {
    en: [
      'In the developer console, create a custom app, and add the Bot feature. Use it for this hub alone.',
      'Under Permissions, add im:message, im:message:readonly, im:message:send_as_bot, im:message.p2p_msg:readonly and im:resource.',
      'Copy the App ID and the App Secret from Credentials, and give them here.',
    ],
    zh: [
      '在开发者后台创建企业自建应用，并添加“机器人”能力。这个应用只给这一个 Hub 用。',
      '在“权限管理”里开通 im:message、im:message:readonly、im:message:send_as_bot、im:message.p2p_msg:readonly 和 im:resource。',
      '从“凭证与基础信息”复制 App ID 和 App Secret，填到这里。',
    ],
  },
  lastStep: {
    en: 'First, under Events & Callbacks, choose the persistent connection for both, add the event im.message.receive_v1 and the callback card.action.trigger, and publish a version.',
    zh: '先在“事件与回调”里把两者都设为长连接，添加事件 im.message.receive_v1 和回调 card.action.trigger，再发布一个版本。',
  },
  secrets: [
    {
      name: 'appId',
      label: { en: 'App ID', zh: 'App ID' },
      shape: /^cli_[\da-f]{16}$/i,
      example: 'cli_a1b2c3d4e5f60718',
    },
    {
      name: 'appSecret',
      label: { en: 'App Secret', zh: 'App Secret' },
      shape: /^[\w-]+$/,
      example: 'Xk3v9QpL…',
    },
  ],
} satisfies Partial<ServiceSetup>;

const SLACK_MANIFEST = {
  display_information: { name: 'Persistent Chat' },
  features: {
    bot_user: { display_name: 'pchat' },
    app_home: { messages_tab_enabled: true, messages_tab_read_only_enabled: false },
  },
  oauth_config: { scopes: { bot: ['chat:write', 'im:history', 'files:read'] } },
  settings: {
    socket_mode_enabled: true,
    interactivity: { is_enabled: true },
    event_subscriptions: { bot_events: ['message.im'] },
  },
};

export type ChatService = 'telegram' | 'feishu' | 'lark' | 'slack';

export const CHAT_SERVICES: Record<ChatService, ServiceSetup> = {
  telegram: {
    label: 'Telegram',
    setupUrl: 'https://t.me/BotFather',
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
  feishu: {
    ...FEISHU,
    label: 'Feishu',
    setupUrl: 'https://open.feishu.cn/app',
    apiUrl: 'https://open.feishu.cn',
  },
  lark: {
    ...FEISHU,
    label: 'Lark',
    setupUrl: 'https://open.larksuite.com/app',
    apiUrl: 'https://open.larksuite.com',
  },
  slack: {
    label: 'Slack',
    setupUrl: `https://api.slack.com/apps?new_app=1&manifest_json=${encodeURIComponent(JSON.stringify(SLACK_MANIFEST))}`,
    apiUrl: 'https://slack.com/api',
    limits: { text: 4000, label: 40, buttons: 25 },
    steps: {
      en: [
        'Create the app from this link, which fills in its settings. Use it for this hub alone.',
        'Under Basic Information, generate an app-level token with the scope connections:write.',
        'Under Install App, install it, and copy the Bot User OAuth Token.',
      ],
      zh: [
        '用这个链接创建应用，各项设置已经填好。这个应用只给这一个 Hub 用。',
        '在 Basic Information 里生成一个带 connections:write 权限的应用级令牌。',
        '在 Install App 里安装它，再复制 Bot User OAuth Token。',
      ],
    },
    secrets: [
      {
        name: 'appToken',
        label: { en: 'The app-level token', zh: '应用级令牌' },
        shape: /^xapp-[\w-]+$/,
        example: 'xapp-1-A012…',
      },
      {
        name: 'token',
        label: { en: "The bot's token", zh: '机器人的令牌' },
        shape: /^xoxb-[\w-]+$/,
        example: 'xoxb-1234…',
      },
    ],
  },
};

export const CHAT_SERVICE_NAMES = Object.keys(CHAT_SERVICES) as [ChatService, ...ChatService[]];
