import { randomBytes } from 'node:crypto';
import { clientByAgent } from '../../clients/clients.ts';
import { parseInput } from '../../core/api/parse.ts';
import { ApiError } from '../../core/errors.ts';
import { type Run, type RunSpec, runSpec } from '../../core/runs/run.ts';
import { applyBudget, cancelRun, hasWork, resumeAsRun, startRun } from '../../core/runs/session.ts';
import { pendingMessages } from '../../core/session/message.ts';
import { askContinue, setPaused } from '../../core/session/person.ts';
import { isOccupied, isPausedOrBlocked } from '../../core/session/state.ts';
import type { ActivityFeed } from '../activity/feed.ts';
import type { Goals } from '../goals/goals.ts';
import type { Hub } from '../hub.ts';
import type { SessionChange } from '../sessions/registry.ts';
import type { Table } from '../store/table.ts';
import { AgentLoop } from './agent-loop.ts';
import { checkAgent } from './check.ts';
import { RunQueue } from './queue.ts';
import { RunRecords } from './records.ts';
import { resumeWith } from './resumable.ts';
import { Workspaces, worktreeOf } from './workspaces.ts';

export type RunNeeds = { goals: Goals; activity: ActivityFeed };
type RunTables = { runs: Table<Run>; limits: Table<number> };
type NewRun = Pick<Run, 'spec' | 'kind' | 'triggerId'> & { title: string; token: string };

const newRunId = (): string => `r_${randomBytes(4).toString('hex')}`;

/** Headless runs. Each is an ordinary session, with an agent loop in place of an agent's MCP server. */
export class Runs {
  readonly hub: Hub;
  readonly goals: Goals;
  readonly activity: ActivityFeed;
  readonly records: RunRecords;
  readonly queue: RunQueue;
  readonly workspaces: Workspaces;
  readonly #loops = new Map<string, AgentLoop>();

  constructor(hub: Hub, tables: RunTables, { goals, activity }: RunNeeds) {
    this.hub = hub;
    this.goals = goals;
    this.activity = activity;
    this.records = new RunRecords(hub, tables.runs, activity);
    this.queue = new RunQueue(hub, this.records, tables.limits);
    this.workspaces = new Workspaces(hub, this.records, this.queue);
  }

