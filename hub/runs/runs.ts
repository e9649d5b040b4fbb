import { randomBytes } from 'node:crypto';
import { clientByAgent } from '../../clients/clients.ts';
import { parseInput } from '../../core/api/parse.ts';
import { ApiError } from '../../core/errors.ts';
import { type Run, type RunSpec, runSpec } from '../../core/runs/run.ts';
import {
  applyBudget,
  cancelRun,
  hasWork,
  isFinished,
  markOf,
  resumeAsRun,
  startRun,
} from '../../core/runs/session.ts';
import { isFromPerson, pendingMessages } from '../../core/session/message.ts';
import { askContinue, setPaused } from '../../core/session/person.ts';
import { isOccupied, isPausedOrBlocked } from '../../core/session/state.ts';
import { isSamePath } from '../../host/folder-id.ts';
import type { ActivityFeed } from '../activity/feed.ts';
import type { Points } from '../changes/points.ts';
import type { Goals } from '../goals/goals.ts';
import type { Hub } from '../hub.ts';
import type { Requests } from '../requests/requests.ts';
import type { SessionChange } from '../sessions/registry.ts';
import type { Table } from '../store/table.ts';
import { type AgentLoop, startAgentLoop } from './agent-loop.ts';
import { checkAgent } from './check.ts';
import { runQueue } from './queue.ts';
import { runRecords } from './records.ts';
import { resumeWith } from './resumable.ts';
import { runTasks } from './tasks.ts';
import { runWorkspaces, worktreeOf } from './workspaces.ts';

export type RunNeeds = {
  goals: Goals;
  activity: ActivityFeed;
  requests: Requests;
  points: () => Promise<Points>;
};
export type Runs = ReturnType<typeof openRuns>;
type NewRun = Pick<Run, 'spec' | 'kind' | 'triggerId' | 'target' | 'after'> & {
  title: string;
  token: string;
};

const newRunId = (): string => `r_${randomBytes(4).toString('hex')}`;

