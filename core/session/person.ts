// What the person, or a script that holds the token, can do to a session.
import type { Shortcut } from '../api/sessions.ts';
import { Refusal } from '../errors.ts';
import { modeOf } from '../modes/modes.ts';
import { wordEnd } from '../wording/ending.ts';
import { restartStretch } from './breakers.ts';
import type { Message } from './message.ts';
import { enqueue } from './queue.ts';
import { confirmUnlessLate } from './receipts.ts';
import type { Budget, Session, SessionConfig } from './session.ts';
import { addNote, enterState, newMessage, type Turn } from './turn.ts';

const STOP_PHRASE =
  /^[\s"'`“”‘’「」『』]*(结束持久对话|end\s+persistent\s+chat)[\s"'`“”‘’「」『』.。!！~～…]*$/i;

export function isStopPhrase(text: string): boolean {
  return text.length < 100 && STOP_PHRASE.test(text);
}

export function requireLive({ dialogueState }: Session): void {
  if (dialogueState === 'ENDED') throw new Refusal(409, 'session_ended', 'This session has ended.');
}

export type Reply = Pick<Message, 'id' | 'text' | 'overflow' | 'images' | 'steer'> & {
  source: 'user' | 'script';
};

export function receiveReply(turn: Turn, reply: Reply): void {
  requireLive(turn.session);
  const message = newMessage(turn, reply);
  if (isStopPhrase(reply.text) && !reply.images) {
    endSession(turn, message);
    return;
  }
  enqueue(turn, message);
  if (reply.source === 'user') takeCharge(turn);
  else clearDone(turn.session);
}

/** A prompt that the person typed in the client, which the agent therefore has already. */
export function receiveTypedPrompt(turn: Turn, text: string): void {
  const message = newMessage(turn, { source: 'user', text, typedInClient: true });
  if (isStopPhrase(text)) {
    endSession(turn, message);
    return;
  }
  turn.history.push(message);
  takeCharge(turn);
  const { session } = turn;
  Object.assign(session, { attention: null, step: 0, idleSince: undefined });
  if (session.outgoing) session.outgoing.closed = undefined;
  if (session.report) session.report.fresh = false;
}

export function endSession(turn: Turn, phrase?: Message): void {
  const { session } = turn;
  if (session.dialogueState === 'ENDED') return;
  confirmUnlessLate(turn);
  if (phrase) turn.history.push(phrase);
  enterState(turn, 'ENDED');
  Object.assign(session, { attention: null, paused: false, continueAsked: false, conflict: undefined });
  addNote(turn, 'ended', wordEnd(session, turn.language));
}

export function askContinue({ session }: Turn, shortcut?: Shortcut): void {
  requireLive(session);
  const step = modeOf(session).steps.findIndex(({ shortcuts }) => shortcut && shortcuts?.includes(shortcut));
  if (step >= 0) session.step = step;
  session.continueAsked = true;
  clearDone(session);
}

/** Resuming a session that was paused or blocked starts its budgets afresh. */
export function setPaused(turn: Turn, paused: boolean): void {
  const { session } = turn;
  if (session.dialogueState === 'ENDED') return;
  if (paused) session.continueAsked = false;
  else if (session.attention?.kind === 'blocked') takeCharge(turn);
  else if (session.paused) restartStretch(turn);
  session.paused = paused;
}

export function repair(turn: Turn): void {
  configure(turn, { continueMode: 'turbo', sessionAutoContinue: true });
  takeCharge(turn);
  askContinue(turn);
}

export function configure({ session }: Turn, change: Partial<SessionConfig>): void {
  requireLive(session);
  if (change.continueMode && change.continueMode !== session.config.continueMode) session.step = 0;
  if (change.continueMode && session.customMode) Object.assign(session, { customMode: undefined, step: 0 });
  Object.assign(session.config, change);
}

export function setBudget({ session }: Turn, change: Partial<Budget>): void {
  Object.assign(session.budget, change);
}

/** The person is in charge again. An open question stays open until its answer is delivered. */
function takeCharge(turn: Turn): void {
  const { session } = turn;
  session.paused = false;
  if (session.attention?.kind !== 'question') session.attention = null;
  if (session.hooks) Object.assign(session.hooks, { callsBack: 0, failedTurns: 0 });
  restartStretch(turn);
}

function clearDone(session: Session): void {
  if (session.attention?.kind === 'done') session.attention = null;
}
