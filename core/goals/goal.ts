import * as z from 'zod';
import { saying } from '../api/parse.ts';
import { MAX_DELAY_MS, positiveInt } from '../settings.ts';

export const DEFAULT_MAX_RETRIES = 5;
export const DEFAULT_TIMEOUT_MS = 10 * 60_000;

const command = z
  .string()
  .trim()
  .min(1)
  .max(2000)
  .refine((text) => /^[^\0]*$/.test(text), saying('must not contain NUL', '不能包含 NUL 字符'));
const timeoutMs = positiveInt.max(MAX_DELAY_MS);

/** `test\unit\` and `./test/unit` are both `test/unit`. */
const glob = z
  .string()
  .trim()
  .min(1)
  .max(500)
  .transform((given) =>
    given
      .replace(/\\/g, '/')
      .replace(/^(\.\/)+|(?<=.)\/+$/g, '')
      .replace(/^\.?$/, '**'),
  )
  .refine(
    (path) => !/^([/~!]|[a-z]:)|(^|\/)\.\.(\/|$)/i.test(path),
    saying(
      'must be a path or glob inside the workspace, such as test/**',
      '必须是工作区内的路径或通配符，例如 test/**',
    ),
  );

/** The empty branch comes first, so that the pattern itself is never tried. */
function hasOneGroup(pattern: string): boolean {
  try {
    return new RegExp(`|${pattern}`).exec('')?.length === 2;
  } catch {
    return false;
  }
}

const floor = z.object({
  name: z.string().trim().min(1).max(60),
  /** Finds the number in the output. Its last match counts. */
  pattern: z
    .string()
    .max(300)
    .refine(
      hasOneGroup,
      saying(
        'must be a regular expression with one group, around the number',
        '必须是正则表达式，且只有一个括住数字的分组',
      ),
    ),
  /** Prints the number, where the verifier commands do not. */
  command: command.optional(),
  /** By default, what the number is when the goal is set. */
  min: z.number().optional(),
});

/** A goal as a person or a script gives it. */
export const goalInput = z.object({
  text: z.string().trim().min(1).max(2000),
  verify: z.preprocess(
    (given: string | (string | { command: string; timeoutMs?: number })[]) =>
      [given].flat().map((each) => (typeof each === 'string' ? { command: each } : each)),
    z
      .array(z.object({ command, timeoutMs: timeoutMs.optional() }))
      .min(1)
      .max(20),
  ),
  /** For each command that has no limit of its own. */
  timeoutMs: timeoutMs.default(DEFAULT_TIMEOUT_MS),
  /** Added to the default protection, which an empty list turns off. */
  protect: z.array(glob).max(100).optional(),
  /** Empty allows every path that is not protected. */
  allow: z.array(glob).max(100).default([]),
  floors: z.array(floor).max(20).default([]),
  maxRetries: positiveInt.default(DEFAULT_MAX_RETRIES),
});

export type GoalInput = z.input<typeof goalInput>;
export type GoalSpec = z.output<typeof goalInput>;
export type Floor = z.infer<typeof floor>;

const commandRun = z.object({
  command: z.string(),
  outcome: z.enum(['passed', 'failed', 'timed-out', 'missing']),
  exitCode: z.number().nullable(),
  durationMs: z.number(),
  /** The useful end of what it printed. */
  output: z.string(),
  /** How many tests ran, where it said. */
  tests: z.number().optional(),
});

const fileChange = z.object({
  path: z.string(),
  kind: z.enum(['added', 'changed', 'deleted']),
  /** The rule that it breaks. */
  breach: z.enum(['protected', 'outside']).optional(),
  /** New under a protected path, or more tests in a test file: allowed, and worth a look. */
  underProtected: z.boolean().optional(),
  added: z.number().optional(),
  removed: z.number().optional(),
});

