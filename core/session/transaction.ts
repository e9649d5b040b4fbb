import type { Library } from '../context/playbook.ts';
import type { Language } from '../language.ts';
import type { Settings } from '../settings.ts';
import type { Message } from './message.ts';
import type { OffReason, Session } from './session.ts';

/** All that a rule may know, apart from the session. */
export interface RuleContext {
  now: number;
  /** The local date, which the daily counters go by. */
  day: string;
  language: Language;
  settings: Settings;
  /** Automatic rounds today, over all sessions. */
  roundsToday: number;
  /** Until when the person counts as typing in this session. */
  typingUntil: number;
  /** Its workspace is being saved or restored, so nothing may set its agent to work. */
  isHeldBack?: boolean;
  /** The playbooks of the session's workspace, as last read. */
  library?: Library;
  newId(): string;
}

/** One decision in the making. Rules change this private copy; `decide` hands back what they made of it. */
export interface Transaction extends RuleContext {
  session: Session;
  /** What goes into the history. */
  history: Message[];
}

export type Rule<Result> = (tx: Transaction) => Result;

export function decide<Result>(
  session: Session,
  context: RuleContext,
  rule: Rule<Result>,
): Transaction & { result: Result } {
  // Queue entries are replaced and never changed, so a long queue costs no deep copy.
  const copy = { ...structuredClone({ ...session, queue: {} }), queue: { ...session.queue } };
  const tx: Transaction = { ...context, session: copy, history: [] };
  followClockBack(tx);
  const result = rule(tx);
  if (tx.session.paused) tx.session.pausedWithAll ??= false;
  else delete tx.session.pausedWithAll;
  if (!tx.session.paused) delete tx.session.interrupted;
  return { ...tx, result };
}

export function newMessage(
  tx: Transaction,
  fields: Pick<Message, 'source' | 'text'> & Partial<Message>,
): Message {
  return { state: 'delivered', ...fields, id: fields.id ?? tx.newId(), at: tx.now };
}

/** Tells the person, in the conversation, about something that happened to the session. */
export function addNote(tx: Transaction, note: string, text: string): void {
  tx.history.push(newMessage(tx, { source: 'system', note, text }));
}

export function enterState(
  { session, now }: Transaction,
  state: Session['dialogueState'],
  reason?: OffReason,
): void {
  if (session.dialogueState === 'ENDED') return;
  if (session.dialogueState !== state) session.stateSince = now;
  session.dialogueState = state;
  session.offReason = reason;
  if (state !== 'WORKING') delete session.slowTool;
  if (state === 'WAITING') delete session.interrupted;
}

export function isAheadOf(now: number, session: Session): boolean {
  const { lastContactAt, stateSince, idleSince = 0, revivedAt = 0 } = session;
  return Math.max(lastContactAt, stateSince, spentOf(session).startedAt, idleSince, revivedAt) > now;
}

/** After the clock is set back, what has happened seems still to come, and whatever counts from it would wait. */
function followClockBack({ session, now }: Transaction): void {
  if (!isAheadOf(now, session)) return;
  if (session.wakeAt !== undefined) session.wakeAt -= Math.max(0, session.lastContactAt - now);
  const spent = spentOf(session);
  spent.startedAt = Math.min(spent.startedAt, now);
  for (const name of ['lastContactAt', 'stateSince', 'idleSince', 'revivedAt'] as const) {
    if ((session[name] ?? 0) > now) session[name] = now;
  }
}

/** What has been spent since the person last spoke. This keeps the stored key out of the rules. */
export function spentOf(session: Session): Session['stretch'] {
  return session.stretch;
}
