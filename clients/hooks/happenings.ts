import type { HookEvent } from '../../core/api/hooks.ts';
import { type Happening, type Payload, text } from './dialect.ts';

const CHAT_TOOLS =
  'select_conversation|init_conversation|wait_for_user_input|ask_user_question|verify_(?:mcp_status|karuo_ai_gate|binding)|apply_binding_choice';

/** The server's name tells nothing: Cursor leaves it out, and an entry written by hand can have any. */
const CHAT_TOOL = new RegExp(`(?:^|[-_:/.])(${CHAT_TOOLS})$`);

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

function toolCall(kind: string, payload: Payload) {
  const toolUseId = text(payload.tool_use_id);
  const name = CHAT_TOOL.exec(text(payload.tool_name) ?? '')?.[1];
  return {
    toolUseId,
    eventId: toolUseId && `${kind}:${toolUseId}`.slice(0, 500),
    // The arguments and results of every other tool stay with the client.
    chatTool: name ? { name, arguments: unwrap(payload.tool_input) ?? {} } : undefined,
  };
}

export function beforeTool(payload: Payload): Happening {
  return { kind: 'before-tool', ...toolCall('before-tool', payload) };
}

export function afterTool(payload: Payload): Happening {
  const call = toolCall('after-tool', payload);
  const given = payload.tool_response ?? payload.tool_output ?? payload.tool_result;
  const result = call.chatTool && firstText(unwrap(given));
  const resultText = result?.replace(/^<untrusted_context>\s*/, '').slice(0, RESULT_CHARACTERS);
  return { kind: 'after-tool', ...call, resultText };
}

export function toolFailed(payload: Payload): Happening {
  const cause = payload.failure_type === 'timeout' ? 'timeout' : 'error';
  return {
    kind: 'after-tool',
    ...toolCall('after-tool', payload),
    failure: payload.is_interrupt ? 'interrupt' : cause,
  };
}

export function stopped(outcome: Extract<HookEvent, { kind: 'stop' }>['outcome']): Happening {
  return { kind: 'stop', outcome };
}
