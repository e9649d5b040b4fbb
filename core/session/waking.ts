// When a chat whose turn is over is woken. The wake-up carries no message: it only sends the agent to its wait.
import { ApiError } from '../errors.ts';
import { type Breaker, NOTES } from '../wording/notes.ts';
import { TO_AGENT } from '../wording/to-agent.ts';
import { moveTo } from './binding.ts';
import { chargeRound, trip, trippedBreaker } from './breakers.ts';
import { callPerson, MAX_TRIES, retryDelayMs } from './failures.ts';
import { isFromPerson } from './message.ts';
import { askContinue, setPaused } from './person.ts';
import type { OffReason, Session } from './session.ts';
import { isPausedOrBlocked, noteContact } from './state.ts';
import type { RuleContext, Transaction } from './transaction.ts';
import { planWait } from './wait.ts';

/** Nobody is there to wake. */
const GONE: OffReason[] = ['not-started', 'client-left', 'cleared'];
/** After these the loop goes on by itself. A stop pauses the session too, until the person lifts that. */
const GOES_ON: OffReason[] = ['turn-ended', 'resting', 'failed', 'stopped'];

interface Due {
  at: number;
  forPerson: boolean;
  breaker?: Breaker;
}

/** When there will be something to wake this chat for, if there will. */
function nextWake(session: Session, context: RuleContext): Due | undefined {
  const { offReason, wakes } = session;
  if (!session.wakeable || !offReason || GONE.includes(offReason) || session.archived) return undefined;
  const failure = offReason === 'failed' ? session.failure : undefined;
  if ((failure && failure.retryAt === undefined) || (wakes?.count ?? 0) >= MAX_TRIES) return undefined;
  const backOffUntil = wakes ? wakes.at + retryDelayMs(context.settings, wakes.count) : 0;
  const earliest = Math.max(failure?.retryAt ?? 0, backOffUntil);

  const idle = { ...session, idleSince: session.idleSince ?? session.stateSince };
  const plan = planWait(idle, { ...context, isHeldBack: false });
  const isHeld = isPausedOrBlocked(session);
  const hasMessage = plan.action === 'deliver' && isFromPerson(plan.entry.message);
  // What was queued before a stop or a block does not lift it.
  if (plan.action === 'continue' || (hasMessage && (!isHeld || session.resumedBy?.length)))
    return { at: earliest, forPerson: true };
  if (isHeld || session.hooks?.released || !GOES_ON.includes(offReason)) return undefined;

  const at = plan.action !== 'hold' || (failure && !session.attention) ? 0 : plan.wakeAt;
  if (at === undefined) return undefined;
  // The person hears of a spent budget now, and not when the limit is over.
  const breaker = trippedBreaker(session, context);
  return { at: breaker ? 0 : Math.max(at, earliest, context.typingUntil), forPerson: false, breaker };
}

export function wakeDueAt(session: Session, context: RuleContext): number | undefined {
  return nextWake(session, context)?.at;
}

/** When an OFF chat goes on by itself: the hub wakes it then, or its client tries again. */
export function resumesAt(session: Session, context: RuleContext): number | undefined {
  const { failure, offReason } = session;
  if (offReason === 'failed' && failure?.retriesItself && failure.resetsAt) return failure.resetsAt;
  const due = nextWake(session, context);
  if (!due || due.breaker) return undefined;
  return Math.max(due.at, session.stateSince);
}

/** For a wake that is due: what to tell the agent, unless a budget forbids it. */
export function wake(tx: Transaction): string | undefined {
  const { session, now } = tx;
  const due = nextWake(session, tx);
  if (!due || due.at > now) return undefined;
  if (due.breaker) {
    trip(tx, due.breaker);
    return undefined;
  }
  const isRetry = session.offReason === 'failed' && session.failure !== undefined;
  if (!due.forPerson || isRetry || session.wakes) {
    chargeRound(tx);
    session.progress.roundOpen = false;
    session.roundPaid = true;
  }
  // The work that the failure cut short goes on, with or without autocontinue.
  const wasAtWork = !session.report?.fresh || session.outgoing !== undefined;
  const hasNothing = planWait(session, tx).action === 'hold';
  if (isRetry && wasAtWork && hasNothing && !session.attention) session.roundAsked ||= 'retry';
  session.wakes = { count: (session.wakes?.count ?? 0) + 1, at: now };
  const resumed = (isRetry && session.failure?.kind === 'limit') || undefined;
  if (session.hooks) Object.assign(session.hooks, { released: undefined, resumed });
  noteContact(tx);
  return TO_AGENT[tx.language].wakeUp(session.token);
}

/** At the end of a turn: the last wake that we try has brought no wait either. */
export function giveUpWaking(tx: Transaction): void {
  if ((tx.session.wakes?.count ?? 0) >= MAX_TRIES)
    callPerson(tx, 'wakes', NOTES[tx.language].wakesIgnored(MAX_TRIES));
}

export function setWakeable({ session }: Transaction, wakeable: boolean): void {
  session.wakeable = wakeable || undefined;
  // A limit blocks only a chat that cannot be woken at its end.
  if (wakeable && session.attention?.cause === 'rate-limit' && session.failure?.retryAt !== undefined)
    session.attention = null;
}

/** Frees the session for the chat that took the place of its own, and gives what to tell that chat. */
export function carryOver(tx: Transaction): string {
  const { session } = tx;
  if (session.offReason !== 'cleared' || !session.wakeable)
    throw new ApiError(409, 'not_cleared', {
      en: 'Only a chat that was cleared in its client, while that client is still open, can be carried over.',
      zh: '只有已在客户端里清空、且客户端仍然开着的对话才能接续。',
    });
  moveTo(tx, undefined);
  setPaused(tx, false);
  if (!session.attention && session.config.sessionAutoContinue) askContinue(tx);
  session.wakeable = undefined;
  noteContact(tx);
  return TO_AGENT[tx.language].join(session.token);
}
