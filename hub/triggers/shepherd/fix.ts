import * as z from 'zod';
import type { TestBaseline } from '../../../core/goals/goal.ts';
import { wordShortfall } from '../../../core/goals/verdict.ts';
import { type Lease, protectOf, type Run } from '../../../core/runs/run.ts';
import { type RunTurn, readStatus, type TurnResult } from '../../../core/runs/turn.ts';
import { block } from '../../../core/session/breakers.ts';
import { enqueue, inOrder, isFromPerson, type Message } from '../../../core/session/message.ts';
import { isPausedOrBlocked } from '../../../core/session/state.ts';
import { addNote, newMessage, type Rule } from '../../../core/session/transaction.ts';
import { markDelivered, type Outcome } from '../../../core/triggers/event.ts';
import type { Trigger } from '../../../core/triggers/trigger.ts';
import { defuseMarkers } from '../../../core/wording/markers.ts';
import { TRIGGER_WORDS } from '../../../core/wording/triggers.ts';
import { Git } from '../../../host/git.ts';
import { baselineOf, missingTests } from '../../goals/protection/counts.ts';
import type { Table } from '../../store/table.ts';
import type { TriggerContext } from '../context.ts';
import type { Dispatcher } from '../dispatcher.ts';
import { subjectOf } from '../sources/github/events.ts';
import type { Drafts } from './drafts.ts';
import { judgeFix, sensitiveFiles } from './protection.ts';
import { apiOf, failedLogs, openBranch, pullRequestOf, type RemoteBranch } from './remote.ts';

const MAX_FAILURES = 2;

export const shepherdState = z.object({
  token: z.string(),
  /** The commit that it pushed last, or was about to when the hub died. */
  pushed: z.string().optional(),
  /** How many of the commits that end in that one are its own. */
  pushesInARow: z.number(),
  failedVerifications: z.number(),
  /** Set from just before a push until the turn's end is stored. */
  pushing: z.object({ messageId: z.string(), said: z.string() }).optional(),
});
type ShepherdState = z.infer<typeof shepherdState>;

type FixContext = TriggerContext & { dispatcher: Dispatcher; states: Table<ShepherdState>; drafts: Drafts };
/** The fix as a commit, in the worktree where it was made. */
type Candidate = { lease: Lease; git: Git; commit: string };
type Failure = { command: string; output: string };

/** An event's message is named for its commit, so that any later hub can tell when it is out of date. */
export function commitSuffix(commit: string | undefined): string {
  return commit ? `@${commit.slice(0, 12)}` : '';
}

