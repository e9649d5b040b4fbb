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

export type AgentLoop = ReturnType<typeof startAgentLoop>;

/** Plays the agent of one session: it waits as an agent would, and gives each answer to the CLI. */
export function startAgentLoop(runs: Runs, token: string) {
  const { hub, records, workspaces } = runs;
  const { registry, waits, attachments } = hub.sessions;
  const stopping = new AbortController();
  const { signal } = stopping;
  const session = (): Session => registry.require(token);
  let turn: { cutShort: AbortController; over: Promise<unknown> } | undefined;

  // Resolves when it has let go of the session: to true if it left that OFF, for a message to start again.
  // It does not begin at once, since it may be started from inside a change to its session.
  const finished = Promise.resolve()
    .then(loop)
    .then(() => !signal.aborted && session().dialogueState === 'OFF')
    .catch((error: unknown) => {
      hub.log.error('run failed', error);
      return false;
    });

  /** Resolves when the turn's processes are gone. */
  async function interrupt(why: Interruption): Promise<void> {
    turn?.cutShort.abort(why);
    await turn?.over;
  }

  /** The hub is stopping. The next one finds the lease, and the message that was being worked on. */
  async function stop(): Promise<void> {
    stopping.abort();
    await interrupt('left');
    await finished;
  }

  async function loop(): Promise<void> {
    while (!signal.aborted && !isTakenBack()) {
      await untilLetThrough();
      const callId = randomUUID();
      const answer = await wait(callId);
      if (signal.aborted) return;
      if (!answer) {
        // The disk refused, and the session is back at what it holds.
        await sleep({ hub, signal }, RETRY_MS);
      } else if (answer.kind === 'message') {
        const cutShort = new AbortController();
        if (session().dialogueState === 'ENDED') cutShort.abort('left');
        const over = runTurn(runs, token, answer.message, cutShort).then((result) =>
          reportTurn(callId, result),
        );
        turn = { cutShort, over };
        await over;
        turn = undefined;
      } else if (answer.kind !== 'renewal') {
        break;
      } else if (session().attention && !records.get(token).lease && records.get(token).kind !== 'shepherd') {
        // It has waited a day for the person. A reply starts it again.
        registry.change(token, (tx) => letGo(tx, 'released'));
        break;
      }
    }
    await untilLetThrough();
    if (signal.aborted) return;
    await workspaces.release(token);
    if (records.get(token).kind === 'resumed') records.remove(token);
  }

  /** A wait that is held back only looks idle, and whoever holds it may be reading the worktree. */
  async function untilLetThrough(): Promise<void> {
    while (waits.isHeldBack(token)) {
      await new Promise<void>((resolve) => {
        const unsubscribe = waits.letThrough.subscribe(() => {
          unsubscribe();
          resolve();
        });
      });
    }
  }

  /** The client whose conversation was resumed has come back to it. */
  function isTakenBack(): boolean {
    return records.get(token).kind === 'resumed' && session().serverId !== undefined;
  }

  async function wait(id: string): Promise<Answer | undefined> {
    const { lease } = records.get(token);
    const answer = waits
      .open({ token, call: { id, openedAt: hub.clock.now() }, holdMs: HOLD_MS, signal })
      .catch((error: unknown) => void (signal.aborted || hub.log.error('run could not wait', error)));
    const isHandedBack = lease && needsPerson();
    if (isHandedBack) await workspaces.save(token);
    if (waits.callOf(token)) records.change(token, { state: lease ? 'waiting' : 'resting' });
    if (!lease) return answer;

    // A clock that was set back must not make the lease longer.
    const leftMs = Math.min(lease.expiresAt - hub.clock.now(), records.get(token).spec.leaseMinutes * 60_000);
    if (await canRelease(leftMs, answer, isHandedBack)) await workspaces.release(token);
    return answer;
  }

  /** Until then nothing is committed, since a verifier may ask whether the agent has committed. */
  function needsPerson(): boolean {
    const { paused, attention } = session();
    return paused || (attention !== null && attention.kind !== 'done');
  }

  /** True when the task is done or the lease runs out before there is an answer. */
  async function canRelease(leftMs: number, answer: Promise<unknown>, wasSaved = false): Promise<boolean> {
    const undos: Cancel[] = [];
    let saving = wasSaved ? Promise.resolve() : undefined;
    const isDone = await new Promise<boolean>((resolve) => {
      const check = (): void => {
        const current = registry.get(token);
        if (current?.dialogueState !== 'WAITING') return;
        if (current.attention?.kind === 'done') resolve(true);
        else if (needsPerson()) saving ??= workspaces.save(token);
      };
      undos.push(registry.changed.subscribe(check));
      undos.push(hub.clock.after(leftMs, () => resolve(waits.callOf(token) !== undefined)));
      void answer.then(() => resolve(false));
      check();
    });
    for (const undo of undos) undo();
    await saving;
    return isDone;
  }

  async function reportTurn(callId: string, result: TurnResult | undefined): Promise<void> {
    if (signal.aborted && !result) return;
    const said = result?.report && {
      ...result.report,
      prompt: clipToBytes(result.report.prompt, LIMITS.textBytes),
    };
    const report = said && (await reportFrom(said, token, attachments));
    registry.change(token, (tx) => finishTurn(tx, callId, result, report));
  }

  return { finished, interrupt, stop };
}
