import { type Client, SAFE_HOLD_MS } from '../client.ts';
import {
  blockOrAddContext,
  firstText,
  prompted,
  snakeCaseConversation,
  text,
  toolEvents,
} from '../hooks/protocol.ts';
import { geminiRequests } from './requests.ts';
import { isInteractive, turnEnded } from './waking.ts';

export const RULE_FILE = 'GEMINI.md';

/** What start-up hooks added is put in front of the first prompt. */
const HOOK_CONTEXT = /^(<hook_context>[\s\S]*?<\/hook_context>\s*)+/;

/** The result of a background command is submitted under the same heading as a hint that was typed in mid-turn. */
const OWN_WORDS =
  /^(User steering update:\n|Background execution update:\n|\[System: You |System: Potential loop)/;

const { beforeTool, afterTool } = toolEvents('mcp_persistent-chat_');

export const gemini: Client = {
  id: 'gemini',
  label: 'Gemini CLI',
  prompts: 'shown',
  mcp: { clientName: /^gemini-cli/, holdMs: SAFE_HOLD_MS },
  ruleFiles: [RULE_FILE],
  loadUsageReader: async () => (await import('./usage.ts')).geminiUsage,
  hooks: {
    // PreCompress is left out: it fires before every request, whether or not anything is compressed.
    events: {
      SessionStart: () => ({ kind: 'start' }),
      BeforeAgent: ({ prompt }) => prompted(text(prompt)?.replace(HOOK_CONTEXT, ''), OWN_WORDS),
      BeforeTool: beforeTool,
      AfterTool: afterTool,
      AfterAgent: turnEnded,
      SessionEnd: () => ({ kind: 'end' }),
    },
    requests: geminiRequests,
    conversation: snakeCaseConversation,
    isInterruption: ({ type, content }) => type === 'info' && firstText(content) === 'Request cancelled.',
    // What is typed meanwhile is queued, and Esc sends it, just as during a wait.
    waker: { canStay: isInteractive },
    reply: blockOrAddContext,
    interrupt: { endsTurn: true, reply: (stopReason) => ({ continue: false, stopReason }) },
  },
};
