import { randomUUID } from 'node:crypto';
import { clipToBytes, LIMITS } from '../../core/limits.ts';
import type { TurnResult } from '../../core/runs/turn.ts';
import { applyReceipt, confirmDelivered } from '../../core/session/receipts.ts';
import { recordReport } from '../../core/session/report.ts';
import type { Session } from '../../core/session/session.ts';
import { type Answer, letGo } from '../../core/session/wait.ts';
import type { Cancel } from '../lib/clock.ts';
import { sleep } from '../lib/clock.ts';
import { reportFrom } from '../sessions/wait-results.ts';
import type { RunParts } from './parts.ts';
import { type Interruption, work } from './work.ts';

const RETRY_MS = 5000;
const HOLD_MS = 24 * 60 * 60_000;

/** Plays the agent of one session: it waits as an agent would, and gives each answer to the CLI. */
export class Driver {
  /** Resolves when it has let go of the session: to true if it left that OFF, for a message to start again. */
  readonly finished: Promise<boolean>;
  readonly #parts: RunParts;
  readonly #token: string;
  readonly #leaving = new AbortController();
  #turn: { stop: AbortController; over: Promise<unknown> } | undefined;

  constructor(parts: RunParts, token: string) {
    this.#parts = parts;
    this.#token = token;
    // Not at once, since it may be started from inside a change to its session.
    this.finished = Promise.resolve()
      .then(() => this.#drive())
      .then(() => !this.#leaving.signal.aborted && this.#session.dialogueState === 'OFF')
      .catch((error: unknown) => {
        parts.hub.log.error('run failed', error);
        return false;
      });
  }

  /** Resolves when the turn's processes are gone. */
  async interrupt(why: Interruption): Promise<void> {
    this.#turn?.stop.abort(why);
    await this.#turn?.over;
  }

  /** The hub is stopping. The next one finds the lease, and the message that was being worked on. */
  async leave(): Promise<void> {
    this.#leaving.abort();
    await this.interrupt('left');
    await this.finished;
  }

  async #drive(): Promise<void> {
    const { hub, book, leases } = this.#parts;
    const token = this.#token;
    while (!this.#leaving.signal.aborted && !this.#isTakenBack()) {
      const callId = randomUUID();
      const answer = await this.#wait(callId);
      if (this.#leaving.signal.aborted) return;
      if (!answer) {
        // The disk refused, and the session is back at what it holds.
        await sleep({ hub, signal: this.#leaving.signal }, RETRY_MS);
      } else if (answer.kind === 'message') {
        const stop = new AbortController();
        if (this.#session.dialogueState === 'ENDED') stop.abort('left');
        const over = work(this.#parts, token, answer.message, stop).then((result) =>
          this.#end(callId, result),
        );
        this.#turn = { stop, over };
        await over;
        this.#turn = undefined;
      } else if (answer.kind !== 'renewal') {
        break;
      } else if (this.#session.attention && !book.get(token).lease && book.get(token).kind !== 'shepherd') {
        // It has waited a day for the person. A reply starts it again.
        hub.sessions.registry.change(token, (tx) => letGo(tx, 'released'));
        break;
      }
    }
    if (this.#leaving.signal.aborted) return;
    await leases.release(token);
    if (book.get(token).kind === 'resumed') book.remove(token);
  }

  get #session(): Session {
    return this.#parts.hub.sessions.registry.require(this.#token);
  }

  /** The client whose conversation was resumed has come back to it. */
  #isTakenBack(): boolean {
    return this.#parts.book.get(this.#token).kind === 'resumed' && this.#session.serverId !== undefined;
  }

  async #wait(id: string): Promise<Answer | undefined> {
    const { hub, book, leases } = this.#parts;
    const token = this.#token;
    const { signal } = this.#leaving;
    const { lease } = book.get(token);
    const answer = hub.sessions.waits
      .open({ token, call: { id, openedAt: hub.clock.now() }, holdMs: HOLD_MS, signal })
      .catch((error: unknown) => void (signal.aborted || hub.log.error('run could not wait', error)));
    const isHandedBack = lease && this.#needsPerson();
    if (isHandedBack) await leases.save(token);
    if (hub.sessions.waits.callOf(token)) book.change(token, { state: lease ? 'waiting' : 'resting' });
    if (!lease) return answer;

    // A clock that was set back must not make the lease longer.
    const leftMs = Math.min(lease.expiresAt - hub.clock.now(), book.get(token).spec.leaseMinutes * 60_000);
    if (await this.#isDoneWith(leftMs, answer, isHandedBack)) await leases.release(token);
    return answer;
  }

  /** Until then nothing is committed, since a verifier may ask whether the agent has committed. */
  #needsPerson(): boolean {
    const { paused, attention } = this.#session;
    return paused || (attention !== null && attention.kind !== 'done');
  }

  /** True when the task is done or the lease runs out before there is an answer. */
  async #isDoneWith(leftMs: number, answer: Promise<unknown>, wasSaved = false): Promise<boolean> {
    const { hub, leases } = this.#parts;
    const { clock, sessions } = hub;
    const undos: Cancel[] = [];
    let saving = wasSaved ? Promise.resolve() : undefined;
    const isDone = await new Promise<boolean>((resolve) => {
      const look = (): void => {
        const session = sessions.registry.get(this.#token);
        if (session?.dialogueState !== 'WAITING') return;
        if (session.attention?.kind === 'done') resolve(true);
        else if (this.#needsPerson()) saving ??= leases.save(this.#token);
      };
      undos.push(sessions.registry.changed.subscribe(look));
      undos.push(clock.after(leftMs, () => resolve(sessions.waits.callOf(this.#token) !== undefined)));
      void answer.then(() => resolve(false));
      look();
    });
    for (const undo of undos) undo();
    await saving;
    return isDone;
  }

  async #end(callId: string, result: TurnResult | undefined): Promise<void> {
    const { registry, attachments } = this.#parts.hub.sessions;
    if (this.#leaving.signal.aborted && !result) return;
    const said = result?.report && {
      ...result.report,
      prompt: clipToBytes(result.report.prompt, LIMITS.textBytes),
    };
    const report = said && (await reportFrom(said, this.#token, attachments));
    registry.change(this.#token, (tx) => {
      const isEnded = tx.session.dialogueState === 'ENDED';
      if (!result && !isEnded) return applyReceipt(tx, { callId, outcome: 'unwritten' });
      confirmDelivered(tx);
      if (isEnded) return;
      if (report) recordReport(tx, report);
      result?.after?.(tx);
    });
  }
}
