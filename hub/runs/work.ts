import { messageOf } from '../../core/errors.ts';
import { type RunTurn, readStatus, type TurnResult } from '../../core/runs/turn.ts';
import { block } from '../../core/session/breakers.ts';
import { isHeldBack } from '../../core/session/held-back.ts';
import { noteContact } from '../../core/session/liveness.ts';
import type { Message } from '../../core/session/message.ts';
import { addNote } from '../../core/session/transaction.ts';
import { RUN_WORDS } from '../../core/wording/runs.ts';
import type { Cancel } from '../lib/clock.ts';
import { afterUptime } from '../lib/clock.ts';
import { agentTurn, promptFrom } from './agent-turn.ts';
import { setGoal } from './goal.ts';
import type { RunParts } from './parts.ts';

/** Why a turn was cut short. After `left` the message is not over: it goes out again. */
export type Interruption = 'stopped' | 'out-of-time' | 'left';

const REMEMBERED_TASK_CHARS = 10_000;

async function plainTurn(turn: RunTurn): Promise<TurnResult> {
  return { report: readStatus(await turn.ask(await turn.prepare())) };
}

/** Carries out one message. It gives nothing if that has to wait, and never throws for the agent's failure. */
export async function work(
  parts: RunParts,
  token: string,
  message: Message,
  stop: AbortController,
): Promise<TurnResult | undefined> {
  const { hub, book, places } = parts;
  const { signal } = stop;
  const words = RUN_WORDS[book.language];
  const { unheard, turns } = book.get(token);
  const own = await promptFrom(parts, token, message);
  const prompt = unheard ? [words.earlier, unheard, words.now, own].join('\n\n') : own;
  const undos: Cancel[] = [keepAlive(parts, token)];
  try {
    book.change(token, { state: 'queued' });
    const endExemption = hub.sessions.registry.workTime.exempt(token);
    await places.enter(token, signal, (why) => book.log(token, 'hub', words[why])).finally(endExemption);
    if (message.round !== undefined && isHeldBack(hub.sessions.registry.require(token))) return undefined;

    book.change(token, { state: 'preparing' });
    undos.push(afterUptime(hub.clock, timeLeftMs(parts, token), () => stop.abort('out-of-time')));
    const turn = newTurn(parts, { token, message, signal }, prompt);
    const result = await (hub.loopHooks.runTurn(turn) ?? plainTurn(turn));
    book.change(token, { unheard: result.isUnheard ? prompt : undefined });
    if (result.report) parts.leases.renew(token);
    return result;
  } catch (error) {
    const why: Interruption | undefined = signal.reason;
    if (why === 'left') return undefined;
    const run = book.get(token);
    const wasHeard = run.turns > turns || (why && run.state === 'working' && run.conversationId);
    book.change(token, { unheard: wasHeard ? undefined : message.source === 'auto' ? unheard : prompt });
    if (why === 'stopped') return { after: (tx) => addNote(tx, 'run', words.stopped) };
    return { after: (tx) => block(tx, 'run', why ? words.outOfTime : messageOf(error)) };
  } finally {
    for (const undo of undos) undo();
    places.leave(token);
  }
}

function newTurn(
  parts: RunParts,
  base: Pick<RunTurn, 'token' | 'message' | 'signal'>,
  prompt: string,
): RunTurn {
  const { hub, book, leases } = parts;
  const { token, message, signal } = base;
  return {
    ...base,
    kind: book.get(token).kind,
    async prepare(check) {
      const lease = await leases.take(token);
      await leases.setUp(token, lease, signal);
      if (!lease.isPrepared) await check?.(lease);
      book.change(token, { lease: { ...lease, isPrepared: true } });
      return lease;
    },
    async ask(lease, others = [], more = '') {
      const brief = await setGoal(parts, token, lease, signal);
      const rest = await Promise.all(others.map((other) => promptFrom(parts, token, other)));
      const task = book.get(token).task ?? prompt.slice(0, REMEMBERED_TASK_CHARS);
      book.change(token, { state: 'working', task });
      return agentTurn(parts, {
        token,
        prompt: [brief, prompt, ...rest, more].filter(Boolean).join('\n\n'),
        images: (message.images ?? []).map(({ file }) => hub.sessions.attachments.pathOf(token, file)),
        lease,
        signal,
      });
    },
  };
}

function timeLeftMs({ hub, book }: RunParts, token: string): number {
  const { stretch, budget } = hub.sessions.registry.require(token);
  const spentMs = stretch.spentMs ?? 0;
  return Math.min(book.get(token).spec.leaseMinutes * 60_000, budget.maxMinutes * 60_000 - spentMs);
}

/** The hub knows that this agent is alive, however long it is silent. */
function keepAlive({ hub }: RunParts, token: string): Cancel {
  const { clock, settings, sessions } = hub;
  const schedule = (): Cancel =>
    clock.after(settings.current.offAfterMs / 2, () => {
      if (sessions.registry.get(token)) sessions.registry.change(token, noteContact);
      cancel = schedule();
    });
  let cancel = schedule();
  return () => cancel();
}
