import { LIMITS } from '../limits.ts';
import type { Message, ReportStatus } from '../session/message.ts';
import type { Rule } from '../session/transaction.ts';
import type { Lease, Run } from './run.ts';

interface RunReport {
  prompt: string;
  status: ReportStatus;
  wakeInMinutes?: number;
}

/** How a turn ended: the agent's report, and what else becomes of the session in the same write. */
export interface TurnResult {
  report?: RunReport;
  after?: Rule<void>;
  /** The agent was not given the message, and is to get it when the person lets the run go on. */
  isUnheard?: boolean;
}

/** A run's work on one message, in steps that a shepherd can put its own between. */
export interface RunTurn {
  token: string;
  kind: Run['kind'];
  message: Message;
  signal: AbortSignal;
  /** Takes the lease and runs the set-up command. `check` sees each newly prepared worktree. */
  prepare(check?: (lease: Lease) => Promise<void>): Promise<Lease>;
  /** One turn of the agent, on this message, `others` and then `more`. Gives its last words. */
  ask(lease: Lease, others?: Message[], more?: string): Promise<string>;
}

const STATUS_LINE =
  /(?:^|\n)[\s*`>"]*STATUS[*`]*\s*[:：][\s*`]*(?:(done|question|blocked|progress)|wake (\d+)(?: min\w*)?)[\s*`".。]*$/i;
const TAIL_CHARS = 200;

/** A run's last words as a report. With no status line it is done, so that silence never spends more. */
export function readStatus(said: string): RunReport {
  const [line = '', status = 'done', minutes] = STATUS_LINE.exec(said.trimEnd().slice(-TAIL_CHARS)) ?? [];
  const prompt =
    said
      .trimEnd()
      .slice(0, line ? -line.length : undefined)
      .trim() || said.trim();
  if (minutes)
    return { prompt, status: 'progress', wakeInMinutes: Math.min(Number(minutes), LIMITS.wakeMinutes) };
  return { prompt, status: status.toLowerCase() as ReportStatus };
}
