import { noteChat, takeBrief, withLayers } from '../context/layers.ts';
import { comingStep, modeOf } from '../modes/modes.ts';
import { TO_AGENT } from '../wording/to-agent.ts';
import { openQuestion, settleOtherAnswers, withdrawStaleAnswers } from './answers.ts';
import { chargeRound, judgeProgress, trip } from './breakers.ts';
import { goOff, noteContact } from './liveness.ts';
import { isFromPerson, isReply, type Message } from './message.ts';
import { resumeByMessage } from './person.ts';
import { planWait } from './plan.ts';
import { putInQueue, takeFromQueue } from './queue.ts';
import { confirmIfNamed, SILENT_TIMEOUT_FLOOR_MS, settleByNextWait } from './receipts.ts';
import { isNews, keepLastReport, type Report, recordProposal, recordReport } from './report.ts';
import type { OffReason, Outgoing, Queued, Session } from './session.ts';
import { enterState, newMessage, type Turn } from './turn.ts';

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
  | { kind: 'released'; reason: 'idle-limit' | 'replaced' | 'subagent' | 'quit' | 'person' }
  | { kind: 'ended' };

/** Where a wait stands: answered, in need of a look at the workspace, or holding. */
export type WaitState = { answer: Answer } | { inspect: string } | { wakeAt: number | undefined };

/** Starts a wait. With no `report` it is a renewal. */
export function openWait(turn: Turn, call: Call, report: Report | undefined): WaitState {
  const { session } = turn;
  noteContact(turn);
  noteChat(session);
  if (session.outgoing?.callId === call.id) {
    // The answer to this very call was lost on its way to the server, so no agent has seen it.
    return { answer: { kind: 'message', message: session.outgoing.message } };
  }

  hearCall(turn, call, report);
  if (session.hooks) Object.assign(session.hooks, { toolsRunning: 0, released: undefined });
  session.idleSince ??= turn.now;
  enterState(turn, 'WAITING');
  return advanceWait(turn, call);
}

/** Takes in what a call says: whether the last result was read, and the report. */
export function hearCall(turn: Turn, call: Call, report: Report | undefined): void {
  const { session } = turn;
  const { hidesCancels, seen } = call;
  if (session.dialogueState === 'ENDED') {
    confirmIfNamed(turn, seen);
    if (report) keepLastReport(turn, report);
    return;
  }
  const repeatsReport = report?.digest === session.report?.digest;
  settleByNextWait(turn, { renewalOnly: !report, repeatsReport, hidesCancels, seen });
  if (report?.checkpoint) session.checkpoint = report.checkpoint;
  if (report && isNews(session, report)) recordReport(turn, report);
  if (report?.proposal) recordProposal(turn, report.proposal);
}

export function advanceWait(turn: Turn, call: Call): WaitState {
  const { session } = turn;
  // A clock that was set back must not push the next message out by as much.
  if (session.idleSince !== undefined && session.idleSince > turn.now) session.idleSince = turn.now;

  withdrawStaleAnswers(turn);
  const plan = planWait(session, turn);
  switch (plan.action) {
    case 'end':
      return { answer: { kind: 'ended' } };
    case 'hold':
      return { wakeAt: plan.wakeAt };
    case 'trip':
      trip(turn, plan.breaker);
      return advanceWait(turn, call);
    case 'inspect':
      if (session.workspace) return { inspect: session.workspace };
      judgeProgress(turn, null);
      return advanceWait(turn, call);
    case 'deliver':
      return { answer: deliver(turn, call, plan.entry) };
    case 'continue':
      session.continueAsked = false;
      return { answer: sendStep(turn, call, undefined) };
    case 'brief':
      return { answer: sendBrief(turn, call) };
    case 'wake':
      return wake(turn, call);
    case 'round':
      return { answer: sendStep(turn, call, chargeRound(turn)) };
    case 'keepalive':
      return { answer: spendIdleCall(turn) ?? sendKeepalive(turn, call) };
  }
}

/** The hold is over, and nothing has come. */
export function renewWait(turn: Turn): Answer {
  const { session, day } = turn;
  noteContact(turn);
  const released = spendIdleCall(turn);
  if (released) return released;
  session.renewals = { day, count: (session.renewals.day === day ? session.renewals.count : 0) + 1 };
  return { kind: 'renewal', count: session.idleCalls };
}

