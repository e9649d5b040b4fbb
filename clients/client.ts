import type { RunAgent } from '../core/runs/run.ts';
import type { HookProtocol } from './hooks/protocol.ts';
import type { Runner } from './runners/runner.ts';
import type { UsageReader } from './usage-reader.ts';

/** How one agent client treats an MCP server. */
interface McpTraits {
  /** Matches the `clientInfo.name` that it announces. */
  clientName: RegExp;
  /** How long a wait may hold when our installer has not raised the client's limit. */
  holdMs: number;
  /** The client's own id for the conversation, from a call's `_meta`. */
  conversationId?(meta: Record<string, unknown>): unknown;
  /** The id that its hooks use for this call, from a call's `_meta`. */
  toolUseId?(meta: Record<string, unknown>): unknown;
  /** It hides a longer result from the model, behind the path of a file. */
  resultCharacters?: number;
  /** It cancels every call that has been answered, so a late cancel says nothing. */
  cancelsAfterReply?: boolean;
  /** It may run only one call per server at a time, so one held wait could starve the other chats. */
  maybeSerial?: boolean;
  /** Its time limit is unknown and cannot be set, so the hub tries longer and longer holds. */
  growsHold?: boolean;
}

/** How the hub runs a client's CLI with no terminal. */
interface Headless {
  /** Its command, by which `--agent` names it. */
  agent: RunAgent;
  /** The variables that it signs in and finds its settings with. */
  ownVariables: RegExp;
  loadRunner(): Promise<Runner>;
}

/** All that we know of one client. The hook and the MCP server read this, so the heavy parts load on demand. */
export interface Client {
  id: string;
  label: string;
  mcp: McpTraits;
  hooks?: HookProtocol;
  /** Where the hub cannot answer its approval prompts: it is told of them, or not even that. */
  prompts?: 'shown' | 'unseen';
  /** Where in a project it reads the rule that turns the loop on. */
  ruleFiles?: string[];
  headless?: Headless;
  /** For a client with no installer: the id of the one whose configuration it shares. */
  setUpWith?: string;
  /** The name that it shows for a conversation, where its own files tell. */
  readTitle?(conversationId: string, env: NodeJS.ProcessEnv): Promise<string | undefined>;
  loadUsageReader?(): Promise<UsageReader>;
}

/** Under every time limit that any client is known to have. */
export const SAFE_HOLD_MS = 25_000;
