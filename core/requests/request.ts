// A client has stopped for the person: a permission prompt, its own question, or a plan to approve.
import * as z from 'zod';

export const requestKind = z.enum(['permission', 'question', 'plan']);

const question = z.object({
  question: z.string(),
  header: z.string().optional(),
  options: z.array(z.object({ label: z.string(), description: z.string().optional() })).default([]),
  /** Several options may be chosen. Free text is always an answer too. */
  multiple: z.boolean().optional(),
});

/** What a client asks, in no client's dialect. A client gives it raw, and the hub masks and bounds it. */
export const asked = z.object({
  kind: requestKind,
  tool: z.string(),
  /** One line. By default, the start of `detail`. */
  summary: z.string().optional(),
  /** All that would be approved. */
  detail: z.string(),
  format: z.enum(['command', 'diff', 'markdown', 'json']),
  questions: z.array(question).optional(),
  /** The one rule that `always` would add, as the client writes it. Never a change of mode. */
  always: z.string().optional(),
  /** False where only the client can take the answer, so the person is merely told. */
  canAnswer: z.boolean().default(true),
  /** Some of it is missing here, so it can be denied but not allowed. */
  cut: z.boolean().optional(),
});

/** The person's answer, as a client gets it. */
export const decision = z.object({
  decision: z.enum(['allow', 'always', 'deny']),
  /** The reason for a `deny`. */
  text: z.string().optional(),
  /** For each question, in order: the chosen labels, or free text. */
  answers: z.array(z.array(z.string())).optional(),
});

/** Where a request comes from, and how to tell that the client has moved on. */
export const origin = z.object({
  client: z.string().max(200),
  conversationId: z.string().max(200).optional(),
  workspace: z.string().max(4096).optional(),
  subagent: z.boolean().optional(),
  /** The agent goes on meanwhile, so neither its wait nor the end of its turn settles it. */
  inBackground: z.boolean().optional(),
  /** The tool call that it is about. The end of that call closes the request. */
  toolUseId: z.string().max(500).optional(),
  /** The client tells of a Yes only when the tool ends, so a Deny may turn out to have come too late. */
  tellsLate: z.boolean().optional(),
  /** For a client that gives no id here: the call, as its tool events name it. */
  call: z.object({ toolName: z.string().optional(), toolSummary: z.string().optional() }).optional(),
});

export const storedRequest = origin.omit({ call: true }).extend({
  id: z.string(),
  /** Of `call`, which may hold a secret. */
  callDigest: z.string().optional(),
  /** Null for a chat with no session, under a gate that the person has turned on. */
  token: z.string().nullable(),
  createdAt: z.number(),
  /** `elsewhere`: settled in the client. `gone`: whoever asked has stopped asking. */
  state: z.enum(['open', 'allowed', 'denied', 'answered', 'elsewhere', 'gone']),
  /** As the person sees it. Once it is settled, only its summary is kept. */
  shown: asked.required({ summary: true }),
  /** Kept for an asker that comes back after a restart. */
  decision: decision.optional(),
});

export type RequestKind = z.infer<typeof requestKind>;
export type Question = z.infer<typeof question>;
export type Asked = z.input<typeof asked>;
export type Decision = z.infer<typeof decision>;
export type Origin = z.infer<typeof origin>;
export type StoredRequest = z.infer<typeof storedRequest>;
export type Shown = StoredRequest['shown'];

/** An open request, as every surface gets it: masked, with hidden characters spelled out, and bounded. */
export type RequestView = Shown &
  Pick<StoredRequest, 'id' | 'token' | 'createdAt' | 'client' | 'workspace' | 'subagent'> & {
    clientLabel: string;
  };