/** The call went away unanswered: a time-out, the person's Esc, or a dead server. */
export function abandonWait(turn: Turn): void {
  if (turn.session.dialogueState !== 'WAITING') return;
  turn.session.lastContactAt = turn.now;
  enterState(turn, 'WORKING');
}

/** The agent is told to end its turn, and no hook calls it back. */
export function letGo(turn: Turn, reason: OffReason): void {
  if (turn.session.hooks) turn.session.hooks.released = true;
  goOff(turn, reason);
}

function spendIdleCall(turn: Turn): Answer | undefined {
  const { session, settings } = turn;
  if (settings.maxIdleCalls === 0 || session.idleCalls < settings.maxIdleCalls) {
    session.idleCalls += 1;
    return undefined;
  }
  session.idleCalls = 0;
  letGo(turn, 'idle-limit');
  return { kind: 'released', reason: 'idle-limit' };
}

function deliver(turn: Turn, call: Call, entry: Queued): Answer {
  const { session } = turn;
  const { message } = entry;
  takeFromQueue(session, message.id);
  if (isReply(message)) session.step = 0;
  if (!isFromPerson(message)) {
    clearDone(session);
    return handOver(turn, call, {
      ...entry,
      message: { ...message, round: message.round ?? chargeRound(turn) },
    });
  }
  const closed = openQuestion(session);
  if (closed) settleOtherAnswers(turn, closed, message);
  resumeByMessage(turn, message.id);
  return handOver(turn, call, { ...entry, closed });
}

/** A message gives the agent new work, whatever it had said before it saw it. */
function clearDone(session: Session): void {
  if (session.attention?.kind === 'done') session.attention = null;
}

function sendStep(turn: Turn, call: Call, round: number | undefined): Answer {
  const { session } = turn;
  const { steps } = modeOf(session);
  const step = comingStep(session);
  const lead = round === undefined ? takeBrief(session) : session.focus?.reminder;
  const text = [lead, step.instruction[turn.language](session.report)].filter(Boolean).join('\n\n');
  const message = newMessage(turn, { source: 'auto', round, text });
  const before = session.step;
  session.step = (steps.findIndex(({ id }) => id === step.id) + 1) % steps.length;
  const asked = session.roundAsked;
  session.roundAsked = undefined;
  clearDone(session);
  return handOver(turn, call, { message, rank: 0, step: before, asked });
}

/** As an event, so that it counts as a round and waits out a spent budget. */
function wake(turn: Turn, call: Call): WaitState {
  const { session, language } = turn;
  session.wakeAt = undefined;
  const message = newMessage(turn, { source: 'event', state: 'queued', text: TO_AGENT[language].woken });
  putInQueue(session, { message, rank: 0 });
  return advanceWait(turn, call);
}

function sendBrief(turn: Turn, call: Call): Answer {
  const message = newMessage(turn, { source: 'auto', text: takeBrief(turn.session) ?? '' });
  return handOver(turn, call, { message, rank: 0 });
}

function sendKeepalive(turn: Turn, call: Call): Answer {
  const round = turn.session.intervalByScript ? chargeRound(turn) : undefined;
  const message = newMessage(turn, { source: 'keepalive', round, text: TO_AGENT[turn.language].keepalive });
  return handOver(turn, call, { message, rank: 0 });
}

function handOver(turn: Turn, call: Call, entry: Omit<Outgoing, 'callId' | 'stage' | 'late'>): Answer {
  const { session, now } = turn;
  const message: Message = { ...withLayers(turn, entry.message), state: 'sent' };
  const late = now - call.openedAt > SILENT_TIMEOUT_FLOOR_MS;
  session.outgoing = { ...entry, message, callId: call.id, stage: 'handed', late };
  session.idleSince = undefined;
  session.lastContactAt = now;
  if (message.source !== 'keepalive') session.idleCalls = 0;
  if (session.hooks) session.hooks.callsBack = 0;
  enterState(turn, 'WORKING');
  return { kind: 'message', message };
}
