import { takeBrief } from '../../core/context/layers.ts';
import { type Lease, protectOf } from '../../core/runs/run.ts';
import type { RunParts } from './parts.ts';

const GOAL_CHARS = 2000;

/** Makes a run's verify commands the goal of its session, and gives what the agent must hear of that. */
export async function setGoal(
  { hub, book, goals }: RunParts,
  token: string,
  lease: Lease,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { registry } = hub.sessions;
  const run = book.get(token);
  const { verify } = run.spec;
  if (run.kind === 'resumed') return undefined;
  registry.change(token, ({ session }) => {
    session.workspace = lease.cwd;
  });
  // A checklist that happens to be in the repository is not this run's task.
  if (!goals.checklists.get(token)) await goals.checklists.choose(token, null);
  // More work after a pass is verified again. A goal that the person cancelled stays so.
  const isDue = !goals.get(token) || goals.get(token)?.end?.state === 'completed';
  if (run.kind === 'task' && verify.length > 0 && isDue) {
    // Not the title, which for a triggered run holds a stranger's words.
    const text = (run.triggerId ? verify.join('; ') : book.view(run).title).slice(0, GOAL_CHARS);
    await goals.set(token, { text, verify, protect: protectOf(run.spec) }, { signal });
  }
  return registry.change(token, ({ session }) => (session.focus?.unheard ? takeBrief(session) : undefined));
}
