import { takeBrief } from '../../core/context/layers.ts';
import { messageOf } from '../../core/errors.ts';
import { type Lease, protectOf } from '../../core/runs/run.ts';
import { moveWorkspace } from '../../core/runs/session.ts';
import { type RunTurn, readStatus, type TurnResult } from '../../core/runs/turn.ts';
import { block } from '../../core/session/breakers.ts';
import { isFromPerson, type Message } from '../../core/session/message.ts';
import { isPausedOrBlocked, noteContact } from '../../core/session/state.ts';
import { addNote, spentOf } from '../../core/session/transaction.ts';
import { RUN_WORDS } from '../../core/wording/runs.ts';
import { afterUptime, type Cancel } from '../lib/clock.ts';
import { agentTurn, promptFrom } from './agent-cli.ts';
import type { Runs } from './runs.ts';

/** Why a turn was cut short. After `left` the message is not over: it goes out again. */
export type Interruption = 'stopped' | 'out-of-time' | 'left';

const REMEMBERED_TASK_CHARS = 10_000;
const GOAL_CHARS = 2000;

async function plainTurn(turn: RunTurn): Promise<TurnResult> {
  return { report: readStatus(await turn.ask(await turn.prepare())) };
}

/** Carries out one message. It gives nothing if that has to wait, and never throws for the agent's failure. */
export async function runTurn(
  runs: Runs,
  token: string,
  message: Message,
  stop: AbortController,
): Promise<TurnResult | undefined> {
  const { hub, records, queue } = runs;
  const { signal } = stop;
  const words = RUN_WORDS[hub.settings.language];
  const { unheard, turns } = records.get(token);
  const own = await promptFrom(runs, token, message);
  const prompt = unheard ? [words.earlier, unheard, words.now, own].join('\n\n') : own;
  const undos: Cancel[] = [keepAlive(runs, token)];
  try {
    // What the person asks for after Merge is theirs to look at before it is merged.
    const merge = isFromPerson(message) ? undefined : records.get(token).merge;
    records.change(token, { merge, notMerged: undefined, outcome: undefined });
    const endExemption = hub.sessions.registry.workTime.exempt(token);
    await queue
      .enter(token, signal, (why) => {
        records.change(token, { state: 'queued' });
        records.log(token, { type: 'hub', text: words[why] });
      })
      .finally(endExemption);
    if (message.round !== undefined && isPausedOrBlocked(hub.sessions.registry.require(token)))
      return undefined;

    records.change(token, { state: 'preparing' });
    undos.push(afterUptime(hub.clock, timeLeftMs(runs, token), () => stop.abort('out-of-time')));
    const turn = newTurn(runs, { token, message, signal }, prompt);
    const result = await (hub.loopHooks.runTurn(turn) ?? plainTurn(turn));
    records.change(token, { unheard: result.isUnheard ? prompt : undefined });
    if (result.report) runs.workspaces.renew(token);
    return result;
  } catch (error) {
    const why: Interruption | undefined = signal.reason;
    if (why === 'left') return undefined;
    const run = records.get(token);
    const wasHeard = run.turns > turns || (why && run.state === 'working' && run.conversationId);
    records.change(token, { unheard: wasHeard ? undefined : message.source === 'auto' ? unheard : prompt });
    if (why === 'stopped') return { after: (tx) => addNote(tx, 'run', words.stopped) };
    return {
      after: (tx) => (why ? block(tx, 'lease', words.outOfTime) : block(tx, 'run', messageOf(error))),
    };
  } finally {
    for (const undo of undos) undo();
    queue.leave(token);
  }
}

function newTurn(runs: Runs, base: Pick<RunTurn, 'token' | 'message' | 'signal'>, prompt: string): RunTurn {
  const { hub, records, workspaces } = runs;
  const { token, message, signal } = base;
  return {
    ...base,
    kind: records.get(token).kind,
    async prepare(check) {
      const lease = await workspaces.takeLease(token);
      await workspaces.setUp(token, lease, signal);
      if (!lease.isPrepared) await check?.(lease);
      records.change(token, { lease: { ...lease, isPrepared: true } });
      return lease;
    },
    async ask(lease, others = [], more = '') {
      const brief = await setGoal(runs, token, lease, signal);
      // The worktree was not there yet when the session began.
      if (hub.settings.current.restorePoints)
        await (await runs.points()).save(hub.sessions.registry.require(token), undefined, () => {});
      const rest = await Promise.all(others.map((other) => promptFrom(runs, token, other)));
      const task = records.get(token).task ?? prompt.slice(0, REMEMBERED_TASK_CHARS);
      records.change(token, { state: 'working', task });
      const images = (message.images ?? []).map(({ file }) => hub.sessions.attachments.pathOf(token, file));
      const whole = [brief, prompt, ...rest, more].filter(Boolean).join('\n\n');
      return agentTurn(runs, { token, prompt: whole, images, lease, signal });
    },
  };
}

function timeLeftMs({ hub, records }: Runs, token: string): number {
  const session = hub.sessions.registry.require(token);
  const spentMs = spentOf(session).spentMs ?? 0;
  const leaseMs = records.get(token).spec.leaseMinutes * 60_000;
  return Math.min(leaseMs, session.budget.maxMinutes * 60_000 - spentMs);
}

/** The hub knows that this agent is alive, however long it is silent. */
function keepAlive({ hub }: Runs, token: string): Cancel {
  const { clock, settings, sessions } = hub;
  const schedule = (): Cancel =>
    clock.after(settings.current.offAfterMs / 2, () => {
      if (sessions.registry.get(token)) sessions.registry.change(token, noteContact);
      cancel = schedule();
    });
  let cancel = schedule();
  return () => cancel();
}

/** Makes a run's verify commands the goal of its session, and gives what the agent must hear of that. */
async function setGoal(
  { hub, records, goals }: Runs,
  token: string,
  lease: Lease,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { registry } = hub.sessions;
  const run = records.get(token);
  const { verify } = run.spec;
  if (run.kind === 'resumed') return undefined;
  registry.change(token, (tx) => moveWorkspace(tx, lease.cwd));
  // A checklist that happens to be in the repository is not this run's task.
  if (!goals.checklists.get(token)) await goals.checklists.choose(token, null);
  // More work after a pass is verified again. A goal that the person cancelled stays so.
  const isDue = !goals.get(token) || goals.get(token)?.end?.state === 'completed';
  if (run.kind === 'task' && verify.length > 0 && isDue) {
    // Not the title, which for a triggered run holds a stranger's words.
    const text = (run.triggerId ? verify.join('; ') : records.view(run).title).slice(0, GOAL_CHARS);
    await goals.set(token, { text, verify, protect: protectOf(run.spec) }, { signal });
  }
  return registry.change(token, ({ session }) => (session.focus?.unheard ? takeBrief(session) : undefined));
}
