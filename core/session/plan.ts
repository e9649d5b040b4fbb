import type { Breaker } from '../wording/notes.ts';
import { isAnswer, openQuestion } from './answers.ts';
import { roundDelayMs, trippedBreaker } from './breakers.ts';
import { isHeldBack } from './held-back.ts';
import { isFromPerson } from './message.ts';
import { inOrder } from './queue.ts';
import { openClaim } from './report.ts';
import type { Queued, Session } from './session.ts';
import type { RuleContext } from './transaction.ts';

export type Plan =
  | { action: 'end' | 'continue' | 'brief' | 'inspect' | 'round' | 'keepalive' | 'wake' }
  | { action: 'deliver'; entry: Queued }
  | { action: 'trip'; breaker: Breaker }
  /** Nothing until something changes, or until `wakeAt`. */
  | { action: 'hold'; wakeAt?: number };

/** What an open wait should do now. The order of these lines is the product's order of precedence. */
export function planWait(session: Session, context: RuleContext): Plan {
  if (session.dialogueState === 'ENDED') return { action: 'end' };

  const queue = inOrder(session);
  if (openQuestion(session)) {
    const entry = queue.find((each) => isAnswer(session, each));
    return entry ? { action: 'deliver', entry } : { action: 'hold' };
  }

  const [entry] = queue;
  if (entry && isFromPerson(entry.message)) return { action: 'deliver', entry };
  if (session.continueAsked) return { action: 'continue' };
  if (isHeldBack(session) || openClaim(session)) return { action: 'hold' };
  if (session.focus?.unheard && !entry) return { action: 'brief' };
  if (session.wakeAt !== undefined && session.wakeAt <= context.now) return { action: 'wake' };

  const dueAt = session.roundAsked ? context.typingUntil : automaticDueAt(session, context);
  const keepsAlive = session.config.timedReplyIntervalMs > 0 && !session.roundAsked;
  const next = keepsAlive && !entry && !session.intervalByScript ? 'keepalive' : 'round';
  const breaker = entry || dueAt !== undefined ? trippedBreaker(session, context, next) : undefined;
  if (breaker) return { action: 'trip', breaker };
  if (entry) return { action: 'deliver', entry };

  if (dueAt === undefined) return { action: 'hold', wakeAt: session.wakeAt };
  if (dueAt > context.now) return { action: 'hold', wakeAt: Math.min(dueAt, session.wakeAt ?? dueAt) };
  if (keepsAlive) return { action: 'keepalive' };
  return { action: session.roundAsked || session.progress.inspected ? 'round' : 'inspect' };
}

/** When an agent that goes on waiting gets its next automatic message, if it gets one at all. */
export function automaticDueAt(session: Session, context: RuleContext): number | undefined {
  const { config, attention, progress } = session;
  const intervalMs = config.timedReplyIntervalMs;
  const needsPerson = attention !== null && !(attention.kind === 'done' && intervalMs > 0);
  if (!config.sessionAutoContinue || session.paused || needsPerson || openClaim(session)) return undefined;
  if (session.report?.sleeps && session.wakeAt !== undefined) return session.wakeAt;
  // The back-off applies only once the last round has been judged, since progress cancels it.
  const delayMs = intervalMs || (progress.inspected ? roundDelayMs(session) : config.autoContinueDelayMs);
  return Math.max((session.idleSince ?? context.now) + delayMs, context.typingUntil);
}
