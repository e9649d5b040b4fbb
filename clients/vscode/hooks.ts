import { type Dialect, snakeCaseConversation, text } from '../hooks/dialect.ts';
import { afterTool, beforeTool, stopped } from '../hooks/happenings.ts';
import { prompted } from '../hooks/prompts.ts';

/** News of a background terminal, and Autopilot's nudge. */
const OWN_WORDS = /^(\[Terminal .{1,80} notification: |You have not yet marked the task as complete)/;

export const vscodeHooks: Dialect = {
  events: {
    SessionStart: () => ({ kind: 'start' }),
    UserPromptSubmit: ({ prompt }) => prompted(prompt, OWN_WORDS),
    PreToolUse: beforeTool,
    PostToolUse: afterTool,
    PreCompact: () => ({ kind: 'compact' }),
    Stop: () => stopped('completed'),
  },
  conversation: (payload) => ({
    ...snakeCaseConversation(payload),
    conversationId: text(payload.session_id ?? payload.sessionId),
  }),
  reply({ continueWith, context }, hookEventName) {
    if (!continueWith && !context) return {};
    const fields = continueWith
      ? { decision: 'block', reason: continueWith }
      : { additionalContext: context };
    // The Local harness reads the nested form, and the Copilot harness the flat one.
    return { ...fields, hookSpecificOutput: { hookEventName, ...fields } };
  },
};
