// Changes are announced under the topic `channels`.
import * as z from 'zod';
import { quietHours } from '../channels/quiet-hours.ts';
import { CHAT_SERVICE_NAMES } from '../channels/services.ts';
import { NEED_KINDS } from '../session/needs.ts';
import { delayMs } from '../settings.ts';
import { webUrl } from '../triggers/trigger.ts';
import { route } from './route.ts';

/** The services that a channel can only send to. */
export const ALERT_SERVICES = ['ntfy', 'slack', 'feishu', 'webhook'] as const;
export type AlertService = (typeof ALERT_SERVICES)[number];

const kinds = z.array(z.enum(NEED_KINDS)).min(1);
const allKinds = kinds.default([...NEED_KINDS]);

const common = z.object({
  id: z.string(),
  /** Its address may be a credential, so only the host is here. */
  host: z.string(),
  createdAt: z.number(),
  /** `question` includes requests. */
  kinds: allKinds,
  /** How long a need waits before it is sent. */
  afterMs: delayMs,
  quiet: quietHours.optional(),
});

const alertChannel = common.extend({ service: z.enum(ALERT_SERVICES), twoWay: z.literal(false).optional() });

const chatChannel = common.extend({
  service: z.enum(CHAT_SERVICE_NAMES),
  twoWay: z.literal(true),
  /** The bot's name. */
  name: z.string().optional(),
  /** Whom it obeys, and their direct chat with the bot, as the service names them, and since when. */
  person: z
    .object({
      id: z.string(),
      chat: z.string(),
      since: z.number().optional(),
      /** Tells which code they sent. */
      codeExpiresAt: z.number().optional(),
    })
    .optional(),
});

/** As stored. */
export const channel = z.union([chatChannel, alertChannel]);
export type Channel = z.infer<typeof channel>;
export type AlertChannel = z.infer<typeof alertChannel>;
export type ChatChannel = z.infer<typeof chatChannel>;

export type ChannelView = Omit<ChatChannel, 'service' | 'twoWay' | 'person'> &
  Pick<Channel, 'service'> & { twoWay: boolean; paired: boolean; problem: string | null };

export interface Pairing {
  pairingCode: string;
  /** Opens the chat with the bot. If it holds the code, it sends that too. */
  pairingLink?: string;
  expiresAt: number;
}

const id = z.object({ id: z.string().min(1).max(200) });
const secret = z.string().trim().min(1).max(4096).optional();

/** The bots and the alert channels, each with any `problem`, and no secret. Topic: `channels`. */
export const listChannels = route<{ channels: ChannelView[] }>('GET /api/channels')({ input: z.object({}) });

/** Adds a bot, and gives its `pairingCode` and `pairingLink`. 400 if the service refuses the secrets. */
export const addChannel = route<Pairing & { id: string; problem?: string }>('POST /api/channels')({
  input: z.object({
    service: z.enum(CHAT_SERVICE_NAMES),
    token: secret,
    appToken: secret,
    appId: secret,
    appSecret: secret,
    apiUrl: webUrl.optional(),
    kinds: allKinds,
    afterMs: delayMs.default(20_000),
    quiet: quietHours.optional(),
  }),
});

/** Forgets the paired person, and gives a new code. */
export const pairChannel = route<Pairing>('POST /api/channels/pair')({ input: id });

/** Changes what is sent, and when. `quiet` is `{from, to, except?}`, or null for no quiet hours. */
export const configureChannel = route('POST /api/channels/config')({
  input: id.extend({ kinds: kinds.optional(), afterMs: delayMs.optional(), quiet: quietHours.nullish() }),
});

/** Sends a test message. */
export const testChannel = route('POST /api/channels/test')({ input: id });
/** Removes a channel. */
export const removeChannel = route('POST /api/channels/remove')({ input: id });

/** Says that the panel has had real input, so that nothing is sent to a channel for a minute. */
export const notePresence = route('POST /api/presence')({ input: z.object({}) });

/** The channels that only send. */
export const listAlerts = route<{ channels: (AlertChannel & { problem?: string })[] }>('GET /api/alerts')({
  input: z.object({}),
});

/** Adds a channel that only sends. */
export const addAlert = route<{ id: string }>('POST /api/alerts')({
  input: z.object({
    service: z.enum(ALERT_SERVICES),
    url: webUrl,
    secret: z.string().min(1).max(4096).optional(),
    kinds: allKinds,
    afterMs: delayMs.default(60_000),
  }),
});

/** Removes an alert channel. */
export const removeAlert = route('POST /api/alerts/remove')({ input: id });
/** Sends a test alert. */
export const testAlert = route('POST /api/alerts/test')({ input: id });
