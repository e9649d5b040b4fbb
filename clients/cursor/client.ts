import { type Client, SAFE_HOLD_MS } from '../client.ts';
import {
  afterTool,
  beforeTool,
  type EventDetails,
  type Payload,
  prompted,
  stopped,
  text,
  toolFailed,
} from '../hooks/protocol.ts';

const RULE_FILE = '.cursor/rules/persistent-chat.mdc';

/** What Cursor asks for when a background command or a subagent has finished. */
const OWN_WORDS =
  /^(<user_query>\s*)?(Briefly inform the user about the task result|Perform any necessary follow-up actions)/;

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

export const cursor: Client = {
  id: 'cursor',
  label: 'Cursor',
  mcp: { clientName: /^cursor-vscode$/, holdMs: SAFE_HOLD_MS, maybeSerial: true, growsHold: true },
  ruleFiles: [RULE_FILE],
  // It has no usage reader: it tells its usage only when a turn ends, and a persistent chat is one long turn.
  loadInstaller: async () => (await import('./install.ts')).cursorInstaller(cursor, RULE_FILE),
  hooks: {
    events: {
      sessionStart: () => ({ kind: 'start' }),
      beforeSubmitPrompt: (payload) => once(prompted(payload.prompt, OWN_WORDS), payload),
      preToolUse: beforeTool,
      postToolUse: afterTool,
      postToolUseFailure: toolFailed,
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
        readOnlyMode: mode ? READ_ONLY_MODES.includes(mode.toLowerCase()) : undefined,
      };
    },
    interrupt: {
      endsTurn: false,
      reply: (reason) => ({ permission: 'deny', user_message: reason, agent_message: reason }),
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
  mcp: { clientName: /^Cursor$/, holdMs: 50_000, maybeSerial: true },
  setUpWith: cursor.id,
  headless: {
    agent: 'cursor-agent',
    ownVariables: /^CURSOR_(API_KEY|CONFIG_DIR)$/,
    loadRunner: async () => (await import('./runner.ts')).cursorCliRunner,
  },
};
