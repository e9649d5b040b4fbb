import { ApiError } from '../errors.ts';
import type { Language } from '../language.ts';
import { LIMITS } from '../limits.ts';
import { block } from '../session/breakers.ts';
import { enqueue, type Message, placesTaken, takeFromQueue } from '../session/message.ts';
import { requireLive } from '../session/person.ts';
import { newMessage, type Transaction } from '../session/transaction.ts';
import { defuseMarkers } from '../wording/markers.ts';
import { TRIGGER_WORDS } from '../wording/triggers.ts';
import type { Match } from './trigger.ts';

/** Why a source itself holds that an event is no work. */
type Ignored = 'own' | 'fork' | 'outsider' | 'irrelevant';

/** Something that happened outside, in the one shape that every source gives. */
export interface TriggerEvent {
  /** Equal for repeats. Without one, equal text is a repeat for a short while. */
  key?: unknown[];
  /** It cannot come twice, so it need not be remembered. */
  isUnique?: boolean;
  kind: string;
  summary: string;
  text: string;
  /** The author's own words, where `text` puts something before them. A pattern may be anchored to either. */
  said?: string;
  author?: string;
  isBot?: boolean;
  ignored?: Ignored;
  /** What it is about, such as a pull request at a commit. A newer version supersedes its queued work. */
  about?: { subject: string; version: string };
  /** The source knows that there is a newer version already. */
  isOutdated?: boolean;
}

export type Outcome =
  | Ignored
  | 'queued'
  | 'held'
  | 'duplicate'
  | 'filtered'
  | 'paused'
  | 'superseded'
  | 'refused'
  // Only a shepherd's:
  | 'blocked'
  | 'pushed'
  | 'unchanged';

/** What became of a queued event. `undelivered`: its session ended first. */
type Fate = 'delivered' | 'withdrawn' | 'undelivered';
export type Standing = Outcome | Fate;

/** One entry of a trigger's history. */
export interface EventRecord extends Pick<TriggerEvent, 'kind' | 'summary' | 'author'> {
  at: number;
  outcome: Outcome;
  delivery?: Fate;
  detail?: string;
  /** The session that got the work. */
  token?: string;
}

export function standingOf({ outcome, delivery }: EventRecord): Standing {
  return outcome === 'queued' ? (delivery ?? outcome) : outcome;
}

/** A tick's summary is its time in UTC, which a person reads in their own zone. */
export function titleOf(
  { kind, summary }: Pick<TriggerEvent, 'kind' | 'summary'>,
  language?: Language,
): string {
  const time = new Date(summary);
  return kind === 'timer' && time.toJSON() === summary ? time.toLocaleString(language) : summary;
}

/** In all that we post elsewhere, so that it never comes back as an event. */
export const OWN_MARK = '<!-- persistent-chat -->';

/** The data comes last, so there is no closing line for it to forge. */
export function frameEvent(
  name: string,
  prompt: string | undefined,
  data: string,
  language: Language,
): string {
  const words = TRIGGER_WORDS[language];
  return [
    words.fired(name),
    ...(prompt ? [`${words.instruction}\n${prompt}`] : []),
    ...(data ? [words.outsideData, defuseMarkers(data)] : []),
  ].join('\n\n');
}

/** The part of `match` that an event fails, if any. The caller runs the pattern, since it may be slow. */
export function failedFilter(
  { text, said, author = '' }: TriggerEvent,
  { keywords = [], pattern, authors = [], ignoreAuthors = [] }: Match,
  matches: (pattern: string, text: string) => boolean,
): keyof Match | undefined {
  const isAuthor = (name: string): boolean => name.toLowerCase() === author.toLowerCase();
  const lower = text.toLowerCase();
  if (authors.length > 0 && !authors.some(isAuthor)) return 'authors';
  if (ignoreAuthors.some(isAuthor)) return 'ignoreAuthors';
  if (keywords.length > 0 && !keywords.some((word) => lower.includes(word.toLowerCase()))) return 'keywords';
  return pattern && ![text, said].some((each) => each !== undefined && matches(pattern, each))
    ? 'pattern'
    : undefined;
}

export type EventBody = Pick<Message, 'text' | 'overflow' | 'event'>;

/** Gives the id of the message. */
export function queueEvent(tx: Transaction, body: EventBody, idSuffix = ''): string {
  requireLive(tx.session);
  if (placesTaken(tx.session, 'event') >= LIMITS.queuedEvents) {
    throw new ApiError(429, 'queue_full', {
      en: `The queue is at its limit of ${LIMITS.queuedEvents} events.`,
      zh: `队列已达 ${LIMITS.queuedEvents} 个事件的上限。`,
    });
  }
  const id = tx.newId() + idSuffix;
  enqueue(tx, newMessage(tx, { id, source: 'event', ...body }));
  return id;
}

/** For queued events that went to the agent along with another message. */
export function markDelivered({ session, history }: Transaction, messages: Message[]): void {
  for (const message of messages) {
    takeFromQueue(session, message.id);
    history.push({ ...message, state: 'delivered' });
  }
}

/** A person's review stops a shepherd, once. */
export function blockForReview(tx: Transaction, reason: string): void {
  const { dialogueState, attention } = tx.session;
  if (dialogueState !== 'ENDED' && attention?.cause !== 'review') block(tx, 'review', reason);
}
