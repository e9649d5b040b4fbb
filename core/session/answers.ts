// An answer names its question, so that it can never land on another.
import { clipToBytes } from '../limits.ts';
import { NOTES } from '../wording/notes.ts';
import type { Message } from './message.ts';
import { putInQueue, withdrawQueued } from './queue.ts';
import type { Attention, Queued, Session } from './session.ts';
import { addNote, type Turn } from './turn.ts';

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

export function noteAnswerWithdrawn(turn: Turn, { answerTo, repeat }: Message): void {
  addNote(turn, 'answer-withdrawn', NOTES[turn.language].answerWithdrawn(answerTo?.text, !!repeat));
}

export function withdrawStaleAnswers(turn: Turn): void {
  for (const entry of Object.values(turn.session.queue)) {
    if (entry.answers && !isAnswer(turn.session, entry)) withdrawAnswer(turn, entry.message);
  }
}

/** The first answer wins. What else the person wrote meanwhile follows it, unless that only answers again. */
export function settleOtherAnswers(turn: Turn, { options = [] }: Attention, first: Message): void {
  const choices = new Set([...options, ...first.text.split('\n')]);
  for (const entry of Object.values(turn.session.queue).filter(({ answers }) => answers)) {
    const { text, images } = entry.message;
    if (!images && text.split('\n').every((line) => choices.has(line))) withdrawAnswer(turn, entry.message);
    else putInQueue(turn.session, { ...entry, answers: undefined });
  }
}

function withdrawAnswer(turn: Turn, message: Message): void {
  withdrawQueued(turn, message.id);
  noteAnswerWithdrawn(turn, message);
}
