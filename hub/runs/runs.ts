import { randomBytes } from 'node:crypto';
import * as z from 'zod';
import { parseInput } from '../../core/api/parse.ts';
import { ApiError } from '../../core/errors.ts';
import { type Run, type RunSpec, runSpec } from '../../core/runs/run.ts';
import { isHeldBack } from '../../core/session/held-back.ts';
import { isOccupied } from '../../core/session/liveness.ts';
import {
  askContinue,
  configure,
  endSession,
  repair,
  setBudget,
  setPaused,
} from '../../core/session/person.ts';
import { pendingMessages } from '../../core/session/queue.ts';
import type { Session } from '../../core/session/session.ts';
import { enterState } from '../../core/session/transaction.ts';
import type { Goals } from '../goals/goals.ts';
import type { Hub } from '../hub.ts';
import type { SessionChange } from '../sessions/registry.ts';
import type { Table } from '../store/table.ts';
import { RunBook } from './book.ts';
import { checkAgent } from './check.ts';
import { Driver } from './driver.ts';
import { Leases, worktreeOf } from './leases.ts';
import type { RunParts } from './parts.ts';
import { Places } from './places.ts';
import { CLIENT_OF_AGENT, resumeWith } from './resumable.ts';

type NewRun = Pick<Run, 'spec' | 'kind' | 'triggerId'> & { title: string; token: string };

const BUDGETS = ['maxRounds', 'maxMinutes', 'maxTokens'] as const;

const newRunId = (): string => `r_${randomBytes(4).toString('hex')}`;

/** The limits that `spec` sets, and `before` did not. */
function budgetIn(spec: RunSpec, before?: RunSpec): Partial<Session['budget']> {
  const given = BUDGETS.filter((name) => spec[name] !== undefined && spec[name] !== before?.[name]);
  return Object.fromEntries(given.map((name) => [name, spec[name]]));
}

const hasWork = ({ dialogueState, continueAsked, roundAsked, queue }: Session): boolean =>
  dialogueState !== 'ENDED' && (continueAsked || roundAsked || Object.keys(queue).length > 0);

/** Headless runs. Each is an ordinary session, with a driver in the place of an agent's MCP server. */
export class Runs {
  readonly parts: RunParts;
  readonly #drivers = new Map<string, Driver>();

  static async open(hub: Hub, table: Table<Run>, goals: Goals): Promise<Runs> {
    const book = new RunBook(hub, table);
    // A run that has begun is the person's to resume by itself, as any session is.
    const isPaused = (token: string): boolean =>
      hub.settings.current.allPaused &&
      (!book.find(token)?.task || !!hub.sessions.registry.get(token)?.paused);
    const places = new Places(book, await hub.store.table('runLimits', z.number()), isPaused);
    const leases = new Leases(hub, book, places);
    const runs = new Runs({ hub, goals, book, places, leases });
    runs.#start();
    return runs;
  }

  private constructor(parts: RunParts) {
    this.parts = parts;
  }

