import * as z from 'zod';
import { ApiError } from '../errors.ts';
import { LANGUAGES } from '../language.ts';
import { LIMITS } from '../limits.ts';
import type { Queued, Session } from './session.ts';
import type { Transaction } from './transaction.ts';

export const REPORT_STATUSES = ['progress', 'question', 'done', 'blocked'] as const;
export type ReportStatus = (typeof REPORT_STATUSES)[number];

const image = z.object({
  /** Its name among the session's attachments. */
  file: z.string(),
  mimeType: z.string(),
  /** False when a model would refuse it: too large, or not a readable image. */
  inline: z.boolean(),
});
export type StoredImage = z.infer<typeof image>;

/** What goes before a message in a result. */
const layer = z.object({
  kind: z.enum(['background', 'goal', 'catalog', 'playbooks', 'undo']),
  text: z.string(),
});
export type Layer = z.infer<typeof layer>;

/** One entry of a conversation, whoever it is from. */
export const message = z.object({
  id: z.string(),
  at: z.number(),
  /**
   * To the agent: `user` (the person, with the key), `script` (by token alone), `auto`, `keepalive`,
   * `verifier`, `event`. From the agent: `agent`. For the person only: `system`.
   */
  source: z.enum(['user', 'script', 'auto', 'keepalive', 'verifier', 'event', 'agent', 'system']),
  text: z.string(),
  state: z.enum(['queued', 'sent', 'delivered', 'withdrawn']),
  /** Set when `text` is only the start: the attachment that holds it all. */
  overflow: z.object({ file: z.string(), bytes: z.number() }).optional(),
  images: z.array(image).optional(),
  steer: z.boolean().optional(),
  /** The question that showed when the person wrote it: its id, and its start. */
  answerTo: z.object({ id: z.string(), text: z.string().optional() }).optional(),
  /** It went out again, and the agent may have seen it before. */
  repeat: z.boolean().optional(),
  /** The person typed it in the client, so it never passed through the queue. */
  typedInClient: z.boolean().optional(),
  /** The number of the automatic round that it starts or reports on. */
  round: z.number().optional(),
  /** The trigger that it came from, and its entry in that trigger's history. */
  event: z.object({ triggerId: z.string(), id: z.string() }).optional(),
  /** What a system note is about, such as `blocked` or `off`. */
  note: z.string().optional(),
  /** With `language`, all that it takes to show again exactly what the agent was sent. */
  layers: z.array(layer).optional(),
  language: z.enum(LANGUAGES).optional(),

  // An agent's report.
  status: z.enum(REPORT_STATUSES).optional(),
  nextStep: z.string().optional(),
  options: z.array(z.string()).optional(),
  multiple: z.boolean().optional(),
});

export type Message = z.infer<typeof message>;

/** Messages in the history never change, and have a `seq` that grows. Those on their way have none. */
export type ListedMessage = Message & { seq?: number };

export function isFromPerson({ source }: Message): boolean {
  return source === 'user';
}

/** From the person, or from a script. A script may be the agent itself, so it has none of the person's rights. */
export function isReply({ source }: Message): boolean {
  return source === 'user' || source === 'script';
}

/** Sent to the agent with nobody asking. */
export function isAutomatic({ source }: Message): boolean {
  return source === 'auto' || source === 'keepalive';
}

export function hasFiles({ images, overflow }: Message): boolean {
  return !!(images ?? overflow);
}

/** Ids come from callers, and a bare `__proto__` would be no key at all. */
function queueKey(id: string): string {
  return `#${id}`;
}

/** The person's messages, then scripts', then all others. Within each, steering goes first, then by rank. */
export function inOrder(session: Session): Queued[] {
  const lane = ({ message }: Queued): number =>
    (isFromPerson(message) ? 0 : isReply(message) ? 2 : 4) + (message.steer ? 0 : 1);
  return Object.values(session.queue).sort((a, b) => lane(a) - lane(b) || a.rank - b.rank);
}

