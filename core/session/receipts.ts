// What becomes of a message after a wait has returned it: never lost, and never twice without saying so.
import { isAutomatic, isFromPerson, putInQueue } from './message.ts';
import type { Outgoing, Session } from './session.ts';
import type { Transaction } from './transaction.ts';

/** No client is known to give up on a call sooner than this. */
export const SILENT_TIMEOUT_FLOOR_MS = 20_000;
/** A longer result may reach the client in pieces, and a cancel between two of them cannot be told from success. */
const ONE_READ_CHARS = 2000;

export const RECEIPT_OUTCOMES = ['written', 'unwritten', 'cancelled'] as const;

/** What a server knows about a result: it reached the client's pipe, it never did, or a cancel crossed it. */
export interface Receipt {
  callId: string;
  outcome: (typeof RECEIPT_OUTCOMES)[number];
  /** How old the call was by then. A slow disk or a restart can make that far more than the hub saw. */
  ageMs?: number;
}

export function applyReceipt(tx: Transaction, { callId, outcome, ageMs = 0 }: Receipt): void {
  const { outgoing } = tx.session;
  if (outgoing?.callId !== callId || outgoing.stage === 'cancelled') return;
  outgoing.late ||= ageMs > SILENT_TIMEOUT_FLOOR_MS;
  if (outcome === 'unwritten') takeBack(tx, outgoing, { maybeSeen: false });
  else outgoing.stage = outcome;
}

interface NextWait {
  renewalOnly: boolean;
  repeatsReport: boolean;
  hidesCancels?: boolean;
  /** The id of the last message that the agent says it has read. */
  seen?: string;
}

/** The agent has called again, which shows whether it saw the last result. */
export function settleByNextWait(tx: Transaction, call: NextWait): void {
  confirmIfNamed(tx, call.seen);
  const { outgoing } = tx.session;
  if (!outgoing) return;
  // A resend that goes out at once is believed, or a careless model would get it for ever.
  const mayResend = !outgoing.resent || outgoing.late;
  // An automatic message needs no receipt, unless the same report shows that the call is only being retried.
  const isUnconfirmed = outgoing.stage !== 'written';
  if (isAutomatic(outgoing.message) && !(isUnconfirmed && call.repeatsReport)) confirmDelivered(tx);
  else if (isUnconfirmed) takeBack(tx, outgoing, { maybeSeen: true });
  else if (mayResend && mayBeDropped(outgoing, call))
    takeBack(tx, { ...outgoing, resent: true }, { maybeSeen: true });
  else confirmDelivered(tx);
}

/** For a result that was written, and that the next wait does not name. */
function mayBeDropped({ late, message }: Outgoing, call: NextWait): boolean {
  const namesAnother = call.seen !== undefined;
  if (late || call.renewalOnly || namesAnother) return true;
  const isLarge = message.images !== undefined || message.text.length > ONE_READ_CHARS;
  return call.hidesCancels === true && (call.repeatsReport || isLarge);
}

/** Only one who has read a result knows its id. */
export function confirmIfNamed(tx: Transaction, id: string | undefined): void {
  if (id !== undefined && id === tx.session.outgoing?.message.id) confirmDelivered(tx);
}

/** A hook has shown the start of what a call returned to the agent. */
export function confirmIfShown(tx: Transaction, resultText = ''): void {
  confirmIfNamed(tx, /\[[A-Z_]+\] id=(\S+)/.exec(resultText)?.[1]);
}

/** The agent has gone on. It would after a time-out too, so that says nothing of a late result. */
export function confirmUnlessLate(tx: Transaction): void {
  const { outgoing } = tx.session;
  if (outgoing?.stage === 'written' && (!outgoing.late || isAutomatic(outgoing.message)))
    confirmDelivered(tx);
}

/** The last result may never have been read, so the next wait sends its message again, marked. */
export function doubtOutgoing({ outgoing }: Session): void {
  if (outgoing) outgoing.stage = 'cancelled';
}

export function confirmDelivered({ session, history }: Transaction): void {
  if (!session.outgoing) return;
  const { message } = session.outgoing;
  history.push({ ...message, state: 'delivered' });
  session.outgoing = undefined;
  session.progress.inspected = false;
  if (message.source === 'keepalive') return;
  if (session.report) session.report.fresh = false;
}

function takeBack(
  { session, history }: Transaction,
  outgoing: Outgoing,
  { maybeSeen }: { maybeSeen: boolean },
): void {
  const { message, rank, answers, resent, closed, step } = outgoing;
  session.outgoing = undefined;
  if (!isFromPerson(message)) session.progress.roundOpen = false;
  if (isAutomatic(message)) {
    // It is never sent again: the next one is worded for the state of that moment.
    history.push({ ...message, state: 'withdrawn' });
    session.step = step ?? session.step;
    session.continueAsked ||= message.source === 'auto' && message.round === undefined;
    session.roundAsked ||= outgoing.asked;
    return;
  }
  if (closed) session.attention = closed;
  const repeat = message.repeat || maybeSeen || undefined;
  putInQueue(session, { message: { ...message, state: 'queued', repeat }, rank, answers, resent });
}
