import { blockOrAddContext, type Dialect, snakeCaseConversation } from '../hooks/dialect.ts';
import { afterTool, beforeTool, stopped } from '../hooks/happenings.ts';
import { prompted } from '../hooks/prompts.ts';

export const codexHooks: Dialect = {
  events: {
    SessionStart: () => ({ kind: 'start' }),
    UserPromptSubmit: ({ prompt }) => prompted(prompt),
    PreToolUse: beforeTool,
    PostToolUse: afterTool,
    PreCompact: () => ({ kind: 'compact' }),
    Stop: () => stopped('completed'),
    Interrupt: () => stopped('aborted'),
    SessionEnd: () => ({ kind: 'end' }),
  },
  conversation: snakeCaseConversation,
  reply: blockOrAddContext,
};