  /** Goes on with whatever the last hub left. */
  start(): void {
    const { hub, records, queue } = this;
    hub.settings.changed.subscribe(() => queue.admit());
    const unsubscribe = hub.sessions.registry.changed.subscribe((change) => this.#onSessionChange(change));
    hub.onStop(() => {
      unsubscribe();
      return Promise.all([...this.#loops.values()].map((loop) => loop.stop()));
    });
    for (const { token, state, lease } of records.all()) {
      const session = hub.sessions.registry.get(token);
      if (session && (isOccupied(session) || hasWork(session) || lease || state !== 'resting'))
        this.#startLoop(token);
    }
  }

  /** What commands get in a run's worktree. Nothing for any other folder. */
  environmentOf(workspace: string): Promise<NodeJS.ProcessEnv> | undefined {
    const { records, workspaces } = this;
    const run = records.all().find(({ lease }) => lease?.worktree && lease.cwd === workspace);
    return run && workspaces.commandEnvironment(run);
  }

  /** For a run whose first message needs a place for its files before the session exists. */
  newToken(): string {
    const token = `ct_${randomBytes(4).toString('hex')}`;
    return this.hub.sessions.registry.get(token) ? this.newToken() : token;
  }

  /** A run with nothing to do yet. Its first message must be queued before the next `await`. */
  create({ title, token, ...fields }: NewRun): Run {
    const { registry } = this.hub.sessions;
    const id = newRunId();
    const workspace = worktreeOf(this.hub.home, id, fields.spec);
    registry.create({ token, title, workspace, client: clientByAgent(fields.spec.agent).id });
    registry.change(token, (tx) => startRun(tx, fields));
    return this.#begin({ ...fields, id, token });
  }

  /** Its next turn goes by `spec`. */
  changeSpec(token: string, spec: RunSpec): void {
    const { hub, records } = this;
    const before = records.get(token).spec;
    records.change(token, { spec });
    hub.sessions.registry.change(token, (tx) => applyBudget(tx, spec, before));
  }

  async resume(token: string, grants: Partial<Pick<RunSpec, 'permission' | 'env'>>): Promise<Run> {
    const { conversationId: _, ...way } = this.#requireResumable(token);
    const spec = parseInput(runSpec, { ...way, ...grants });
    await checkAgent(spec, this.hub.env);
    // Again, since its client may have come back meanwhile.
    const { conversationId } = this.#requireResumable(token);
    this.hub.sessions.registry.change(token, resumeAsRun);
    return this.#begin({ id: newRunId(), token, spec, kind: 'resumed', conversationId });
  }

  /** Ends the turn and pauses the session, so that nothing automatic starts another. */
  async stop(token: string): Promise<void> {
    const { hub, records } = this;
    hub.sessions.registry.require(token);
    if (!records.find(token))
      throw new ApiError(409, 'not_a_run', {
        en: 'This session is not a headless run.',
        zh: '这个对话不是后台运行。',
      });
    hub.sessions.registry.change(token, (tx) => setPaused(tx, true));
    await this.#loops.get(token)?.interrupt('stopped');
    await this.workspaces.save(token);
  }

  /** Drops a run that has not begun. False if it has. */
  cancelQueued(token: string): boolean {
    const { hub, records } = this;
    const run = records.find(token);
    if (run?.kind !== 'task' || run.state !== 'queued' || run.task) return false;
    hub.sessions.registry.change(token, cancelRun);
    return true;
  }

  #requireResumable(token: string) {
    const { hub, records } = this;
    const way = records.find(token) ? undefined : resumeWith(hub.sessions.registry.require(token));
    if (way) return way;
    const needs =
      'a Claude Code, Codex or Cursor CLI conversation with a known id and folder, whose turn is over';
    throw new ApiError(409, 'not_resumable', {
      en: `Only ${needs}, can be resumed headless.`,
      zh: '只有 ID 和文件夹已知、且本轮已结束的 Claude Code、Codex 或 Cursor CLI 对话，才能在后台继续。',
    });
  }

  #begin(fields: Omit<Run, 'createdAt' | 'state' | 'tokens' | 'turns'>): Run {
    const { hub, records } = this;
    records.put({ ...fields, createdAt: hub.clock.now(), state: 'queued', tokens: 0, turns: 0 });
    this.#startLoop(fields.token);
    return records.get(fields.token);
  }

  #onSessionChange({ before, after }: SessionChange): void {
    const { token, dialogueState } = after;
    const run = this.records.find(token);
    if (!run) return;
    if (before?.paused && !after.paused) this.queue.admit();
    const loop = this.#loops.get(token);
    if (dialogueState === 'ENDED' || (run.kind === 'resumed' && after.serverId)) {
      void loop?.interrupt('left');
    } else if (
      run.unheard &&
      isPausedOrBlocked(before) &&
      !isPausedOrBlocked(after) &&
      pendingMessages(after).length === 0
    ) {
      this.hub.sessions.registry.change(token, askContinue);
    } else if (hasWork(after)) {
      this.#startLoop(token);
    }
  }

  #startLoop(token: string): void {
    if (this.#loops.has(token)) return;
    const loop = new AgentLoop(this, token);
    this.#loops.set(token, loop);
    void loop.finished.then((wentOff) => {
      this.#loops.delete(token);
      // A message may have come while it was giving up its lease.
      const session = this.hub.sessions.registry.get(token);
      if (wentOff && session) this.#onSessionChange({ before: session, after: session, added: [] });
    });
  }
}
