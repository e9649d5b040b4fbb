import * as z from 'zod';
import { saying, textLike } from '../api/parse.ts';
import { ApiError } from '../errors.ts';
import { type RunSpec, runInput, runSpec, toRunSpec } from '../runs/run.ts';
import { formatDuration } from './duration.ts';

export const WEBHOOK_PRESETS = ['gitlab', 'bitbucket', 'linear', 'sentry', 'pagerduty'] as const;

const secret = z.string().min(1).max(4096).optional();
const words = z.array(z.string().trim().min(1).max(200)).max(100);
export const webUrl = z.url({ protocol: /^https?$/ }).max(2000);

const timer = z
  .strictObject({
    type: z.literal('timer'),
    at: z.number().optional(),
    everyMs: z.int().min(1000).optional(),
    cron: z.string().trim().min(1).max(200).optional(),
    timeZone: z.string().max(100).optional(),
  })
  .refine(
    ({ at, everyMs, cron }) => [at, everyMs, cron].filter((each) => each !== undefined).length === 1,
    saying(
      'must have exactly one of at, everyMs and cron',
      '必须有 at、everyMs、cron 中的一个，且只能有一个',
    ),
  );

const webhook = z.strictObject({
  type: z.literal('webhook'),
  preset: z.enum(WEBHOOK_PRESETS).optional(),
  secret,
});

const github = z.strictObject({
  type: z.literal('github'),
  repo: textLike(/^[\w.-]+\/[\w.-]+$/, 'must be OWNER/REPO', '必须写成 OWNER/REPO'),
  /** Without it, every open pull request. */
  pr: z.int().positive().optional(),
  via: z.enum(['poll', 'webhook']).default('poll'),
  pollMs: z.int().min(1000).default(60_000),
  apiUrl: webUrl.optional(),
  allowForks: z.boolean().default(false),
  allowOutsiders: z.boolean().default(false),
  secret,
  token: secret,
});

const slack = z.strictObject({
  type: z.literal('slack'),
  channel: textLike(
    /^[CGD][A-Z0-9]+$/,
    'must be the id of a channel, such as C0123ABCD',
    '必须是频道的 ID，例如 C0123ABCD',
  ),
  thread: textLike(
    /^\d+\.\d+$/,
    "must be the timestamp of the thread's first message",
    '必须是话题第一条消息的时间戳',
  ).optional(),
  apiUrl: webUrl.optional(),
  token: secret,
});

const source = z.discriminatedUnion('type', [timer, webhook, github, slack]);

function targetWith<Spec extends z.ZodType<RunSpec>>(spec: Spec) {
  return z
    .strictObject({
      token: z.string().min(1).max(200).optional(),
      run: spec.optional(),
      shepherd: spec.optional(),
    })
    .refine(
      (given) => Object.values(given).filter(Boolean).length === 1,
      saying(
        'must have exactly one of token, run and shepherd',
        '必须有 token、run、shepherd 中的一个，且只能有一个',
      ),
    );
}

function isPattern(text: string): boolean {
  try {
    return !!new RegExp(text, 'i');
  } catch {
    return false;
  }
}

/** Every part that is given must hold. Letter case never matters. */
const match = z.strictObject({
  /** Any one of them. */
  keywords: words.optional(),
  pattern: z
    .string()
    .max(1000)
    .refine(isPattern, saying('must be a regular expression', '必须是正则表达式'))
    .optional(),
  authors: words.optional(),
  ignoreAuthors: words.optional(),
});

export const triggerFields = z.object({
  name: z.string().trim().min(1).max(200),
  source,
  target: targetWith(runInput.transform(toRunSpec)),
  match: match.optional(),
  /** The person's instruction, which goes with each event. */
  prompt: z.string().max(10_000).optional(),
  maxRunsPerDay: z.int().positive().optional(),
});

/** As stored. The source's `secret` and `token` are not: they are kept in a file. */
export const trigger = triggerFields.extend({
  target: targetWith(runSpec),
  id: z.string(),
  createdAt: z.number(),
  paused: z.boolean(),
  /** It was given a GitHub token, so the person's own sign-in never stands in for a lost one. */
  hasOwnToken: z.boolean().optional(),
  /** What happened before this moment is not news: when it was created, resumed or given a new source. */
  since: z.number(),
  /** A timer's last firing. */
  firedAt: z.number().optional(),
  runsToday: z.object({ day: z.string(), count: z.number() }).optional(),
});

export type Trigger = z.infer<typeof trigger>;
export type TriggerFields = z.infer<typeof triggerFields>;
export type Source = Trigger['source'];
export type SourceOf<Type> = Extract<Source, { type: Type }>;
export type Match = z.infer<typeof match>;

export function requireTrigger<Found>(triggers: { get(id: string): Found | undefined }, id: string): Found {
  const found = triggers.get(id);
  if (found) return found;
  throw new ApiError(404, 'trigger_unknown', { en: 'No trigger has this id.', zh: '没有这个 ID 的触发器。' });
}

export function takesWebhooks(given: Source): boolean {
  return given.type === 'webhook' || (given.type === 'github' && given.via === 'webhook');
}

export function secretsNeeded({ source, hasOwnToken }: Trigger): ('secret' | 'token')[] {
  const needs = { secret: takesWebhooks(source), token: source.type === 'slack' || hasOwnToken };
  return (['secret', 'token'] as const).filter((name) => needs[name]);
}

/** Reads `OWNER/REPO`, `OWNER/REPO#N`, or the address of a pull request on github.com. */
export function readPullRequest(text: string): { repo: string; pr?: number } | undefined {
  const pattern = /^(?:https:\/\/github\.com\/)?([\w.-]+\/[\w.-]+)(?:(?:#|\/pull\/)(\d+)(?:[/?#]\S*)?)?$/i;
  const [, repo, pr] = pattern.exec(text.trim()) ?? [];
  return repo ? { repo, pr: pr ? Number(pr) : undefined } : undefined;
}

/** What a source watches, in signs that need no translation. */
export function describeSource(source: Source): string {
  switch (source.type) {
    case 'timer':
      if (source.everyMs) return formatDuration(source.everyMs);
      return source.cron
        ? `${source.cron} ${source.timeZone ?? ''}`.trim()
        : new Date(source.at ?? 0).toLocaleString();
    case 'webhook':
      return source.preset ?? '';
    case 'github':
      return source.pr ? `${source.repo}#${source.pr}` : source.repo;
    case 'slack':
      return `${source.channel} ${source.thread ?? ''}`.trim();
  }
}
