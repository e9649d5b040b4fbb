import type { HookAnswer, HookEvent } from '../../core/api/hooks.ts';
import { clipToBytes, LIMITS } from '../../core/limits.ts';
import type { Asked, Decision, Origin } from '../../core/requests/request.ts';

export type Payload = Record<string, unknown>;

type Common =
  'client' | 'conversationId' | 'workspace' | 'checkout' | 'transcriptPath' | 'subagent' | 'readOnlyMode';
type Without<Event, Key extends string> = Event extends unknown ? Omit<Event, Key> : never;

/** What is particular to one kind of event. */
export type EventDetails = Without<HookEvent, Common>;

/** The client has stopped for the person, and its hook stays open for their decision. */
export interface HookRequest extends Pick<Origin, 'toolUseId' | 'call' | 'tellsLate'> {
  asked: Asked;
  /** The client shows no prompt of its own until the hook returns. */
  hidesPrompt?: boolean;
  /** With no decision, the hook prints `{}` instead. */
  reply(decision: Decision): object;
}

/** How one client talks to its hooks. */
export interface HookProtocol {
  /** The events that we ask for, by the client's names. Giving nothing ignores that firing. */
  events: Record<string, (payload: Payload) => EventDetails | undefined>;
  /** The events by which it asks the person. */
  requests?: Record<string, (payload: Payload) => HookRequest | undefined>;
  conversation(payload: Payload): Partial<Pick<HookEvent, Exclude<Common, 'client'>>>;
  /** For a client whose hooks' folder follows its shell: the variable that names where the chat was started. */
  projectVariable?: string;
  /** It does not mark a subagent's events, which come under an id of their own or under the parent's. */
  unmarkedSubagents?: 'own-id' | 'parent-id';
  /** For a client whose MCP servers cannot see that a run is headless: how the hook refuses our tools there. */
  whenHeadless?(payload: Payload): object;
  /** No hook tells of its prompts. Gives how long a call of this tool may take before one is suspected. */
  suspectPromptAfterMs?(toolName: string): number | undefined;
  /** Another client ran this one's hook. It has run its own as well, and that one counts. */
  isForeign?(payload: Payload): boolean;
  /** Whether a line of its transcript records the person's Esc, where no hook tells of that. */
  isInterruption?(line: Payload): boolean;
  /** When the usage limit resets that a line of its transcript tells of, where no hook does. */
  resetTimeIn?(line: Payload): number | undefined;
  /**
   * What `--wake` does. A hook `inBackground` only waits, beside the one that tells the hub of the event, and wakes
   * the chat by exiting with 2. Otherwise the stop hook itself stays open, and answers late.
   */
  waker?: { inBackground?: boolean; canStay(event: HookEvent): boolean };
  reply(answer: HookAnswer, eventName: string): object;
  /** For a client that can send a hook as a call to our MCP server: the payload that such a call stands for. */
  fromToolCall?(given: Payload, meta: Payload): Payload;
  /** How its tool hooks stop the agent. One that cannot end the turn refuses each call, until the agent gives up. */
  interrupt?: { endsTurn: boolean; reply(reason: string, isBeforeTool: boolean): object };
}

export function text(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** More than is shown, so the hub sees that there is more, and no secret is cut in two before it is masked. */
export function startOf(whole: string): string {
  // A copy, since a slice would keep the whole text in memory.
  return structuredClone(whole.slice(0, 2 * LIMITS.requestChars));
}

export function bounded(asked: Asked): Asked {
  return { ...asked, summary: asked.summary && startOf(asked.summary), detail: startOf(asked.detail) };
}

/** The answers that Claude Code defined, and that Codex and Gemini CLI took over. */
export function blockOrAddContext(
  { continueWith, skip, context }: HookAnswer,
  hookEventName: string,
): object {
  const reason = continueWith ?? skip;
  if (reason) return { decision: 'block', reason };
  return context ? { hookSpecificOutput: { hookEventName, additionalContext: context } } : {};
}

/** Refuses a tool call, as Claude Code defined it. */
export function denyTool(permissionDecisionReason: string): object {
  return {
    hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason },
  };
}

export function snakeCaseConversation(payload: Payload): ReturnType<HookProtocol['conversation']> {
  return {
    conversationId: text(payload.session_id),
    workspace: text(payload.cwd),
    transcriptPath: text(payload.transcript_path),
    subagent: text(payload.agent_id) ? true : undefined,
  };
}

export const CHAT_TOOLS =
  'select_conversation|init_conversation|wait_for_user_input|ask_user_question|verify_(?:mcp_status|karuo_ai_gate|binding)|apply_binding_choice';

const DETAIL_FIELDS = ['command', 'file_path', 'filePath', 'pattern', 'query', 'path', 'url', 'description'];
/** Far more than is shown, so that no secret is cut in two before it is masked. */
const SUMMARY_CHARACTERS = 4000;
const RESULT_CHARACTERS = 300;
const RESULT_DEPTH = 10;
const RESULT_FIELDS = ['text', 'content', 'llmContent', 'text_result_for_llm'];

