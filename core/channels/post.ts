// What passes between the hub and a chat service, as it is stored.
import * as z from 'zod';
import { NEED_KINDS } from '../session/needs.ts';

/** What the person has sent, until it has been acted on. */
export const received = z.object({
  /** Ours, and the same however often the service repeats it. */
  id: z.string(),
  channel: z.string(),
  /** The service's id of the message, for our answer to quote. An option that was pressed has none. */
  messageId: z.string().optional(),
  at: z.number(),
  text: z.string(),
  /** The service's names for them. They are fetched only once the message has a chat to go to. */
  photos: z.array(z.string()).optional(),
  refused: z.enum(['voice', 'file', 'large']).optional(),
  replyTo: z.string().optional(),
  /** The person has said that it still holds, however old it is. */
  confirmed: z.boolean().optional(),
  /** Where it goes, and as `Reply` has it, what it answers. Stored first, so a restart cannot send it elsewhere too. */
  to: z.object({ token: z.string(), question: z.string().nullish() }).optional(),
});
export type Received = z.infer<typeof received>;

const button = z.object({
  label: z.string(),
  action: z.enum([
    // On a question or a request.
    ...(['option', 'submit', 'allow', 'always', 'deny'] as const),
    // On a chat.
    ...(['resume', 'wake', 'interrupt', 'open'] as const),
    // On a message that is held.
    ...(['route', 'all', 'confirm', 'discard'] as const),
  ]),
  /** An option's number, or a session's token. It stays in the hub. */
  value: z.string().optional(),
});
export type Button = z.infer<typeof button>;

const content = z.object({
  title: z.string().optional(),
  text: z.string(),
  /** Shown in a fixed-width font, exactly as it is. */
  code: z.string().optional(),
  /** Our own last line, such as how it was settled. */
  note: z.string().optional(),
  buttons: z.array(button).optional(),
});
export type Content = z.infer<typeof content>;

/** How far the person has got with a question that takes several presses. */
const progress = z.object({ answers: z.array(z.array(z.string())), picked: z.array(z.number()) });
export type Progress = z.infer<typeof progress>;

/** One message of ours on a channel. */
export const post = z.object({
  id: z.string(),
  channel: z.string(),
  /** Dropped once the service shows its last form. The rest stays, so that a reply still finds its chat. */
  content: content.optional(),
  /** The service has yet to get this content. */
  due: z.boolean(),
  messageId: z.string().optional(),
  sentAt: z.number().optional(),
  /** A try got no answer, so the service may show a copy whose id we lack. */
  unsure: z.boolean().optional(),
  replyTo: z.string().optional(),

  /** The session that a reply goes to. */
  token: z.string().optional(),
  kind: z.enum(NEED_KINDS).optional(),
  /** The need that it shows, if that is the agent's question. */
  question: z.string().optional(),
  progress: progress.optional(),

  // Each keeps it open, and goes when it is settled.
  needs: z.array(z.string()).optional(),
  held: received.optional(),
  receiptOf: z.string().optional(),
});
export type Post = z.infer<typeof post>;

export function isOpen({ needs, held, receiptOf, content }: Post): boolean {
  return !!(needs ?? held ?? receiptOf ?? content?.buttons);
}
