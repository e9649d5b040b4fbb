import * as z from 'zod';
import { LANGUAGES } from '../language.ts';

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
const layer = z.object({ kind: z.enum(['background', 'goal', 'catalog', 'playbooks']), text: z.string() });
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