/** Cursor hands over arguments and results as JSON inside a string. */
function unwrap(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

export function firstText(value: unknown, depth = 0): string | undefined {
  if (typeof value !== 'object' || value === null || depth > RESULT_DEPTH) return text(value);
  const children = Array.isArray(value) ? value : RESULT_FIELDS.map((field) => (value as Payload)[field]);
  return children.map((child) => firstText(child, depth + 1)).find(Boolean);
}

/** The argument that says most about a tool call, such as its command or path. */
export function detailOf(args: unknown): string | undefined {
  const given = Object(args) as Payload;
  return DETAIL_FIELDS.map((field) => text(given[field])).find(Boolean);
}

/** A tool call as its events name it, and so also a request about it. */
export function callOf({ tool_name, tool_input }: Payload): NonNullable<Origin['call']> {
  return {
    toolName: text(tool_name),
    toolSummary: detailOf(unwrap(tool_input))?.slice(0, SUMMARY_CHARACTERS),
  };
}

/**
 * Reads one client's tool events. `ourPrefix` is a pattern for what that client puts before the names of our tools:
 * in another client, the same words could name another server.
 */
export function toolEvents(ourPrefix: string) {
  const chatTool = new RegExp(`^(?:${ourPrefix})(${CHAT_TOOLS})$`);
  const chatToolIn = (toolName: unknown): string | undefined => chatTool.exec(text(toolName) ?? '')?.[1];

  function toolCall(kind: string, payload: Payload) {
    const toolUseId = text(payload.tool_use_id);
    const name = chatToolIn(payload.tool_name);
    return {
      toolUseId,
      ...callOf(payload),
      eventId: toolUseId && `${kind}:${toolUseId}`.slice(0, 500),
      // The other arguments and the results of every other tool stay with the client.
      chatTool: name ? { name, arguments: unwrap(payload.tool_input) ?? {} } : undefined,
    };
  }

  function beforeTool(payload: Payload): EventDetails {
    return { kind: 'before-tool', ...toolCall('before-tool', payload) };
  }

  function afterTool(payload: Payload): EventDetails {
    const call = toolCall('after-tool', payload);
    const given = payload.tool_response ?? payload.tool_output ?? payload.tool_result;
    const result = call.chatTool && firstText(unwrap(given));
    const resultText = result?.replace(/^<untrusted_context>\s*/, '').slice(0, RESULT_CHARACTERS);
    return { kind: 'after-tool', ...call, resultText };
  }

  function toolFailed(payload: Payload): EventDetails {
    const cause = payload.failure_type === 'timeout' ? 'timeout' : 'error';
    return {
      kind: 'after-tool',
      ...toolCall('after-tool', payload),
      failure: payload.is_interrupt ? 'interrupt' : cause,
    };
  }

  return { chatToolIn, beforeTool, afterTool, toolFailed };
}

/** The events as Claude Code named them, which Codex and VS Code took over. */
export function commonEvents(ourPrefix: string, ownWords?: RegExp): HookProtocol['events'] {
  const { beforeTool, afterTool } = toolEvents(ourPrefix);
  return {
    SessionStart: () => ({ kind: 'start' }),
    UserPromptSubmit: ({ prompt }) => prompted(prompt, ownWords),
    PreToolUse: beforeTool,
    PostToolUse: afterTool,
    PreCompact: () => ({ kind: 'compact' }),
    Stop: () => stopped('completed'),
  };
}

export function stopped(outcome: Extract<HookEvent, { kind: 'stop' }>['outcome']): EventDetails {
  return { kind: 'stop', outcome };
}

// Clients pass their own prompts through the hook that the person's go through, and only the text tells which is which.

/**
 * Elements that carry news or another agent's words. Those may close the element themselves, so all that follows is
 * theirs. A name that people's own XML has too, such as `event`, counts only in the form that a client gives it.
 */
const NEWS =
  /^(\[[^\]\n]{1,80}\]\s*)?<((task-notification|(agent|teammate|cross-session|non-user)-message|scheduled-task|mcp-\w+-update|(system|subagent)[-_]notification|codex_(internal_context|delegation)|hook_prompt)[\s>]|channel\s+source=|wake reason=|relay from=|event (nonce=|kind=|source="(mcp|session-inbox)")|heartbeat>\s*<automation_id>)/;

/** A client's note, which it may also put in front of what was typed. People write tags too, so not just any. */
const NOTE =
  /^<([\w-]+[-_](?:notification|reminder)|(?:ide_|local-command-)\w+|\w+-[\w-]+(?= from="))[\s>][\s\S]*?<\/\1>\s*/;

/** Nothing, for a prompt that the client made itself. `ownWords` matches the start of those that are plain text. */
export function prompted(prompt: unknown, ownWords?: RegExp): EventDetails | undefined {
  const whole = clipToBytes(text(prompt) ?? '', LIMITS.textBytes);
  return isAutomatic(whole.trim(), ownWords) ? undefined : { kind: 'prompt', text: whole };
}

function isAutomatic(prompt: string, ownWords: RegExp | undefined): boolean {
  let rest = prompt;
  while (!NEWS.test(rest) && !ownWords?.test(rest)) {
    const note = NOTE.exec(rest)?.[0];
    // With nothing outside the notes, nobody typed it.
    if (!note) return rest === '' && prompt !== '';
    rest = rest.slice(note.length);
  }
  return true;
}
