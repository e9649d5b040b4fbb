import * as z from 'zod';
import { textLike } from '../api/parse.ts';
import { goalInput } from '../goals/goal.ts';
import { RUN_OUTCOMES } from '../session/session.ts';
import { positiveInt } from '../settings.ts';

/** The command of each client that can run headless. The API and the panel cannot read `clients/`. */
export const RUN_AGENTS = ['cursor-agent', 'claude', 'codex'] as const;
export type RunAgent = (typeof RUN_AGENTS)[number];
export const PERMISSIONS = ['read', 'edit', 'full'] as const;

const command = z.string().trim().min(1).max(2000);
const names = (name: z.ZodString) => z.array(name).max(100);

const serverName = textLike(
  /^[\w-]+$/,
  'must be named with letters, digits, "_" or "-"',
  '的名称只能用字母、数字、“_”或“-”',
);

/** How to run an agent, and all that it is granted. */
export const runSpec = z.strictObject({
  agent: z.enum(RUN_AGENTS),
  folder: textLike(/^([\\/]|[a-z]:[\\/])/i, 'must be an absolute path', '必须是绝对路径'),
  binary: z.string().min(1).optional(),
  model: z.string().min(1).max(200).optional(),
  permission: z.enum(PERMISSIONS).default('edit'),
  /** The only domains that the agent can reach. An empty list is no network at all. */
  network: names(
    textLike(
      /^(\*\.)?[a-z\d-]+(\.[a-z\d-]+)*$/i,
      'must be a domain, such as example.com or *.example.com',
      '必须是域名，例如 example.com 或 *.example.com',
    ).toLowerCase(),
  ).optional(),
  /** Prepares each new worktree. */
  setup: command.optional(),
  /** Names only: the values are the hub's, and are never stored. */
  env: names(
    textLike(/^[a-z_]\w*$/i, 'must be the name of a variable, with no value', '必须是环境变量的名称，不带值'),
  ).default([]),
  mcpServers: z.record(serverName, z.object({ command, args: z.array(z.string()).optional() })).default({}),
  resources: names(
    textLike(/^\S.{0,99}$/, 'must be a name of up to 100 characters', '必须是不超过 100 个字符的名称'),
  ).default([]),
  leaseMinutes: z.number().positive().max(10_080).default(120),
  verify: z.array(command).max(20).default([]),
  /** Globs of files that the agent must not change, besides those that a goal protects by default. */
  protect: goalInput.shape.protect.default([]),
  /** With nothing in `protect`, turns that default off. */
  noProtect: z.boolean().default(false),
  maxRounds: positiveInt.default(20),
  maxMinutes: positiveInt.optional(),
  maxTokens: positiveInt.optional(),
});

/** As a caller gives it, for whom an empty `protect` is not the same as none. */
export const runInput = runSpec.extend({
  protect: goalInput.shape.protect,
  noProtect: z.boolean().optional(),
});

export function toRunSpec({ protect, noProtect, ...rest }: z.output<typeof runInput>): RunSpec {
  return { ...rest, protect: protect ?? [], noProtect: noProtect ?? protect?.length === 0 };
}

/** A run's `protect`, as a goal takes it. */
export function protectOf({ protect, noProtect }: RunSpec): string[] | undefined {
  return protect.length > 0 || noProtect ? protect : undefined;
}

export const tokenUsage = z.object({
  input: z.number(),
  output: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
  costUsd: z.number().optional(),
});

export const run = z.object({
  id: z.string(),
  token: z.string(),
  createdAt: z.number(),
  spec: runSpec,
  /** `resumed` goes on with a client's own conversation, in its own folder. */
  kind: z.enum(['task', 'shepherd', 'resumed']),
  triggerId: z.string().optional(),
  /** `waiting` keeps its lease, for an answer or a verdict; `resting` holds nothing. */
  state: z.enum(['queued', 'preparing', 'working', 'waiting', 'resting', 'merging']),
  conversationId: z.string().optional(),
  totals: tokenUsage.optional(),
  tokens: z.number(),
  costUsd: z.number().optional(),
  turns: z.number(),
  /** What it was first asked, for when its conversation is lost. */
  task: z.string().optional(),
  /** A message that the agent may never have got. It goes ahead of the next one. */
  unheard: z.string().optional(),
  /** Where its work is. It outlives a lease for as long as the branch holds anything. */
  checkout: z.object({ branch: z.string(), base: z.string() }).optional(),
  /** The branch that it starts from and is merged into. */
  target: z.string().optional(),
  /** The task that has to finish before it begins. */
  after: z.string().optional(),
  /** The task from whose branch it started. */
  builtOn: z.string().optional(),
  /** The person has asked for a merge, which has gone back to the agent so often. */
  merge: z.object({ handBacks: z.number() }).optional(),
  /** Why the last merge was given up. */
  notMerged: z.string().optional(),
  outcome: z.enum(RUN_OUTCOMES).optional(),
  /** What it made and git ignores, while it has no worktree. `files` are the first of `count`. */
  kept: z.object({ folder: z.string(), files: z.array(z.string()), count: z.number() }).optional(),
  lease: z
    .object({
      /** The top of its worktree. A resumed conversation has none. */
      worktree: z.string().optional(),
      cwd: z.string(),
      port: z.number(),
      expiresAt: z.number(),
      isPrepared: z.boolean(),
    })
    .optional(),
});

export type RunSpec = z.infer<typeof runSpec>;
export type RunSpecInput = z.input<typeof runInput>;
export type Run = z.infer<typeof run>;
export type KeptFiles = NonNullable<Run['kept']>;
export type Lease = NonNullable<Run['lease']>;

export interface Activity {
  seq: number;
  at: number;
  kind: 'text' | 'tool' | 'failed-tool' | 'hub';
  text: string;
}

/** As people type a run's network: domains, or the word "none". */
export function networkOf(words: string[]): string[] {
  return words.filter((word) => !/^(none|无)$/i.test(word));
}
