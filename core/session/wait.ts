import { noteChat, setWorkingSet, takeBrief, withLayers } from '../context/layers.ts';
import { comingStep, modeOf } from '../modes/modes.ts';
import type { Breaker } from '../wording/notes.ts';
import { TO_AGENT } from '../wording/to-agent.ts';
import { type Caller, claim } from './binding.ts';
import { chargeRound, judgeProgress, roundDelayMs, trip, trippedBreaker } from './breakers.ts';
import { inOrder, isFromPerson, isReply, type Message, putInQueue, takeFromQueue } from './message.ts';
import { isAnswer, resumeByMessage, settleOtherAnswers, withdrawStaleAnswers } from './person.ts';
import { confirmIfNamed, SILENT_TIMEOUT_FLOOR_MS, settleByNextWait } from './receipts.ts';
import { isNews, keepLastReport, type Report, recordProposal, recordReport } from './report.ts';
import type { OffReason, Outgoing, Queued, Session } from './session.ts';
import { goOff, isPausedOrBlocked, noteContact, openClaim, openQuestion } from './state.ts';
import { enterState, newMessage, type RuleContext, type Transaction } from './transaction.ts';

/** A hold this long costs at most one model call an hour. */
const CHEAP_HOLD_MS = 60 * 60_000;
/** The countdown to an automatic message is never longer, and is not worth a wake. */
const REST_AT_LEAST_MS = 10 * 60_000;

/** One call of the wait tool. A server that retries it, after losing the hub, keeps its id. */
export interface Call {
  id: string;
  openedAt: number;
  /** Its client cancels every call once answered, so a cancel that crossed a result looks like any other. */
  hidesCancels?: boolean;
  /** The id of the last message that the agent says it has read. */
  seen?: string;
}

export type Answer =
  | { kind: 'message'; message: Message }
  | { kind: 'renewal'; count: number }
  | { kind: 'released'; reason: 'idle-limit' | 'replaced' | 'subagent' | 'quit' | 'person' | 'resting' }
  | { kind: 'ended' };

/** Where a wait stands: answered, in need of a look at the workspace, or holding. */
export type WaitState = { answer: Answer } | { inspect: string } | { wakeAt: number | undefined };

type Plan =
  | { action: 'end' | 'continue' | 'brief' | 'inspect' | 'round' | 'keepalive' | 'wake' }
  | { action: 'deliver'; entry: Queued }
  | { action: 'trip'; breaker: Breaker }
  /** Nothing until something changes, or until `wakeAt`. */
  | { action: 'hold'; wakeAt?: number };

/** What an open wait should do now. The order of these lines is the product's order of precedence. */
export function planWait(session: Session, context: RuleContext): Plan {
  if (session.dialogueState === 'ENDED') return { action: 'end' };
  if (context.isHeldBack) return { action: 'hold' };

  const queue = inOrder(session);
  if (openQuestion(session)) {
    const entry = queue.find((each) => isAnswer(session, each));
    return entry ? { action: 'deliver', entry } : { action: 'hold' };
  }

  const [entry] = queue;
  if (entry && isFromPerson(entry.message)) return { action: 'deliver', entry };
  if (session.continueAsked) return { action: 'continue' };
  if (isPausedOrBlocked(session) || openClaim(session)) return { action: 'hold' };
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
  const isHeld = session.paused || needsPerson || session.request || openClaim(session);
  if (!config.sessionAutoContinue || isHeld) return undefined;
  if (session.report?.sleeps && session.wakeAt !== undefined) return session.wakeAt;
  // The back-off applies only once the last round has been judged, since progress cancels it.
  const delayMs = intervalMs || (progress.inspected ? roundDelayMs(session) : config.autoContinueDelayMs);
  return Math.max((session.idleSince ?? context.now) + delayMs, context.typingUntil);
}

