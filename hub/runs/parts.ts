import type { Lease, Run } from '../../core/runs/run.ts';
import type { RunReport } from '../../core/runs/status.ts';
import type { Message } from '../../core/session/message.ts';
import type { Rule } from '../../core/session/transaction.ts';
import type { Goals } from '../goals/goals.ts';
import type { Hub } from '../hub.ts';
import type { RunBook } from './book.ts';
import type { Leases } from './leases.ts';
import type { Places } from './places.ts';

/** How a turn ended: the agent's report, and what else becomes of the session in the same write. */
export interface Ending {
  report?: RunReport;
  after?: Rule<void>;
  /** The agent was not given the message, and is to get it when the person lets the run go on. */
  isUnheard?: boolean;
}

/** One message's work, for whoever stands around it. */
export interface Job {
  token: string;
  message: Message;
  signal: AbortSignal;
  /** Takes the lease and runs the set-up command. `check` sees each newly prepared worktree. */
  prepare(check?: (lease: Lease) => Promise<void>): Promise<Lease>;
  /** One turn of the agent, on this message, `others` and then `more`. Gives its last words. */
  ask(lease: Lease, others?: Message[], more?: string): Promise<string>;
}

export interface RunParts {
  hub: Hub;
  goals: Goals;
  book: RunBook;
  leases: Leases;
  places: Places;
  /** What each kind of run makes of a message. */
  methods: Partial<Record<Run['kind'], (job: Job) => Promise<Ending>>>;
}