/** The messages that are not in the history yet. */
export function pendingMessages(session: Session): Message[] {
  return [...(session.outgoing ? [session.outgoing] : []), ...inOrder(session)].map(({ message }) => message);
}

/** The pending messages that a change has added or altered. */
export function changedPending(before: Session | undefined, after: Session): Message[] {
  // Queued messages are never changed in place. The outgoing one is copied, but changes only by leaving.
  const isChanged = ([key, { message }]: [string, Queued]): boolean =>
    before?.queue[key]?.message !== message;
  const queue = Object.fromEntries(Object.entries(after.queue).filter(isChanged));
  const outgoing = after.outgoing?.callId === before?.outgoing?.callId ? undefined : after.outgoing;
  return pendingMessages({ ...after, queue, outgoing });
}

export function countQueuedByPerson({ queue }: Pick<Session, 'queue'>): number {
  return Object.values(queue).filter(({ message }) => isReply(message)).length;
}

export function putInQueue(session: Session, entry: Queued): void {
  session.queue[queueKey(entry.message.id)] = entry;
}

export function takeFromQueue(session: Session, id: string): void {
  delete session.queue[queueKey(id)];
}

/** A script's messages take room only from scripts, or an agent could shut out the person and its verifier. */
export function placesTaken({ queue }: Session, source: Message['source']): number {
  return Object.values(queue).filter(({ message }) => source === 'script' || message.source !== 'script')
    .length;
}

export function requireRoom(session: Session, source: Message['source']): void {
  if (placesTaken(session, source) < LIMITS.queuedMessages) return;
  throw new ApiError(429, 'queue_full', {
    en: `The queue is at its limit of ${LIMITS.queuedMessages} messages.`,
    zh: `队列已满（${LIMITS.queuedMessages} 条），请先撤回一些消息。`,
  });
}

export function enqueue({ session }: Transaction, message: Message, { answers = false } = {}): void {
  requireRoom(session, message.source);
  const ranks = Object.values(session.queue).map(({ rank }) => rank);
  putInQueue(session, {
    message: { ...message, state: 'queued' },
    // Behind the outgoing message too, which keeps its rank if it has to come back.
    rank: Math.max(0, session.outgoing?.rank ?? 0, ...ranks) + 1,
    answers: answers || undefined,
  });
}

function requireQueued(session: Session, id: string): Queued {
  const entry = session.queue[queueKey(id)];
  if (entry) return entry;
  throw new ApiError(409, 'not_queued', {
    en: 'That message is not in the queue; it may have been sent already.',
    zh: '这条消息已不在队列里，可能已经发出。',
  });
}

/** Gives the message as it then is. */
export function editQueued(
  { session }: Transaction,
  id: string,
  change: Partial<Pick<Message, 'text' | 'overflow' | 'steer'>>,
): Message {
  const entry = requireQueued(session, id);
  if (!isReply(entry.message))
    throw new ApiError(409, 'not_yours', {
      en: 'Only your own messages can be edited.',
      zh: '只能编辑你自己的消息。',
    });
  const message = { ...entry.message, ...change };
  putInQueue(session, { ...entry, message });
  return message;
}

export function withdrawQueued({ session, history }: Transaction, id: string): void {
  history.push({ ...requireQueued(session, id).message, state: 'withdrawn' });
  takeFromQueue(session, id);
  session.resumedBy &&= session.resumedBy.filter((each) => each !== id);
}

export function reorderQueued({ session }: Transaction, ids: string[]): void {
  const entries = [...new Set(ids)].map((id) => requireQueued(session, id));
  const ranks = entries.map(({ rank }) => rank).sort((a, b) => a - b);
  for (const [place, entry] of entries.entries()) {
    putInQueue(session, { ...entry, rank: ranks[place] ?? entry.rank });
  }
}