/** Starts a wait. With no `report` it is a renewal. */
export function openWait(tx: Transaction, call: Call, report: Report | undefined): WaitState {
  const { session } = tx;
  noteContact(tx);
  noteChat(session);
  if (session.outgoing?.callId === call.id) {
    // The answer to this very call was lost on its way to the server, so no agent has seen it.
    return { answer: { kind: 'message', message: session.outgoing.message } };
  }

  hearCall(tx, call, report);
  if (session.hooks) Object.assign(session.hooks, { toolsRunning: 0, released: undefined });
  session.wakes = undefined;
  session.idleSince ??= tx.now;
  enterState(tx, 'WAITING');
  return advanceWait(tx, call);
}

/** Takes in what a call says: whether the last result was read, and the report. */
export function hearCall(tx: Transaction, call: Call, report: Report | undefined): void {
  const { session } = tx;
  const { hidesCancels, seen } = call;
  if (session.dialogueState === 'ENDED') {
    confirmIfNamed(tx, seen);
    if (report) keepLastReport(tx, report);
    return;
  }
  const repeatsReport = report?.digest === session.report?.digest;
  settleByNextWait(tx, { renewalOnly: !report, repeatsReport, hidesCancels, seen });
  if (report?.checkpoint) session.checkpoint = report.checkpoint;
  if (report?.playbooks) setWorkingSet(session, report.playbooks);
  if (report && isNews(session, report)) recordReport(tx, report);
  if (report?.proposal) recordProposal(tx, report.proposal);
}

/** Takes in a wait that was called while the hub was away, unless the hub had heard it after all. */
export function hearMissedCall(
  tx: Transaction,
  caller: Caller,
  call: Call & { released?: boolean },
  report: Report,
): void {
  if (tx.session.outgoing?.callId === call.id || !claim(tx, caller)) return;
  hearCall(tx, call, report);
  if (call.released) letGo(tx, 'released');
}

export function advanceWait(tx: Transaction, call: Call): WaitState {
  const { session } = tx;
  // A clock that was set back must not push the next message out by as much.
  if (session.idleSince !== undefined && session.idleSince > tx.now) session.idleSince = tx.now;

  withdrawStaleAnswers(tx);
  const plan = planWait(session, tx);
  switch (plan.action) {
    case 'end':
      return { answer: { kind: 'ended' } };
    case 'hold':
      return { wakeAt: plan.wakeAt };
    case 'trip':
      trip(tx, plan.breaker);
      return advanceWait(tx, call);
    case 'inspect':
      if (session.workspace) return { inspect: session.workspace };
      judgeProgress(tx, null);
      return advanceWait(tx, call);
    case 'deliver':
      return { answer: deliver(tx, call, plan.entry) };
    case 'continue':
      session.continueAsked = false;
      return { answer: sendStep(tx, call, undefined) };
    case 'brief':
      return { answer: sendBrief(tx, call) };
    case 'wake':
      return wake(tx, call);
    case 'round':
      return { answer: sendStep(tx, call, chargeRound(tx)) };
    case 'keepalive':
      return { answer: spendIdleCall(tx) ?? sendKeepalive(tx, call) };
  }
}

/** The hold has run out. Where the stop hook can wait instead, the turn ends, and idling costs nothing. */
export function restOrRenew(tx: Transaction, holdMs: number): Answer {
  const { session, now } = tx;
  const plan = session.hooks?.holdsStop && holdMs < CHEAP_HOLD_MS ? planWait(session, tx) : undefined;
  const isIdle =
    plan?.action === 'hold' && (plan.wakeAt ?? Number.POSITIVE_INFINITY) > now + REST_AT_LEAST_MS;
  if (!isIdle) return renewWait(tx);
  noteContact(tx);
  goOff(tx, 'resting');
  session.wakeable = true;
  return { kind: 'released', reason: 'resting' };
}

/** The hold is over, and nothing has come. */
export function renewWait(tx: Transaction): Answer {
  const { session, day } = tx;
  noteContact(tx);
  const released = spendIdleCall(tx);
  if (released) return released;
  session.renewals = { day, count: (session.renewals.day === day ? session.renewals.count : 0) + 1 };
  return { kind: 'renewal', count: session.idleCalls };
}