/** How the workspace differs from when the goal was set. */
const changeSummary = z.object({
  commit: z.string().nullable(),
  files: z.number(),
  /** The first of them, breaches first. */
  changes: z.array(fileChange),
  /** Of the breaches, or of everything when a floor has fallen. */
  diff: z.string(),
});

/** What a command's tests came to when the goal was set. */
const testBaseline = z.object({
  command: z.string(),
  tests: z.number().optional(),
  /** Absent until the command has been run. */
  silentFiles: z.array(z.string()).optional(),
});

/** What the default protection holds in this project, besides the tests and settings that it knows by name. */
const protection = z.object({
  /** The scripts and settings that the commands reach. */
  files: z.array(z.string()),
  /** Files and folders that they hand to a test runner. */
  tests: z.array(z.string()),
  /** Paths at which a new file would take the place of something that they run. */
  absent: z.array(z.string()),
  /** What they build. */
  built: z.array(z.string()),
  /** The linters and the like that they start, whose settings count too. */
  tools: z.array(z.string()),
  /** By package.json or makefile, the scripts, targets and variables that they use. */
  parts: z.record(z.string(), z.array(z.string())),
  counts: z.array(testBaseline),
});

const attempt = z.object({
  number: z.number(),
  at: z.number(),
  outcome: z.enum(['passed', 'failed', 'tampered', 'floor', 'setup']),
  commit: z.string().nullable(),
  /** The message that took its result to the agent. */
  messageId: z.string().optional(),
});

export const goal = z.object({
  id: z.string(),
  spec: goalInput,
  /** Where the person has approved that the commands run. */
  workspace: z.string(),
  /** Another checkout that the agent has moved to, and that the person has been asked about. */
  movedTo: z.string().optional(),
  setAt: z.number(),
  hasBaseline: z.boolean(),
  /** Protected paths that matched no file, which is often a typing mistake. */
  unmatched: z.array(z.string()),
  /** Absent when it is turned off. */
  protection: protection.optional(),
  end: z.object({ state: z.enum(['completed', 'failed']), reason: z.string(), at: z.number() }).optional(),
  /** Failed verifications in a row. */
  failures: z.number(),
  /** The latest ones. */
  attempts: z.array(attempt),
  lastRuns: z.array(commandRun),
  survey: changeSummary.optional(),
  /** When the block that has been handed back was raised. */
  blockedAt: z.number().optional(),
  spent: z.object({ rounds: z.number(), tokens: z.number().optional(), costUsd: z.number().optional() }),
});

export type Goal = z.infer<typeof goal>;
/** What a goal's changes and numbers are judged against. `id` names its snapshot. */
export type Baseline = Pick<Goal, 'id' | 'spec' | 'hasBaseline' | 'unmatched' | 'protection'>;
export type Attempt = z.infer<typeof attempt>;
export type CommandRun = z.infer<typeof commandRun>;
export type FileChange = z.infer<typeof fileChange>;
export type Protection = z.infer<typeof protection>;
export type TestBaseline = z.infer<typeof testBaseline>;
export type ChangeSummary = z.infer<typeof changeSummary>;

export const NO_CHANGES: ChangeSummary = { commit: null, files: 0, changes: [], diff: '' };

export interface FallenFloor {
  name: string;
  min: number;
  /** Null when the output no longer has the number. */
  value: number | null;
}

/** What one verification found. */
export interface VerificationResult {
  runs: CommandRun[];
  summary?: ChangeSummary;
  fallen: FallenFloor[];
  /** Test files that passed without running their tests. */
  notRun?: string[];
  /** Why it could not be carried out. */
  setupError?: string;
}

/** The files that broke a rule at the last look. */
export function breachedPaths({ survey }: Pick<Goal, 'survey'>): string[] {
  return survey?.changes.filter(({ breach }) => breach).map(({ path }) => path) ?? [];
}

export function attemptCount({ attempts }: Goal): number {
  return attempts.at(-1)?.number ?? 0;
}