  /** Goes on with whatever the last hub left. */
  #start(): void {
    const { hub, book, places } = this.parts;
    hub.settings.changed.subscribe(() => places.admit());
    const unsubscribe = hub.sessions.registry.changed.subscribe((change) => this.#follow(change));
    hub.onStop(() => {
      unsubscribe();
      return Promise.all([...this.#drivers.values()].map((driver) => driver.leave()));
    });
    for (const { token, state, lease } of book.all()) {
      const session = hub.sessions.registry.get(token);
      if (session && (isOccupied(session) || hasWork(session) || lease || state !== 'resting'))
        this.#drive(token);
    }
  }

  /** What commands get in a run's worktree. Nothing for any other folder. */
  environmentOf(workspace: string): Promise<NodeJS.ProcessEnv> | undefined {
    const { book, leases } = this.parts;
    const run = book.all().find(({ lease }) => lease?.worktree && lease.cwd === workspace);
    return run && leases.commandEnvironment(run);
  }

  /** For a run whose first message needs a place for its files before the session exists. */
  newToken(): string {
    const token = `ct_${randomBytes(4).toString('hex')}`;
    return this.parts.hub.sessions.registry.get(token) ? this.newToken() : token;
  }

  /** A run with nothing to do yet. Its first message must be queued before the next `await`. */
  create({ title, token, ...fields }: NewRun): Run {
    const { hub } = this.parts;
    const { registry } = hub.sessions;
    const id = newRunId();
    const workspace = worktreeOf(hub.home, id, fields.spec);
    registry.create({ token, title, workspace, client: CLIENT_OF_AGENT[fields.spec.agent] });
    registry.change(token, (tx) => {
      enterState(tx, 'WORKING');
      const sessionAutoContinue = fields.kind !== 'shepherd';
      configure(tx, { continueMode: 'turbo', sessionAutoContinue, timedReplyIntervalMs: 0 });
      setBudget(tx, budgetIn(fields.spec));
    });
    return this.#begin({ ...fields, id, token });
  }

  /** Its next turn goes by `spec`. A budget that `spec` leaves as it was keeps what the person has made of it. */
  changeSpec(token: string, spec: RunSpec): void {
    const { hub, book } = this.parts;
    const change = budgetIn(spec, book.get(token).spec);
    book.change(token, { spec });
    if (Object.keys(change).length > 0) hub.sessions.registry.change(token, (tx) => setBudget(tx, change));
  }

  async resume(token: string, grants: Partial<Pick<RunSpec, 'permission' | 'env'>>): Promise<Run> {
    const { hub } = this.parts;
    const { conversationId: _, ...place } = this.#requireResumable(token);
    const spec = parseInput(runSpec, { ...place, ...grants });
    await checkAgent(spec, hub.env);
    // Again, since its client may have come back meanwhile.
    const { conversationId } = this.#requireResumable(token);
    hub.sessions.registry.change(token, (tx) => {
      repair(tx);
      tx.session.serverId = undefined;
      // What is queued gets it going, and a continue behind that would be a turn for nothing.
      if (Object.keys(tx.session.queue).length > 0) tx.session.continueAsked = false;
    });
    return this.#begin({ id: newRunId(), token, spec, kind: 'resumed', conversationId });
  }

  /** Ends the turn and pauses the session, so that nothing automatic starts another. */
  async stop(token: string): Promise<void> {
    const { hub, book } = this.parts;
    hub.sessions.registry.require(token);
    if (!book.find(token)) throw new ApiError(409, 'not_a_run', 'This session is not a headless run.');
    hub.sessions.registry.change(token, (tx) => setPaused(tx, true));
    await this.#drivers.get(token)?.interrupt('stopped');
    await this.parts.leases.save(token);
  }

  /** Drops a run that has not begun. False if it has. */
  cancelQueued(token: string): boolean {
    const { hub, book } = this.parts;
    const run = book.find(token);
    if (run?.kind !== 'task' || run.state !== 'queued' || run.task) return false;
    hub.sessions.registry.change(token, (tx) => {
      endSession(tx);
      tx.session.archived = true;
    });
    return true;
  }

  #requireResumable(token: string) {
    const { hub, book } = this.parts;
    const way = book.find(token) ? undefined : resumeWith(hub.sessions.registry.require(token));
    if (way) return way;
    const needs =
      'a Claude Code, Codex or Cursor CLI conversation with a known id and folder, whose turn is over';
    throw new ApiError(409, 'not_resumable', `Only ${needs}, can be resumed headless.`);
  }

  #begin(fields: Omit<Run, 'createdAt' | 'state' | 'tokens' | 'turns'>): Run {
    const { hub, book } = this.parts;
    book.put({ ...fields, createdAt: hub.clock.now(), state: 'queued', tokens: 0, turns: 0 });
    this.#drive(fields.token);
    return book.get(fields.token);
  }

  #follow({ before, after }: SessionChange): void {
    const { token, dialogueState } = after;
    const run = this.parts.book.find(token);
    if (!run) return;
    if (before?.paused && !after.paused) this.parts.places.admit();
    const driver = this.#drivers.get(token);
    if (dialogueState === 'ENDED' || (run.kind === 'resumed' && after.serverId)) {
      void driver?.interrupt('left');
    } else if (
      run.unheard &&
      isHeldBack(before) &&
      !isHeldBack(after) &&
      pendingMessages(after).length === 0
    ) {
      this.parts.hub.sessions.registry.change(token, askContinue);
    } else if (hasWork(after)) {
      this.#drive(token);
    }
  }

  #drive(token: string): void {
    if (this.#drivers.has(token)) return;
    const driver = new Driver(this.parts, token);
    this.#drivers.set(token, driver);
    void driver.finished.then((wentOff) => {
      this.#drivers.delete(token);
      // A message may have come while it was giving up its lease.
      const session = this.parts.hub.sessions.registry.get(token);
      if (wentOff && session) this.#follow({ before: session, after: session, added: [] });
    });
  }
}
