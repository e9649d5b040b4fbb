// An answer names its question, so that it can never land on another.
import { clipToBytes } from '../limits.ts';
import { NOTES } from '../wording/notes.ts';
import type { Message } from './message.ts';
import { putInQueue, withdrawQueued } from './queue.ts';
import type { Attention, Queued, Session } from './session.ts';
import { addNote, type Transaction } from './transaction.ts';

/** Enough to tell which question is meant, in a result that stays within 300 bytes of its message. */
const QUOTE_BYTES = 90;

export function openQuestion({ attention }: Pick<Session, 'attention'>): Attention | undefined {
  return attention?.kind === 'question' ? attention : undefined;
}

/** What an answer to this question carries. One that the hub asked itself has no id, and is no news to the agent. */
export function nameOf({ id, reason }: Attention): Message['answerTo'] {
  if (id === undefined) return undefined;
  const line = reason.replace(/\s+/g, ' ').trim();
  const start = clipToBytes(line, QUOTE_BYTES);
  return { id, text: start === line ? line : `${start}…` };
}

export function isAnswer(session: Session, { answers, message }: Queued): boolean {
  const question = openQuestion(session);
  return !!answers && !!question && message.answerTo?.id === question.id;
}

export function noteAnswerWithdrawn(tx: Transaction, { answerTo, repeat }: Message): void {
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