/** One turn of a shepherd: the agent edits, and the hub commits, checks, verifies and pushes. */
export function runFix(shared: FixContext, trigger: Trigger, turn: RunTurn): Promise<TurnResult> {
  const { hub, triggers, secrets, history, dispatcher, states, drafts } = shared;
  const { records, workspaces } = shared.runs;
  const { token, message, signal } = turn;
  const run = (): Run => records.get(token);
  const words = () => TRIGGER_WORDS[hub.settings.language].shepherd;
  const state = (): ShepherdState =>
    states.get(trigger.id) ?? { token, pushesInARow: 0, failedVerifications: 0 };

  async function fix(): Promise<TurnResult> {
    const api = await apiOf(hub, trigger, await secrets.read(trigger.id));
    const branch = await openBranch(trigger, api, hub.env, signal);
    if (!branch) return { after: noted('superseded', words().closed) };
    const tip = await branch.fetch();

    const { pushing, pushed, pushesInARow } = state();
    if (pushing?.messageId === message.id && pushed === tip) return afterPush(branch, tip, pushing.said);
    const isCurrent = ({ id }: Message): boolean => !id.includes('@') || id.endsWith(commitSuffix(tip));
    if (!isCurrent(message)) return { after: noted('superseded', words().moved) };
    const streak = pushed === tip && !isFromPerson(message) ? pushesInARow : 0;
    if (streak >= MAX_FAILURES && message.source === 'event') {
      change({ pushesInARow: 0 });
      return { after: blocked(words().stillFailing), isUnheard: true };
    }

    await startAt(tip);
    const lease = await turn.prepare(requireClean);
    // All that is known to be wrong with this commit goes into one fix.
    const others = inOrder(hub.sessions.registry.require(token))
      .map((entry) => entry.message)
      .filter((each) => each.source === 'event' && isCurrent(each));
    const logs = message.source === 'event' ? await failedLogs(api, tip) : '';
    const report = readStatus(await turn.ask(lease, others, logs && `${words().logs}\n\n${logs}`));
    hub.sessions.registry.change(token, (tx) => markDelivered(tx, others));
    if (report.status === 'question' || report.status === 'blocked') return { report };
    return deliver(branch, tip, lease, report.prompt, streak);
  }

  async function deliver(branch: RemoteBranch, tip: string, lease: Lease, said: string, streak: number) {
    const result = (status: 'done' | 'progress', after: Rule<void>): TurnResult => ({
      report: { prompt: said, status },
      after,
    });
    const git = await gitIn(lease);
    // Committing there would rewrite that branch, and push what the person has not.
    const current = await git.run('branch', '--show-current');
    if (current && current !== run().checkout?.branch)
      return result('progress', blocked(words().otherBranch(current)));
    const commit = await git.commitAll(tip, `Fix what was reported on ${tip.slice(0, 7)}`);
    if (commit === tip) {
      drafts.add(trigger, said);
      return result('done', noted('unchanged', words().noChange));
    }

    const diff = await git.run('diff-tree', '-r', '--raw', '-z', '--no-renames', tip, commit);
    const { protect, verify } = run().spec;
    const { weakened, testCommands } =
      protectOf(run().spec)?.length === 0
        ? { weakened: [], testCommands: [] }
        : await judgeFix(git, lease, verify, tip, commit);
    const sensitive = [...new Set([...sensitiveFiles(diff, protect), ...weakened])];
    if (sensitive.length > 0) return result('progress', blocked(words().sensitive(sensitive.join(', '))));
    const counts = await countTests({ lease, git, commit }, tip, testCommands);
    const failure = await runVerify({ lease, git, commit }, counts);
    if (failure) return result('progress', failed(failure, tip));

    if ((await branch.tip()) !== tip) return result('done', noted('superseded', words().moved));
    const isOn = triggers.get(trigger.id)?.paused === false;
    if (!isOn || isPausedOrBlocked(hub.sessions.registry.require(token))) {
      return result('progress', noted('blocked', words().heldBack));
    }
    const pushing = { messageId: message.id, said: said.slice(0, 10_000) };
    change({ pushed: commit, pushesInARow: streak + 1, failedVerifications: 0, pushing });
    await hub.store.saved();
    await branch.push(commit);
    return afterPush(branch, commit, said);
  }

  /** A new commit gets a new worktree and a new conversation. What was never pushed stays on its branch. */
  async function startAt(base: string): Promise<void> {
    const { id, checkout } = run();
    if (checkout?.base === base) return;
    if (run().lease) await workspaces.release(token);
    const fresh = { conversationId: undefined, totals: undefined, task: undefined };
    const branch = `pchat/${id}-${base.slice(0, 7)}`;
    records.change(token, { ...fresh, state: 'preparing', checkout: { branch, base } });
    change({ failedVerifications: 0 });
  }

  async function requireClean(lease: Lease): Promise<void> {
    const files = await (await gitIn(lease)).run('status', '--porcelain');
    if (files) throw new Error(words().dirtySetup(files));
  }

  /** How many tests ran before the fix. */
  async function countTests({ lease, git, commit }: Candidate, tip: string, commands: string[]) {
    const { verify } = run().spec;
    const needed = verify.slice(0, verify.findLastIndex((command) => commands.includes(command)) + 1);
    const counts: TestBaseline[] = [];
    if (needed.length === 0) return counts;
    try {
      // HEAD stays, so the fix is on its branch whatever becomes of the hub.
      await git.run('read-tree', '--reset', '-u', tip);
      for (const command of needed) {
        const ran = await workspaces.runInWorktree(token, command, lease, signal);
        if (commands.includes(command)) counts.push(await baselineOf(ran, lease.cwd));
      }
      return counts;
    } finally {
      await git.run('reset', '--hard', commit);
      await git.run('clean', '-fd');
    }
  }

  async function runVerify(
    { lease, git, commit }: Candidate,
    counts: TestBaseline[],
  ): Promise<Failure | undefined> {
    // A new index has no flags, such as skip-worktree, that would let the files differ from the commit.
    await git.run('read-tree', commit);
    await git.run('reset', '--hard', commit);
    try {
      // What git ignores is not pushed, so no pass may depend on it.
      await workspaces.setIgnoredAside(token, lease, signal);
      for (const command of run().spec.verify) {
        const ran = await workspaces.runInWorktree(token, command, lease, signal);
        if (ran.run.outcome !== 'passed') return { command, output: ran.run.output };
        const { language } = hub.settings;
        const missing = wordShortfall(await missingTests(counts, [ran], lease.cwd, language), language);
        if (missing) return { command, output: missing };
        const isSame = (await git.ask('diff', '--quiet', commit)) !== undefined;
        if (!isSame) return { command, output: words().verifyRewrote };
      }
      return undefined;
    } finally {
      // The agent's work is all in the commit, so this drops only what the commands wrote.
      await git.run('reset', '--hard', commit);
      await git.run('clean', '-fd');
    }
  }

  function failed({ command, output }: Failure, tip: string): Rule<void> {
    const failures = state().failedVerifications + 1;
    change({ failedVerifications: failures % MAX_FAILURES });
    if (failures >= MAX_FAILURES) return blocked(words().failedTwice(command, output));
    const text = words().verifyFailed(command, defuseMarkers(output));
    return (tx) =>
      enqueue(tx, newMessage(tx, { id: tx.newId() + commitSuffix(tip), source: 'verifier', text }));
  }

  function afterPush(branch: RemoteBranch, commit: string, said: string): TurnResult {
    const { checkout } = run();
    const source = pullRequestOf(trigger);
    // With the base moved up, the run's own branch holds nothing, and goes with the lease.
    if (checkout) records.change(token, { checkout: { ...checkout, base: commit } });
    change({ pushing: undefined });
    drafts.add(trigger, said);
    dispatcher.setVersion(trigger.id, subjectOf(source, source.pr), commit);
    const after = noted('pushed', words().pushed(commit.slice(0, 7), branch.name));
    return { report: { prompt: said, status: 'done' }, after };
  }

  function noted(outcome: Outcome, text: string): Rule<void> {
    record(outcome, text);
    return (tx) => addNote(tx, 'run', text);
  }

  function blocked(reason: string): Rule<void> {
    record('blocked', reason);
    return (tx) => block(tx, 'shepherd', reason);
  }

  function record(outcome: Outcome, text: string): void {
    const summary = text.split('\n', 1).join('').slice(0, 300);
    history.record(trigger.id, { kind: 'fix', summary, outcome, token });
  }

  async function gitIn({ worktree, cwd }: Lease): Promise<Git> {
    return new Git({ cwd: worktree ?? cwd, env: await workspaces.environment(run()) });
  }

  function change(fields: Partial<ShepherdState>): void {
    states.set(trigger.id, { ...state(), ...fields });
  }

  return fix();
}
