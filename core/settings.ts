import * as z from 'zod';
import { textLike } from './api/parse.ts';
import { LANGUAGES } from './language.ts';

export const MODE_IDS = ['standard', 'turbo', 'optimize'] as const;

/** The longest delay that a timer can hold. */
export const MAX_DELAY_MS = 2 ** 31 - 1;

export const modeId = z.enum(MODE_IDS);
export const delayMs = z.int().min(0).max(MAX_DELAY_MS);
export const positiveInt = z.int().positive();

const template = z.object({ name: z.string().trim().min(1).max(60), text: z.string().max(20_000) });

const fields = z.object({
  /** Of the panel, the messages to the agent and the commands: `auto`, `en` or `zh`. */
  language: z.enum(['auto', ...LANGUAGES]),
  /** `system`, `light` or `dark`. */
  theme: z.enum(['system', 'light', 'dark']),
  /** The panel chimes when a chat needs you. */
  sound: z.boolean(),
  /** The panel shows a notification when a chat needs you. */
  notifications: z.boolean(),
  /** Your saved replies, each `{name, text}`. */
  templates: z.array(template).max(200),

  /** The mode that a new chat starts in: `standard`, `turbo` or `optimize`. */
  continueMode: modeId,
  /** A new chat is sent automatic messages. */
  sessionAutoContinue: z.boolean(),
  /** Above 0, the interval of a new chat's keep-alives. */
  timedReplyIntervalMs: delayMs,
  /** A new chat's countdown before each automatic message. */
  autoContinueDelayMs: delayMs,
  /** A new chat's budget of rounds. */
  maxRounds: positiveInt,
  /** A new chat's budget of working time. */
  maxMinutes: positiveInt,
  /** A new chat's budget of uncached model tokens. */
  maxTokens: positiveInt,

  /** Pause all is in force: new chats begin paused, triggers' events are held, and no run starts. */
  allPaused: z.boolean(),
  /** The machine does not go to sleep by itself while an agent is at work. */
  keepAwake: z.boolean(),
  /** Rounds in a day, over all chats. */
  maxDailyRounds: positiveInt,
  /** Renewals and keep-alives in a row before an agent is told to end its turn. 0 means never. */
  maxIdleCalls: z.int().min(0),
  /** The silence after which a chat is OFF, or you are notified of a tool that is still running. */
  offAfterMs: delayMs.min(1000),
  /** The delay before a failed turn is first tried again. Each further one is three times as long. */
  retryDelayMs: delayMs.min(100),
  /** Once images take this much, new ones are refused. 0 means no limit. */
  maxImageMegabytes: z.int().min(0),
  /** At that limit, the oldest images that have been delivered make room instead. */
  removeOldImages: z.boolean(),
  /** Saves a restore point of each chat's folder when it joins, and at each report. */
  restorePoints: z.boolean(),
  /** Past this, the oldest restore points are thinned. */
  maxPointMegabytes: positiveInt,
  /** Closes the routes that a chat's token alone would open. */
  requireKey: z.boolean(),
  /**
   * For all that the hub sends out: `system`, `off` or an address. It holds no password, since settings are shown
   * and backed up.
   */
  proxy: textLike(
    /^(system|off|(https?|socks5):\/\/([\w.-]{1,253}|\[[\da-f:]+\])(:\d{1,5})?\/?)$/i,
    'must be system, off, or an address such as http://127.0.0.1:7890; one with a password goes in HTTPS_PROXY',
    '必须是 system、off，或 http://127.0.0.1:7890 这样的地址；带密码的代理请写在 HTTPS_PROXY 里',
  ).toLowerCase(),
});

export type Settings = z.infer<typeof fields>;

/** Only what the person has set is stored, so a better default reaches everyone else. */
export const settingsChange = fields.partial().strict();

export const DEFAULT_SETTINGS: Settings = {
  language: 'auto',
  theme: 'system',
  sound: true,
  notifications: true,
  templates: [],
  continueMode: 'standard',
  sessionAutoContinue: true,
  timedReplyIntervalMs: 0,
  autoContinueDelayMs: 10_000,
  maxRounds: 500,
  maxMinutes: 12 * 60,
  maxTokens: 20_000_000,
  allPaused: false,
  keepAwake: true,
  maxDailyRounds: 2000,
  maxIdleCalls: 2000,
  offAfterMs: 10 * 60_000,
  retryDelayMs: 15_000,
  maxImageMegabytes: 2048,
  removeOldImages: false,
  restorePoints: true,
  maxPointMegabytes: 2048,
  requireKey: false,
  proxy: 'system',
};
