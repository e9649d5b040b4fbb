import * as z from 'zod';
import { route } from './route.ts';
import type { WithSession } from './sessions.ts';

const common = z.object({
  /** The id of the client that fired the hook, whichever client's config it came through. */
  client: z.string(),
  conversationId: z.string().min(1).max(200),
  /** As the client spelled it; the hub normalises it. */
  workspace: z.string().optional(),
  /** Present when the agent is in a git checkout. For a linked worktree, `main` is the repository's main one. */
  checkout: z.object({ main: z.string().optional() }).optional(),
  transcriptPath: z.string().optional(),
  subagent: z.boolean().optional(),
  /** One of the chat's subagents starts or is over. */
  subagentRun: z.object({ id: z.string(), isOver: z.boolean() }).optional(),
  /** The chat is in a mode, such as Plan or Ask, in which the agent cannot call our tools. */
  readOnlyMode: z.boolean().optional(),
  /** Equal for two firings of one event and for no other event, where the client gives enough to tell. */
  eventId: z.string().max(500).optional(),
  /** Uncached tokens spent since its last event, from a client that has no transcript to read. */
  tokens: z.int().min(0).max(1e9).optional(),
  /** The start of each prompt that the client is to submit later by itself. A `stop` that has any list has them all. */
  scheduled: z.array(z.string()).optional(),
  /** The client's stop hook is installed to stay open. */
  holdsStop: z.boolean().optional(),
});

const turnFailure = z.object({
  /** The client's own words. */
  text: z.string().optional(),
  /** When the limit ends, or the client tries again. */
  resetsAt: z.number().optional(),
  /** The client tries again by itself, so the hub wakes it only if that does not happen. */
  retriesItself: z.boolean().optional(),
  /** Trying again cannot help, as when the client is signed out. */
  isFinal: z.boolean().optional(),
});
export type TurnFailure = z.infer<typeof turnFailure>;

const tool = common.extend({
  toolUseId: z.string().optional(),
  /** For the activity feed: the tool as the client names it, and the start of its main argument, not yet masked. */
  toolName: z.string().optional(),
  toolSummary: z.string().optional(),
  /** Set when the tool is one of our chat tools: its bare name, and its arguments as the model gave them. */
  chatTool: z.object({ name: z.string(), arguments: z.unknown() }).optional(),
});

/** A client's hook event, out of its dialect. */
export const hookEvent = z.discriminatedUnion('kind', [
  common.extend({ kind: z.literal('start') }),
  common.extend({ kind: z.literal('prompt'), text: z.string() }),
  tool.extend({ kind: z.literal('before-tool') }),
  tool.extend({
    kind: z.literal('after-tool'),
    /** The start of a chat tool's result. */
    resultText: z.string().optional(),
    failure: z.enum(['timeout', 'interrupt', 'error']).optional(),
  }),
  common.extend({
    kind: z.literal('stop'),
    outcome: z.enum(['completed', 'aborted', 'error', 'rate-limit']),
    failure: turnFailure.optional(),
  }),
  /** The client goes on by itself, now that a usage limit is over. */
  common.extend({ kind: z.literal('resume') }),
  common.extend({ kind: z.literal('compact') }),
  common.extend({ kind: z.literal('end'), cleared: z.boolean().optional() }),
]);

export type HookEvent = z.infer<typeof hookEvent>;

export interface HookAnswer {
  /** To a `resume`: why the client should drop its prompt. */
  skip?: string;
  /** At the end of a turn: do not stop, and tell the agent this. */
  continueWith?: string;
  /** After a tool call, or with a prompt: add this to what the agent sees. */
  context?: string;
  /** Before or after a tool call: the person has interrupted. Refuse the call, end the turn, and give this reason. */
  interrupt?: string;
}

export const hook = route<HookAnswer>('POST /api/agent/hook')({ input: hookEvent });

/** A conversation whose hooks fire and that has no session. */
export interface OpenChat {
  conversationId: string;
  client: string;
  clientLabel: string;
  workspace: string | null;
  /** The start of its first prompt that a hook saw. Kept in memory only. */
  title: string | null;
  lastSeenAt: number;
}

/** The conversations that are open in a client and have not joined the hub. Topic: `open-chats`. */
export const listOpenChats = route<{ chats: OpenChat[] }>('GET /api/chats')({ input: z.object({}) });

/** Makes a chat of one, which its agent joins at its next hook. */
export const adoptChat = route<WithSession>('POST /api/chats/adopt')({
  input: z.object({ conversationId: z.string() }),
});
