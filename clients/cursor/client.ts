import { type Client, SAFE_HOLD_MS } from '../client.ts';
import { type EventDetails, type Payload, prompted, stopped, text, toolEvents } from '../hooks/protocol.ts';
import { SERVER_NAME } from '../names.ts';

export const RULE_FILE = '.cursor/rules/persistent-chat.mdc';

/** What Cursor asks for when a background command or a subagent has finished. */
const OWN_WORDS =
  /^(<user_query>\s*)?(Briefly inform the user about the task result|Perform any necessary follow-up actions)/;

/** Its tool hooks name no server. */
const { chatToolIn, beforeTool, afterTool, toolFailed } = toolEvents('MCP:');

const READ_ONLY_MODES = ['ask', 'chat', 'plan'];

/** The user's hooks and a project's can both name us, and then each event comes twice. */
function once(
  details: EventDetails | undefined,
  { generation_id, loop_count, status }: Payload,
): EventDetails | undefined {
  if (!details || !text(generation_id)) return details;
  return {
    ...details,
    eventId: JSON.stringify([details.kind, generation_id, loop_count, status]).slice(0, 500),
  };
}

function outcomeOf(status: unknown) {
  return status === 'aborted' || status === 'error' ? status : 'completed';
}

/** A subagent runs for as long as its parent's call of `Task` does. */
function withSubagentRun(details: EventDetails, { tool_name, tool_use_id }: Payload): EventDetails {
  if (tool_name !== 'Task') return details;
  return { ...details, subagentRun: { id: String(tool_use_id), isOver: details.kind === 'after-tool' } };
}

/** Its MCP hooks do name the server. So they tell of another server's tool that the tool hooks took for one of ours. */
function namesake(read: typeof beforeTool, { mcp_server_name, tool_name, tool_input }: Payload) {
  const server = text(mcp_server_name);
  // Cursor puts words of its own around a server's name.
  if (!server || server.includes(SERVER_NAME) || !chatToolIn(`MCP:${tool_name}`)) return undefined;
  return read({ tool_name: `MCP:${server}:${tool_name}`, tool_input });
}

function refuseChatTool(payload: Payload): object {
  if (payload.hook_event_name !== 'preToolUse' || !chatToolIn(payload.tool_name)) return {};
  return refusal('[RELEASED] This is a headless run: finish the task and end your turn.');
}

/** The model is shown `user_message`, whatever the documentation says. */
export function refusal(reason: string): object {
  return { permission: 'deny', user_message: reason, agent_message: reason };
}

export const cursor: Client = {
  id: 'cursor',
  label: 'Cursor',
  prompts: 'unseen',
  mcp: { clientName: /^cursor-vscode$/, holdMs: SAFE_HOLD_MS, maybeSerial: true, growsHold: true },
  ruleFiles: [RULE_FILE],
  // It has no usage reader: it tells its usage only when a turn ends, and a persistent chat is one long turn.
  readTitle: async (id, env) => (await import('./titles.ts')).readTabTitle(id, env),
  hooks: {
    unmarkedSubagents: 'own-id',
    whenHeadless: refuseChatTool,
    events: {
      sessionStart: () => ({ kind: 'start' }),
      beforeSubmitPrompt: (payload) => once(prompted(payload.prompt, OWN_WORDS), payload),
      preToolUse: (payload) => withSubagentRun(beforeTool(payload), payload),
      postToolUse: (payload) => withSubagentRun(afterTool(payload), payload),
      postToolUseFailure: (payload) => withSubagentRun(toolFailed(payload), payload),
      beforeMCPExecution: (payload) => namesake(beforeTool, payload),
      afterMCPExecution: (payload) => namesake(afterTool, payload),
      preCompact: () => ({ kind: 'compact' }),
      stop: (payload) => once(stopped(outcomeOf(payload.status)), payload),
      sessionEnd: () => ({ kind: 'end' }),
    },
    conversation(payload) {
      const mode = text(payload.composer_mode);
      return {
        conversationId: text(payload.conversation_id) ?? text(payload.session_id),
        // `cwd` is the folder of one shell command, and is often empty.
        workspace: Array.isArray(payload.workspace_roots) ? text(payload.workspace_roots[0]) : undefined,
        transcriptPath: text(payload.transcript_path),
        subagent: text(payload.parent_tool_call_id) ? true : undefined,
        readOnlyMode: mode ? READ_ONLY_MODES.includes(mode.toLowerCase()) : undefined,
      };
    },
    interrupt: {
      endsTurn: false,
      reply: refusal,
    },
    // It drops the follow-up to a turn that did not complete.
    waker: { canStay: (event) => event.kind !== 'stop' || event.outcome === 'completed' },
    reply({ continueWith, context }) {
      if (continueWith) return { followup_message: continueWith };
      return context ? { additional_context: context } : {};
    },
  },
};

/** Shares the editor's configuration, but ends every call at 60 s. */
export const cursorCli: Client = {
  id: 'cursor-cli',
  label: 'Cursor CLI',
  prompts: 'unseen',
  mcp: { clientName: /^Cursor$/, holdMs: 50_000, maybeSerial: true },
  setUpWith: cursor.id,
  headless: {
    agent: 'cursor-agent',
    ownVariables: /^CURSOR_(API_KEY|CONFIG_DIR)$/,
    loadRunner: async () => (await import('./runner.ts')).cursorCliRunner,
  },
};
