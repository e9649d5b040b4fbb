import type * as z from 'zod';
import type { Localized } from '../../core/language.ts';
import type { tokenUsage } from '../../core/runs/run.ts';

/** Tokens of a turn, and their cost where the CLI reports it. `input` leaves out the cache's reads and writes. */
export type Usage = z.infer<typeof tokenUsage>;

export type RunEvent =
  /** The id to resume with. It holds only in the same folder. */
  | { type: 'session'; id: string }
  /** New text. Joined with nothing between, these are the `text` of the result. */
  | { type: 'text'; text: string }
  | { type: 'thinking'; text: string }
  | { type: 'tool-start'; id: string; name: string; detail?: string }
  | { type: 'tool-end'; id: string; name: string; failed: boolean }
  | RunResult;

interface RunResult {
  type: 'result';
  /** All that the agent said. */
  text: string;
  /** What it said after its last tool call. */
  finalText: string;
  usage?: Usage;
  /** Give this back as `totalsBefore` on a resume: some CLIs count from the start of the conversation. */
  totals?: Usage;
}

export type RunErrorCode = 'missing_binary' | 'logged_out' | 'stale_resume' | 'failed';

export class RunError extends Error {
  readonly code: RunErrorCode;

  constructor(code: RunErrorCode, message: string) {
    super(message);
    this.code = code;
  }
}

/** Where and how to start a CLI. */
export interface Launch {
  /** By default it is looked for on the PATH of `env`, and where its installer puts it. */
  binary?: string;
  cwd: string;
  /** The child's whole environment. `runnerEnvironment` gives the least that works. */
  env: Record<string, string>;
  /** Ends the whole process tree. The run then throws the signal's reason. */
  signal?: AbortSignal;
}

export interface RunOptions extends Launch {
  prompt: string;
  /** Files that the prompt names. The agent is let see them, though they lie outside its folder. */
  images?: string[];
  model?: string;
  resume?: string;
  totalsBefore?: Usage;
  /** `read` (the default) changes nothing, `edit` may change its folder, `full` asks nothing. */
  permission?: 'read' | 'edit' | 'full';
  /** The shell command of a hook through which the CLI asks the person for more than its permission gives. */
  requestHook?: string;
  /** When given, the only domains that the agent's commands can reach. It then has no web tools. */
  network?: string[];
  /** When given, the only MCP servers that the agent gets. They see the variables of `env`. */
  mcpServers?: Record<string, { command: string; args?: string[] }>;
}

export interface Model {
  id: string;
  label: string;
  isDefault?: boolean;
}

/** Runs the CLI with other arguments, to its end, and gives what it printed. */
export type Ask = (args: string[], input?: string) => Promise<string>;

/** What one line of output means. `text` is added up by the caller, so an `end` needs none. */
export type ParsedEvent =
  | Exclude<RunEvent, RunResult>
  | { type: 'end'; usage?: Usage; totals?: Usage }
  | { type: 'error'; message: string };

/** All that is particular to one agent CLI when it runs with no terminal. */
export interface Runner {
  label: string;
  commands: string[];
  /** Folders under the user's home where its installer puts it. */
  installFolders: string[];
  loginCommand: string;
  loggedOut: RegExp;
  staleResume: RegExp;
  /** Why a run cannot be given MCP servers, if it cannot. */
  noMcpServers?: Localized;
  /** Why its sandbox cannot hold a run to `network`, if it cannot. */
  cannotLimitNetwork?(env: NodeJS.ProcessEnv): Promise<Localized | undefined>;
  /** The prompt is never among them: it goes to standard input. */
  args(options: RunOptions, ask: Ask): string[] | Promise<string[]>;
  /** Makes the reader of one run's JSON lines. */
  reader(totalsBefore?: Usage): (line: unknown) => ParsedEvent[];
  listModels(ask: Ask): Promise<Model[]>;
}

export function flag(name: string, value: string | undefined): string[] {
  if (!value) return [];
  // On its own, a value that starts with a dash would be read as a flag.
  return value.startsWith('-') ? [`${name}=${value}`] : [name, value];
}
