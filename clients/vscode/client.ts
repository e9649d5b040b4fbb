import type { Client } from '../client.ts';
import { questionNotice } from '../hooks/notices.ts';
import {
  commonEvents,
  denyTool,
  type EventDetails,
  type Payload,
  snakeCaseConversation,
  text,
} from '../hooks/protocol.ts';

export const RULE_FILE = '.github/instructions/persistent-chat.instructions.md';

/** News of a background terminal, and Autopilot's nudge. */
const OWN_WORDS = /^(\[Terminal .{1,80} notification: |You have not yet marked the task as complete)/;

/** In the Local harness, which shortens a server's name, and in the Copilot harness. */
const OUR_PREFIX = 'mcp_persistent-ch(?:at)?_|persistent-chat-';

const QUESTION_TOOL = /^(vscode_askQuestions|ask_questions)$/;
/** Any other tool takes seconds. */
const MAY_RUN_LONG = /terminal|task|test|bash|powershell|^mcp_/i;

/** As a `start`, which changes nothing in the session. */
function subagentRun({ agent_id }: Payload, isOver: boolean): EventDetails {
  return { kind: 'start', subagentRun: { id: String(agent_id), isOver } };
}

export const vscode: Client = {
  id: 'vscode',
  label: 'VS Code',
  prompts: 'shown',
  mcp: {
    // The product's own name, which each build of the editor sets.
    clientName: /^(Visual Studio Code|Code - OSS|VSCodium|code-server|OpenVSCode Server)/,
    resultCharacters: 8192,
    holdMs: 55 * 60_000,
    conversationId: (meta) => meta['vscode.conversationId'],
  },
  ruleFiles: [RULE_FILE],
  hooks: {
    events: {
      ...commonEvents(OUR_PREFIX, OWN_WORDS),
      SubagentStart: (payload) => subagentRun(payload, false),
      SubagentStop: (payload) => subagentRun(payload, true),
    },
    requests: {
      PreToolUse: (payload) =>
        QUESTION_TOOL.test(String(payload.tool_name)) ? questionNotice(payload) : undefined,
    },
    suspectPromptAfterMs(tool) {
      if (/subagent|^task$/i.test(tool)) return undefined;
      return MAY_RUN_LONG.test(tool) ? 5 * 60_000 : 60_000;
    },
    unmarkedSubagents: 'parent-id',
    conversation: (payload) => ({
      ...snakeCaseConversation(payload),
      conversationId: text(payload.session_id ?? payload.sessionId),
    }),
    interrupt: { endsTurn: false, reply: denyTool },
    reply({ continueWith, context }, hookEventName) {
      if (!continueWith && !context) return {};
      const fields = continueWith
        ? { decision: 'block', reason: continueWith }
        : { additionalContext: context };
      // The Local harness reads the nested form, and the Copilot harness the flat one.
      return { ...fields, hookSpecificOutput: { hookEventName, ...fields } };
    },
  },
};
