// The routes behind the MCP server. It keeps no session state: it says who calls, and the hub does the rest.
import * as z from 'zod';
import { LANGUAGES } from '../language.ts';
import { RECEIPT_OUTCOMES } from '../session/receipts.ts';
import { delayMs } from '../settings.ts';
import { route } from './route.ts';
import { pollArguments, toolArguments } from './tools.ts';

export const CHAT_TOOLS = [
  'select_conversation',
  'init_conversation',
  'wait_for_user_input',
  'ask_user_question',
  'verify_mcp_status',
  'verify_karuo_ai_gate',
  'verify_binding',
  'apply_binding_choice',
] as const;
export type ChatTool = (typeof CHAT_TOOLS)[number];

export function isWaitTool(name: string | undefined): boolean {
  return name === 'wait_for_user_input' || name === 'ask_user_question';
}

const receipts = z.array(
  z.object({ callId: z.string(), outcome: z.enum(RECEIPT_OUTCOMES), ageMs: z.number().optional() }),
);

const toolCall = z.object({
  tool: z.enum(CHAT_TOOLS),
  arguments: toolArguments,
  callId: z.string(),
  /** How long ago the client made the call: more than 0 only on a retry. */
  ageMs: z.number().min(0),
  serverId: z.string(),
  /** Grows with each call that the client makes to this server. */
  sequence: z.number().optional(),
  client: z.string(),
  conversationId: z.string().optional(),
  toolUseId: z.string().optional(),
  /** From `PCHAT_HOLD_MS`. */
  holdMs: delayMs.optional(),
  /** From `PCHAT_LANG`. */
  language: z.enum(LANGUAGES).optional(),
  /** Set by a server on another machine: the folder there in which it will save `files`. */
  filesFolder: z.string().optional(),
  /** Set with it: the server's working folder, by which the hub tells whether they see the same files after all. */
  workingFolder: z.object({ path: z.string(), id: z.string().optional() }).optional(),
  /** Those not yet acknowledged, so that no call can overtake the receipt of the one before. */
  receipts,
});
export type ToolCall = z.infer<typeof toolCall>;

export interface ToolResult {
  text: string;
  isError?: boolean;
  images?: { mimeType: string; data: string }[];
  files?: { name: string; data: string }[];
  /** It carries a message, so the hub wants to know whether it was written. */
  wantsReceipt?: boolean;
}

export const callTool = route<ToolResult>('POST /api/agent/call')({ input: toolCall });

/** `released`: its agent has been told to end its turn. */
const unheardReport = toolCall.extend({ released: z.boolean() });
export type UnheardReport = z.infer<typeof unheardReport>;

/** A wait that found no hub, for the sake of its report. It waits for nothing. */
export const handInReport = route('POST /api/agent/report')({ input: unheardReport });

export const sendReceipts = route('POST /api/agent/receipts')({ input: z.object({ receipts }) });

/** Stays open for as long as the server lives, which is how each end learns that the other has gone. */
export const attachServer = route('GET /api/agent/link')({ input: z.object({ serverId: z.string() }) });

/** The wait tool, with its arguments, for an agent that speaks plain HTTP. */
export const poll = route<{ text: string; images?: ToolResult['images'] }>('POST /api/wait/poll')({
  access: 'token',
  input: pollArguments,
});