/** Headless runs. Each is an ordinary session, with an agent loop in place of an agent's MCP server. */
export function openRuns(hub: Hub, table: Table<Run>, limits: Table<number>, needs: RunNeeds) {
  const { registry } = hub.sessions;
  const records = runRecords(hub, table, needs.activity);
  const queue = runQueue(hub, records, limits);
  const workspaces = runWorkspaces(hub, records, (token): void => {
    tasks.mergeIfDue(token);
    queue.admit();
  });
  const loops = new Map<string, AgentLoop>();
  const parts = { ...needs, hub, records, queue, workspaces };
  const tasks = runTasks({ ...parts, untilOver: (token) => loops.get(token)?.finished });

  /** Goes on with whatever the last hub left. */
  function start(): void {
    hub.settings.changed.subscribe(queue.admit);
    const unsubscribe = registry.changed.subscribe(onSessionChange);
    hub.onStop(() => {
      unsubscribe();
      return Promise.all([tasks.leave(), ...[...loops.values()].map((loop) => loop.stop())]);
    });
    for (const run of records.all()) {
      const { token, state, lease } = run;
      const session = registry.get(token);
      if (session && session.run !== markOf(run)) records.put(run);
      tasks.mergeIfDue(token);
      if (session && (isOccupied(session) || hasWork(session) || lease || state !== 'resting'))
        startLoop(token);
    }
  }

  /** What commands get in a run's worktree. Nothing for any other folder. */
  function environmentOf(workspace: string): Promise<NodeJS.ProcessEnv> | undefined {
    const run = records.all().find(({ lease }) => lease?.worktree && isSamePath(lease.cwd, workspace));
    return run && workspaces.commandEnvironment(run);
  }

  /** For a run whose first message needs a place for its files before the session exists. */
  function newToken(): string {
    const token = `ct_${randomBytes(4).toString('hex')}`;
    return registry.get(token) ? newToken() : token;
  }

  /** A run with nothing to do yet. Its first message must be queued before the next `await`. */
  function create({ title, token, ...fields }: NewRun): Run {
    const id = newRunId();
    const workspace = worktreeOf(hub.home, id, fields.spec);
    registry.create({ token, title, workspace, client: clientByAgent(fields.spec.agent).id });
    registry.change(token, (tx) => startRun(tx, fields));
    return begin({ ...fields, id, token });
  }

  /** Its next turn goes by `spec`. */
  function changeSpec(token: string, spec: RunSpec): void {
    const before = records.get(token).spec;
    records.change(token, { spec });
    registry.change(token, (tx) => applyBudget(tx, spec, before));
  }

  async function resume(token: string, grants: Partial<Pick<RunSpec, 'permission' | 'env'>>): Promise<Run> {
    const { conversationId: _, ...way } = requireResumable(token);
    const spec = parseInput(runSpec, { ...way, ...grants });
    await checkAgent(spec, hub.env);
    // Again, since its client may have come back meanwhile.
    const { conversationId } = requireResumable(token);
    registry.change(token, resumeAsRun);
    return begin({ id: newRunId(), token, spec, kind: 'resumed', conversationId });
  }

  /** Ends the turn and pauses the session, so that nothing automatic starts another. */
  async function stop(token: string): Promise<void> {
    registry.require(token);
    if (!records.find(token))
      throw new ApiError(409, 'not_a_run', {
        en: 'This chat is not a headless run.',
        zh: '这个对话不是后台运行。',
      });
    registry.change(token, (tx) => setPaused(tx, true));
    await Promise.all([loops.get(token)?.interrupt('stopped'), tasks.cancelMerge(token)]);
    await workspaces.save(token);
  }

  /** Drops a run that has not begun. False if it has. */
  function cancelQueued(token: string): boolean {
    const run = records.find(token);
    if (run?.kind !== 'task' || run.state !== 'queued' || run.task) return false;
    registry.change(token, cancelRun);
    return true;
  }

  function requireResumable(token: string) {
    const way = records.find(token) ? undefined : resumeWith(registry.require(token));
    if (way) return way;
    const needs = 'a Claude Code, Codex or Cursor CLI chat with a known id and folder, whose turn is over';
    throw new ApiError(409, 'not_resumable', {
      en: `Only ${needs}, can be resumed headless.`,
      zh: '只有 ID 和文件夹已知、且本轮已结束的 Claude Code、Codex 或 Cursor CLI 对话，才能在后台继续。',
    });
  }

  function begin(fields: Omit<Run, 'createdAt' | 'state' | 'tokens' | 'turns'>): Run {
    records.put({ ...fields, createdAt: hub.clock.now(), state: 'queued', tokens: 0, turns: 0 });
    startLoop(fields.token);
    return records.get(fields.token);
  }

  function onSessionChange({ before, after }: SessionChange): void {
    const { token, dialogueState } = after;
    const run = records.find(token);
    if (!run) return;
    if ((before?.paused && !after.paused) || isFinished(after)) queue.admit();
    const hasEnded = dialogueState === 'ENDED' && before?.dialogueState !== 'ENDED';
    // Their message may well be "wait", and the agent would get it only after the merge.
    const hasWritten = dialogueState !== 'ENDED' && pendingMessages(after).some(isFromPerson);
    if (run.merge && (hasEnded || hasWritten || after.paused)) void tasks.cancelMerge(token);
    const loop = loops.get(token);
    if (dialogueState === 'ENDED' || (run.kind === 'resumed' && after.serverId)) {
      void loop?.interrupt('left');
    } else if (
      run.unheard &&
      isPausedOrBlocked(before) &&
      !isPausedOrBlocked(after) &&
      pendingMessages(after).length === 0
    ) {
      registry.change(token, askContinue);
    } else if (hasWork(after)) {
      startLoop(token);
    }
  }

  function startLoop(token: string): void {
    if (loops.has(token)) return;
    const loop = startAgentLoop(runs, token);
    loops.set(token, loop);
    void loop.finished.then((wentOff) => {
      loops.delete(token);
      // A message may have come while it was giving up its lease.
      const session = registry.get(token);
      if (wentOff && session) onSessionChange({ before: session, after: session, added: [] });
    });
  }

  const runs = {
    ...parts,
    tasks,
    start,
    environmentOf,
    newToken,
    create,
    changeSpec,
    resume,
    stop,
    cancelQueued,
  };
  return runs;
}
