import { randomUUID } from 'node:crypto';
import { clipToBytes, LIMITS } from '../../core/limits.ts';
import { finishTurn } from '../../core/runs/session.ts';
import type { TurnResult } from '../../core/runs/turn.ts';
import type { Session } from '../../core/session/session.ts';
import { type Answer, letGo } from '../../core/session/wait.ts';
import { type Cancel, sleep } from '../lib/clock.ts';
import { reportFrom } from '../sessions/tools.ts';
import type { Runs } from './runs.ts';
import { type Interruption, runTurn } from './turn.ts';

const RETRY_MS = 5000;
const HOLD_MS = 24 * 60 * 60_000;

/** Plays the agent of one session: it waits as an agent would, and gives each answer to the CLI. */
export class AgentLoop {
  /** Resolves when it has let go of the session: to true if it left that OFF, for a message to start again. */
  readonly finished: Promise<boolean>;
  readonly #runs: Runs;
  readonly #token: string;
  readonly #stopping = new AbortController();
  #turn: { stop: AbortController; over: Promise<unknown> } | undefined;

  constructor(runs: Runs, token: string) {
    this.#runs = runs;
    this.#token = token;
    // Not at once, since it may be started from inside a change to its session.
    this.finished = Promise.resolve()
      .then(() => this.#loop())
      .then(() => !this.#stopping.signal.aborted && this.#session.dialogueState === 'OFF')
      .catch((error: unknown) => {
        runs.hub.log.error('run failed', error);
        return false;
      });
  }

  /** Resolves when the turn's processes are gone. */
  async interrupt(why: Interruption): Promise<void> {
    this.#turn?.stop.abort(why);
    await this.#turn?.over;
  }

  /** The hub is stopping. The next one finds the lease, and the message that was being worked on. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    await this.interrupt('left');
    await this.finished;
  }

  async #loop(): Promise<void> {
    const { hub, records, workspaces } = this.#runs;
    const token = this.#token;
    while (!this.#stopping.signal.aborted && !this.#isTakenBack()) {
      const callId = randomUUID();
      const answer = await this.#wait(callId);
      if (this.#stopping.signal.aborted) return;
      if (!answer) {
        // The disk refused, and the session is back at what it holds.
        await sleep({ hub, signal: this.#stopping.signal }, RETRY_MS);
      } else if (answer.kind === 'message') {
        const stop = new AbortController();
        if (this.#session.dialogueState === 'ENDED') stop.abort('left');
        const over = runTurn(this.#runs, token, answer.message, stop).then((result) =>
          this.#finishTurn(callId, result),
        );
        this.#turn = { stop, over };
        await over;
        this.#turn = undefined;
      } else if (answer.kind !== 'renewal') {
        break;
      } else if (
        this.#session.attention &&
        !records.get(token).lease &&
        records.get(token).kind !== 'shepherd'
      ) {
        // It has waited a day for the person. A reply starts it again.
        hub.sessions.registry.change(token, (tx) => letGo(tx, 'released'));
        break;
      }
    }
    if (this.#stopping.signal.aborted) return;
    await workspaces.release(token);
    if (records.get(token).kind === 'resumed') records.remove(token);
  }

  get #session(): Session {
    return this.#runs.hub.sessions.registry.require(this.#token);
  }

  /** The client whose conversation was resumed has come back to it. */
  #isTakenBack(): boolean {
    return this.#runs.records.get(this.#token).kind === 'resumed' && this.#session.serverId !== undefined;
  }

  async #wait(id: string): Promise<Answer | undefined> {
    const { hub, records, workspaces } = this.#runs;
    const token = this.#token;
    const { signal } = this.#stopping;
    const { lease } = records.get(token);
    const answer = hub.sessions.waits
      .open({ token, call: { id, openedAt: hub.clock.now() }, holdMs: HOLD_MS, signal })
      .catch((error: unknown) => void (signal.aborted || hub.log.error('run could not wait', error)));
    const isHandedBack = lease && this.#needsPerson();
    if (isHandedBack) await workspaces.save(token);
    if (hub.sessions.waits.callOf(token)) records.change(token, { state: lease ? 'waiting' : 'resting' });
    if (!lease) return answer;

    // A clock that was set back must not make the lease longer.
    const leftMs = Math.min(lease.expiresAt - hub.clock.now(), records.get(token).spec.leaseMinutes * 60_000);
    if (await this.#canRelease(leftMs, answer, isHandedBack)) await workspaces.release(token);
    return answer;
  }

  /** Until then nothing is committed, since a verifier may ask whether the agent has committed. */
  #needsPerson(): boolean {
    const { paused, attention } = this.#session;
    return paused || (attention !== null && attention.kind !== 'done');
  }

  /** True when the task is done or the lease runs out before there is an answer. */
  async #canRelease(leftMs: number, answer: Promise<unknown>, wasSaved = false): Promise<boolean> {
    const { hub, workspaces } = this.#runs;
    const { clock, sessions } = hub;
    const undos: Cancel[] = [];
    let saving = wasSaved ? Promise.resolve() : undefined;
    const isDone = await new Promise<boolean>((resolve) => {
      const check = (): void => {
        const session = sessions.registry.get(this.#token);
        if (session?.dialogueState !== 'WAITING') return;
        if (session.attention?.kind === 'done') resolve(true);
        else if (this.#needsPerson()) saving ??= workspaces.save(this.#token);
      };
      undos.push(sessions.registry.changed.subscribe(check));
      undos.push(clock.after(leftMs, () => resolve(sessions.waits.callOf(this.#token) !== undefined)));
      void answer.then(() => resolve(false));
      check();
    });
    for (const undo of undos) undo();
    await saving;
    return isDone;
  }

  async #finishTurn(callId: string, result: TurnResult | undefined): Promise<void> {
    const { registry, attachments } = this.#runs.hub.sessions;
    if (this.#stopping.signal.aborted && !result) return;
    const said = result?.report && {
      ...result.report,
      prompt: clipToBytes(result.report.prompt, LIMITS.textBytes),
    };
    const report = said && (await reportFrom(said, this.#token, attachments));
    registry.change(this.#token, (tx) => finishTurn(tx, callId, result, report));
  }
}
