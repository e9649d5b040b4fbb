// What the person, or a script that holds the token, can do to a session.

import type { Shortcut } from '../api/sessions.ts';
import { ApiError } from '../errors.ts';
import { clipToBytes } from '../limits.ts';
import { modeOf } from '../modes/modes.ts';
import { wordEnd } from '../wording/ending.ts';
import { NOTES } from '../wording/notes.ts';
import { resetSpending, reviewBudgets } from './breakers.ts';
import { editQueued, enqueue, type Message, putInQueue, takeFromQueue, withdrawQueued } from './message.ts';
import { confirmUnlessLate } from './receipts.ts';
import type { Attention, Budget, Queued, Session, SessionConfig } from './session.ts';
import { isPausedOrBlocked, openQuestion } from './state.ts';
import { addNote, enterState, newMessage, type Transaction } from './transaction.ts';

const STOP_PHRASE =
  /^[\s"'`“”‘’「」『』]*(结束持久对话|end\s+persistent\s+chat)[\s"'`“”‘’「」『』.。!！~～…]*$/i;

export function isStopPhrase(text: string): boolean {
  return text.length < 100 && STOP_PHRASE.test(text);
}

export function requireLive({ dialogueState }: Session): void {
  if (dialogueState === 'ENDED')
    throw new ApiError(409, 'session_ended', { en: 'This chat has ended.', zh: '这个对话已经结束。' });
}

export type Reply = Pick<Message, 'id' | 'text' | 'overflow' | 'images' | 'steer'> & {
  source: 'user' | 'script';
  /** The id of the question that showed where it was written, or null if none did. By default, the open one. */
  question?: string | null;
};

/** `withdrawn` means that it answers a question which is gone. */
export function receiveReply(tx: Transaction, { question, ...reply }: Reply): { withdrawn?: true } {
  requireLive(tx.session);
  const message = newMessage(tx, reply);
  if (reply.source === 'script') enqueue(tx, message);
  else if (isStopPhrase(reply.text) && !reply.images) endSession(tx, message);
  else if (question && question !== openQuestion(tx.session)?.id)
    return keepLateAnswer(tx, message, question);
  else queueFromPerson(tx, message, { mayAnswer: question !== null });
  return {};
}

/** Reworded to the stop phrase, a queued message does what it would have done had it been sent so. */
export function rewordQueued(
  tx: Transaction,
  id: string,
  { text, overflow }: Pick<Message, 'text' | 'overflow'>,
): void {
  const message = editQueued(tx, id, { text, overflow });
  if (!isStopPhrase(text) || message.images) return;
  requireLive(tx.session);
  takeFromQueue(tx.session, id);
  endSession(tx, newMessage(tx, { id, source: 'user', text }));
}

function keepLateAnswer(tx: Transaction, message: Message, question: string): { withdrawn: true } {
  tx.history.push({ ...message, state: 'withdrawn', answerTo: { id: question } });
  noteAnswerWithdrawn(tx, message);
  return { withdrawn: true };
}

/** It lifts nothing until it goes out, so that withdrawing it leaves the session as it was. */
function queueFromPerson(tx: Transaction, message: Message, { mayAnswer }: { mayAnswer: boolean }): void {
  const { session } = tx;
  const question = mayAnswer ? openQuestion(session) : undefined;
  enqueue(tx, { ...message, answerTo: question && nameOf(question) }, { answers: !!question });
  if (isPausedOrBlocked(session) || session.attention?.kind === 'done')
    session.resumedBy = [...(session.resumedBy ?? []), message.id];
  forgetFailedTurns(session);
}

/** A message of the person's goes out. A pause that came after it stays. */
export function resumeByMessage(tx: Transaction, id: string): void {
  const { session } = tx;
  if (session.resumedBy?.includes(id)) takeCharge(tx);
  else resetSpending(tx);
  session.attention = null;
}

/** A prompt that the person typed in the client, which the agent therefore has already. */
export function receiveTypedPrompt(tx: Transaction, text: string): void {
  const message = newMessage(tx, { source: 'user', text, typedInClient: true });
  if (isStopPhrase(text)) {
    endSession(tx, message);
    return;
  }
  tx.history.push(message);
  takeCharge(tx);
  const { session } = tx;
  Object.assign(session, { attention: null, step: 0, idleSince: undefined });
  if (session.outgoing) session.outgoing.closed = undefined;
  if (session.report) session.report.fresh = false;
  withdrawStaleAnswers(tx);
}

export function endSession(tx: Transaction, phrase?: Message): void {
  const { session } = tx;
  if (session.dialogueState === 'ENDED') return;
  confirmUnlessLate(tx);
  if (phrase) tx.history.push(phrase);
  enterState(tx, 'ENDED');
  Object.assign(session, { attention: null, paused: false, continueAsked: false, conflict: undefined });
  session.roundAsked = undefined;
  addNote(tx, 'ended', wordEnd(session, tx.language));
}

export function askContinue({ session }: Transaction, shortcut?: Shortcut): void {
  followShortcut(session, shortcut);
  session.continueAsked = true;
  if (session.attention?.kind === 'done') session.attention = null;
}

/** A script's continue, which waits for whatever holds back a round. */
export function askRound({ session }: Transaction, shortcut?: Shortcut): void {
  followShortcut(session, shortcut);
  session.roundAsked = true;
}

function followShortcut(session: Session, shortcut: Shortcut | undefined): void {
  requireLive(session);
  const step = modeOf(session).steps.findIndex(({ shortcuts }) => shortcut && shortcuts?.includes(shortcut));
  if (step >= 0) session.step = step;
}

/** Resuming a session that was paused or blocked starts its budgets afresh. */
export function setPaused(tx: Transaction, paused: boolean): void {
  const { session } = tx;
  if (session.dialogueState === 'ENDED') return;
  if (paused) Object.assign(session, { continueAsked: false, resumedBy: undefined });
  else if (session.attention?.kind === 'blocked') takeCharge(tx);
  else if (session.paused) resetSpending(tx);
  session.paused = paused;
  session.pausedWithAll = undefined;
}

export function repair(tx: Transaction): void {
  configure(tx, { continueMode: 'turbo', sessionAutoContinue: true });
  takeCharge(tx);
  askContinue(tx);
}

export function configure(
  { session }: Transaction,
  change: Partial<SessionConfig>,
  { byScript = false } = {},
): void {
  requireLive(session);
  // Keep-alives are free of the round budget, which an agent must not be able to arrange for itself.
  if (change.timedReplyIntervalMs !== undefined) session.intervalByScript = byScript || undefined;
  if (change.continueMode && change.continueMode !== session.config.continueMode) session.step = 0;
  if (change.continueMode && session.customMode) Object.assign(session, { customMode: undefined, step: 0 });
  Object.assign(session.config, change);
}

export function setBudget(tx: Transaction, change: Partial<Budget>): void {
  Object.assign(tx.session.budget, change);
  reviewBudgets(tx);
}

export function rename({ session }: Transaction, title: string): void {
  session.title = title;
  session.renamed = true;
}

export function setArchived({ session }: Transaction, archived: boolean): void {
  session.archived = archived || undefined;
  session.archivedByAge = undefined;
}

/** The person is in charge again. An open question stays open until its answer is delivered. */
function takeCharge(tx: Transaction): void {
  const { session } = tx;
  session.paused = false;
  session.resumedBy = undefined;
  if (session.attention?.kind !== 'question') session.attention = null;
  forgetFailedTurns(session);
  resetSpending(tx);
}

/** The person may have mended whatever it was, so a chat that can be woken is tried at once. */
function forgetFailedTurns(session: Session): void {
  if (session.hooks) session.hooks.callsBack = 0;
  session.wakes = undefined;
  if (session.wakeable || session.offReason !== 'failed') session.failure = undefined;
  else if (session.failure) Object.assign(session.failure, { count: 0, retryAt: 0 });
}

/** Enough to tell which question is meant, in a result that stays within 300 bytes of its message. */
const QUOTE_BYTES = 90;

/**
 * An answer names its question, so that it can never land on another. One that the hub asked itself has no id,
 * and is no news to the agent.
 */
function nameOf({ id, reason }: Attention): Message['answerTo'] {
  if (id === undefined) return undefined;
  const line = reason.replace(/\s+/g, ' ').trim();
  const start = clipToBytes(line, QUOTE_BYTES);
  return { id, text: start === line ? line : `${start}…` };
}

export function isAnswer(session: Session, { answers, message }: Queued): boolean {
  const question = openQuestion(session);
  return !!answers && !!question && message.answerTo?.id === question.id;
}

function noteAnswerWithdrawn(tx: Transaction, { answerTo, repeat }: Message): void {
  addNote(tx, 'answer-withdrawn', NOTES[tx.language].answerWithdrawn(answerTo?.text, !!repeat));
}

export function withdrawStaleAnswers(tx: Transaction): void {
  for (const entry of Object.values(tx.session.queue)) {
    if (entry.answers && !isAnswer(tx.session, entry)) withdrawAnswer(tx, entry.message);
  }
}

/** The first answer wins. What else the person wrote meanwhile follows it, unless that only answers again. */
export function settleOtherAnswers(tx: Transaction, { options = [] }: Attention, first: Message): void {
  const choices = new Set([...options, ...first.text.split('\n')]);
  for (const entry of Object.values(tx.session.queue).filter(({ answers }) => answers)) {
    const { text, images } = entry.message;
    if (!images && text.split('\n').every((line) => choices.has(line))) withdrawAnswer(tx, entry.message);
    else putInQueue(tx.session, { ...entry, answers: undefined });
  }
}

function withdrawAnswer(tx: Transaction, message: Message): void {
  withdrawQueued(tx, message.id);
  noteAnswerWithdrawn(tx, message);
}

/** Marks what it pauses, so that Resume all undoes that and nothing else. */
export function pauseWithAll(tx: Transaction): void {
  const { session } = tx;
  const wasPausedSingly = session.paused && !session.pausedWithAll;
  setPaused(tx, true);
  if (session.paused && !wasPausedSingly) session.pausedWithAll = true;
}

/** A block stays, since lifting it starts the budgets afresh. */
export function resumeWithAll(tx: Transaction): void {
  const { session } = tx;
  if (!session.pausedWithAll) return;
  if (session.attention?.kind === 'blocked') session.paused = false;
  else setPaused(tx, false);
}

/** For a stored pause that does not say whether it is Pause all's. */
export function markPause({ session }: Transaction, pausedWithAll: boolean): void {
  session.pausedWithAll = pausedWithAll;
}
