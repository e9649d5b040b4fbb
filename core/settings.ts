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
  language: z.enum(['auto', ...LANGUAGES]),
  theme: z.enum(['system', 'light', 'dark']),
  sound: z.boolean(),
  notifications: z.boolean(),
  templates: z.array(template).max(200),

  // What a new session starts with.
  continueMode: modeId,
  sessionAutoContinue: z.boolean(),
  timedReplyIntervalMs: delayMs,
  autoContinueDelayMs: delayMs,
  maxRounds: positiveInt,
  maxMinutes: positiveInt,
  maxTokens: positiveInt,

  /** Pause all is in force: new sessions begin paused, triggers' events are held, and no run starts. */
  allPaused: z.boolean(),
  /** The machine does not go to sleep by itself while an agent is at work. */
  keepAwake: z.boolean(),
  maxDailyRounds: positiveInt,
  /** Renewals and keep-alives in a row before a wait is released. 0 = never. */
  maxIdleCalls: z.int().min(0),
  offAfterMs: delayMs.min(1000),
  /** Before a failed turn is first tried again. Each further delay is three times as long. */
  retryDelayMs: delayMs.min(100),
  /** Once images take this much, new ones are refused. 0 = no limit. */
  maxImageMegabytes: z.int().min(0),
  /** At that limit, the oldest images that have been delivered make room instead. */
  removeOldImages: z.boolean(),
  /** Saves each session's workspace when it joins, and at each report. */
  restorePoints: z.boolean(),
  /** Past this, the oldest restore points are thinned. */
  maxPointMegabytes: positiveInt,
  /** Closes the routes that a session's token alone would open. */
  requireKey: z.boolean(),
  /** For all that the hub sends out. It holds no password, since settings are shown and backed up. */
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