/** The call went away unanswered: a time-out, the person's Esc, or a dead server. */
export function abandonWait(tx: Transaction): void {
  if (tx.session.dialogueState !== 'WAITING') return;
  tx.session.lastContactAt = tx.now;
  enterState(tx, 'WORKING');
}

/** The agent is told to end its turn, and no hook calls it back. */
export function letGo(tx: Transaction, reason: OffReason): void {
  if (tx.session.hooks) tx.session.hooks.released = true;
  goOff(tx, reason);
}

function spendIdleCall(tx: Transaction): Answer | undefined {
  const { session, settings } = tx;
  if (settings.maxIdleCalls === 0 || session.idleCalls < settings.maxIdleCalls) {
    session.idleCalls += 1;
    return undefined;
  }
  session.idleCalls = 0;
  letGo(tx, 'idle-limit');
  return { kind: 'released', reason: 'idle-limit' };
}

function deliver(tx: Transaction, call: Call, entry: Queued): Answer {
  const { session } = tx;
  const { message } = entry;
  takeFromQueue(session, message.id);
  if (isReply(message)) session.step = 0;
  if (!isFromPerson(message)) {
    clearDone(session);
    return handOver(tx, call, {
      ...entry,
      message: { ...message, round: message.round ?? chargeRound(tx) },
    });
  }
  const closed = openQuestion(session);
  if (closed) settleOtherAnswers(tx, closed, message);
  resumeByMessage(tx, message.id);
  return handOver(tx, call, { ...entry, closed });
}

/** A message gives the agent new work, whatever it had said before it saw it. */
function clearDone(session: Session): void {
  if (session.attention?.kind === 'done') session.attention = null;
}

function sendStep(tx: Transaction, call: Call, round: number | undefined): Answer {
  const { session } = tx;
  const { steps } = modeOf(session);
  const step = comingStep(session);
  const lead = round === undefined ? takeBrief(session) : session.focus?.reminder;
  const text = [lead, step.instruction[tx.language](session.report)].filter(Boolean).join('\n\n');
  const message = newMessage(tx, { source: 'auto', round, text });
  const before = session.step;
  session.step = (steps.findIndex(({ id }) => id === step.id) + 1) % steps.length;
  const asked = session.roundAsked;
  session.roundAsked = undefined;
  clearDone(session);
  return handOver(tx, call, { message, rank: 0, step: before, asked });
}

/** As an event, so that it counts as a round and waits out a spent budget. */
function wake(tx: Transaction, call: Call): WaitState {
  const { session, language } = tx;
  session.wakeAt = undefined;
  const message = newMessage(tx, { source: 'event', state: 'queued', text: TO_AGENT[language].woken });
  putInQueue(session, { message, rank: 0 });
  return advanceWait(tx, call);
}

function sendBrief(tx: Transaction, call: Call): Answer {
  const message = newMessage(tx, { source: 'auto', text: takeBrief(tx.session) ?? '' });
  return handOver(tx, call, { message, rank: 0 });
}

function sendKeepalive(tx: Transaction, call: Call): Answer {
  const round = tx.session.intervalByScript ? chargeRound(tx) : undefined;
  const message = newMessage(tx, { source: 'keepalive', round, text: TO_AGENT[tx.language].keepalive });
  return handOver(tx, call, { message, rank: 0 });
}

function handOver(tx: Transaction, call: Call, entry: Omit<Outgoing, 'callId' | 'stage' | 'late'>): Answer {
  const { session, now } = tx;
  const message: Message = { ...withLayers(tx, entry.message), state: 'sent' };
  const late = now - call.openedAt > SILENT_TIMEOUT_FLOOR_MS;
  session.outgoing = { ...entry, message, callId: call.id, stage: 'handed', late };
  session.idleSince = undefined;
  session.lastContactAt = now;
  if (message.source !== 'keepalive') session.idleCalls = 0;
  if (session.hooks) session.hooks.callsBack = 0;
  enterState(tx, 'WORKING');
  return { kind: 'message', message };
}
