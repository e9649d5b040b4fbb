import * as z from 'zod';
import { textLike } from '../../../core/api/parse.ts';
import { route } from '../../../core/api/route.ts';
import { RUN_AGENTS } from '../../../core/runs/run.ts';

const THINKING_MODES = ['off', 'content', 'reasoning_content'] as const;

const origin = textLike(
  /^[a-z][\w+.-]*:\/\/[^/*\s]+$/i,
  'must be an origin such as https://example.com',
  '必须是 https://example.com 这样的源',
);

const brainSettings = z.strictObject({
  /** The hub runs it. `pchat brain start` and `stop` set this, and `serve` does not look at it. */
  enabled: z.boolean(),
  /** The CLI that answers: `cursor-agent`, `claude` or `codex`. */
  agent: z.enum(RUN_AGENTS),
  /** The path of that CLI. Empty to look for it. */
  agentPath: z.string(),
  /** Where the agent works. Empty for `brain-workspace` in the data folder. */
  workspace: z.string(),
  /** 0 takes any free port. A port that is taken is an error. */
  port: z.int().min(0).max(65535),
  /** The agent may edit files and run commands without asking. */
  skipApprovals: z.boolean(),
  /** Where the model's thinking goes. `content` quotes it in the answer, and `off` drops it. */
  forwardThinking: z.enum(THINKING_MODES),
  /** When off, a text of over 100 characters that came in one piece is streamed at 200 a second. */
  instantResult: z.boolean(),
  /** Has no effect. Saved settings may hold it. */
  outputFormat: z.enum(['auto', 'stream-json', 'json']),
  /** How long a request may take, from the agent's start. */
  requestTimeoutMs: z.int().min(1000).max(86_400_000),
  /** Agents at once, up to 64. 100 more requests can wait, with 40 MiB of bodies in all. */
  maxConcurrent: z.int().min(1).max(64),
  /** The web pages that may call it. */
  allowedOrigins: z.array(origin),
  /** More variables for the agent, by name. */
  passEnv: z.array(textLike(/^\w+$/, 'must be the name of a variable', '必须是环境变量的名称')),
});

export type BrainSettings = z.infer<typeof brainSettings>;
export const brainChange = brainSettings.partial();
export type BrainChange = z.infer<typeof brainChange>;

export const DEFAULT_BRAIN_SETTINGS: BrainSettings = {
  enabled: false,
  agent: 'cursor-agent',
  agentPath: '',
  workspace: '',
  port: 18790,
  skipApprovals: false,
  forwardThinking: 'reasoning_content',
  instantResult: true,
  outputFormat: 'auto',
  requestTimeoutMs: 300_000,
  maxConcurrent: 8,
  allowedOrigins: [],
  passEnv: [],
};

/** The answer of the brain's own `GET /v1/health`. */
export interface BrainHealth {
  status: 'ok' | 'degraded';
  agent: BrainSettings['agent'];
  /** The agent's program was found. */
  cursor: boolean;
  port: number;
  /** Conversations that it can resume. */
  sessions: number;
  models: number;
  /** Why the agent's models could not be listed. */
  modelsError?: string;
  scriptHash: string;
  consecutiveFailures: number;
  consecutiveTimeouts: number;
  /** 0 for none. */
  lastErrorTime: number;
  lastErrorMsg: string;
}

export interface BrainProcess {
  phase: 'starting' | 'running' | 'crashed';
  /** `alone` is `pchat brain serve`. */
  host: 'hub' | 'alone';
  /** Of the host. */
  pid: number;
  workerPid?: number;
  /** The base URL for an OpenAI client. */
  url?: string;
  health?: BrainHealth;
  /** Why it crashed. */
  problem?: string;
  retryAt?: number;
}

export interface BrainStatus {
  settings: BrainSettings;
  /** Null while it is off. */
  process: BrainProcess | null;
}

/** The `settings` and the `process` of the OpenAI-compatible endpoint. Topic: `brain`. */
export const brainStatus = route<BrainStatus>('GET /api/brain')({ input: z.object({}) });

/** Saves its settings, then starts, stops or restarts it. No change at all is a restart. */
export const changeBrain = route<BrainStatus>('POST /api/brain')({ input: brainChange });

/** What the worker tells its supervisor. */
export type WorkerMessage = { health: BrainHealth } | { problem: string };

/** The worker's exit code for "start me again now". Any other end is a crash. */
export const EXIT_TO_RESTART = 75;

export const baseUrlOf = (port: number): string => `http://127.0.0.1:${port}/v1`;
