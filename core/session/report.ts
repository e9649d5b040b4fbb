import { GOAL_NOTES } from '../goals/notes.ts';
import { containsReview, modeOf } from '../modes/modes.ts';
import type { Message, ReportStatus } from './message.ts';
import type { Checkpoint, Proposal, Session } from './session.ts';
import { openClaim, openQuestion } from './state.ts';
import { addNote, newMessage, type Transaction } from './transaction.ts';

/** What an agent says when it starts to wait. */
export interface Report extends Pick<Message, 'text' | 'overflow' | 'nextStep' | 'options' | 'multiple'> {
  status: ReportStatus;
  /** Equal for equal reports. */
  digest: string;
  checkpoint?: Checkpoint;
  /** The playbooks in use. Without it, the working set stays. */
  playbooks?: string[];
  proposal?: Proposal;
  wakeInMinutes?: number;
}

const SUMMARY_CHARS = 200;
export const REASON_CHARS = 2000;
const NEXT_STEP_CHARS = 1000;

function saysNothing({ text, status, nextStep }: Report): boolean {
  return !text.trim() && !nextStep && status === 'progress';
}

/** A report made again with no delivery in between is only a renewal. */
export function isNews(session: Session, report: Report): boolean {
  return !session.report?.fresh || (session.report.digest !== report.digest && !saysNothing(report));
}

export function recordProposal(tx: Transaction, proposal: Proposal): void {
  if (JSON.stringify(proposal) === JSON.stringify(tx.session.proposal)) return;
  tx.session.proposal = proposal;
  addNote(tx, 'proposal', GOAL_NOTES[tx.language].proposed);
}

export function recordReport(tx: Transaction, report: Report): void {
  const { session } = tx;
  const { text, overflow, status, options, multiple, digest } = report;
  const nextStep = (report.nextStep ?? nextStepIn(text))?.slice(0, NEXT_STEP_CHARS);
  const summary = firstLine(text) ?? session.report?.summary ?? '';
  // An agent that chats while its claim is being verified has not withdrawn it.
  const claim = status === 'progress' || status === 'done' ? openClaim(session) : undefined;
  session.report = { digest, summary, nextStep, hasReview: containsReview(text), fresh: true, claim };
  session.idleSince = tx.now;
  noteWake(tx, report);
  session.failure = undefined;
  if (saysNothing(report)) return;

  const round = session.progress.roundOpen ? session.totalRounds : undefined;
  tx.history.push(
    newMessage(tx, { source: 'agent', text, overflow, status, nextStep, options, multiple, round }),
  );
  // The agent has taken the work up by itself, and come to its end.
  if (status === 'done' && session.roundAsked === 'retry') session.roundAsked = undefined;
  if (status === 'done' && session.focus) claimDone(tx);
  else if (status !== 'progress') callPerson(tx, status, report);
}

/** An agent whose session the person has ended still gets to say what it did, once. */
export function keepLastReport(tx: Transaction, last: Report): void {
  const { text, digest } = last;
  const { report } = tx.session;
  const isRetry = report?.fresh && report.digest === digest;
  if (report?.afterEnd || isRetry || !text.trim()) return;
  tx.session.report = { summary: '', ...report, digest, hasReview: false, fresh: true, afterEnd: true };
  addReportToHistory(tx, last);
}

/** A wake outlasts a chat with the person in between, but not the end of the task. */
function noteWake({ session, now }: Transaction, { status, wakeInMinutes }: Report): void {
  if (wakeInMinutes && session.report) {
    session.wakeAt = now + Math.round(wakeInMinutes * 60_000);
    session.report.sleeps = true;
  } else if (status === 'done') {
    session.wakeAt = undefined;
  }
}

export function claimDone({ session, newId }: Transaction): void {
  const open = session.attention?.kind;
  if (!session.report || open === 'question' || open === 'blocked') return;
  session.attention = null;
  session.report.claim ??= newId();
}

function callPerson(
  { session, now, newId }: Transaction,
  kind: Exclude<ReportStatus, 'progress'>,
  report: Report,
): void {
  const open = session.attention?.kind;
  if (kind === 'done' && modeOf(session).onDone === 'cycle') {
    session.step = 0;
    return;
  }
  // An agent cannot talk its way out of a question or a block.
  if (kind !== 'question' && (open === 'question' || open === 'blocked')) return;

  // The question takes the block's place, and must not leave the session free when it goes.
  if (open === 'blocked') session.paused = true;

  const { text, options, multiple } = report;
  // Asked again, as by an agent that has come back, it is the same question and keeps its answer.
  const asked = openQuestion(session);
  if (asked?.reason === text && JSON.stringify(asked.options) === JSON.stringify(options)) return;
  session.attention = {
    id: kind === 'question' ? newId() : undefined,
    kind,
    cause: 'agent',
    reason: text.slice(0, REASON_CHARS),
    since: now,
    options,
    multiple,
  };
}

function firstLine(text: string): string | undefined {
  const line = /[^\s#>*_`-].*/.exec(text)?.[0];
  return line?.slice(0, SUMMARY_CHARS).replace(/\*\*|`/g, '');
}

/** The last line that starts with ▶, unless it says that there is nothing left. */
function nextStepIn(text: string): string | undefined {
  const line = text.split('\n').findLast((candidate) => /^[\s>*#-]{0,8}▶/.test(candidate));
  const step = line
    ?.slice(line.indexOf('▶') + 1)
    .replace(/^\uFE0F?[\s*]*(?:(?:下一步(?:执行)?|next(?: step)?)\**\s*[:：=]|[:：=])?[\s*]*/i, '')
    .trim();
  return step && !/^(无|none|n\/a)[.。]?$/i.test(step) ? step : undefined;
}

/** For a report that came late. The session has gone on since, so it is only for the person to read. */
export function addReportToHistory(tx: Transaction, { text, overflow, status }: Report): void {
  tx.history.push(newMessage(tx, { source: 'agent', text, overflow, status }));
}
