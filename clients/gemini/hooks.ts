import { blockOrAddContext, type Dialect, snakeCaseConversation, text } from '../hooks/dialect.ts';
import { afterTool, beforeTool, firstText, stopped } from '../hooks/happenings.ts';
import { prompted } from '../hooks/prompts.ts';

/** What start-up hooks added is put in front of the first prompt. */
const HOOK_CONTEXT = /^(<hook_context>[\s\S]*?<\/hook_context>\s*)+/;

/** The result of a background command is submitted under the same heading as a hint that was typed in mid-turn. */
const OWN_WORDS =
  /^(User steering update:\n|Background execution update:\n|\[System: You |System: (Potential loop|Please continue))/;

export const geminiHooks: Dialect = {
  // PreCompress is left out: it fires before every request, whether or not anything is compressed.
  events: {
    SessionStart: () => ({ kind: 'start' }),
    BeforeAgent: ({ prompt }) => prompted(text(prompt)?.replace(HOOK_CONTEXT, ''), OWN_WORDS),
    BeforeTool: beforeTool,
    AfterTool: afterTool,
    AfterAgent: () => stopped('completed'),
    SessionEnd: () => ({ kind: 'end' }),
  },
  conversation: snakeCaseConversation,
  isInterruption: ({ type, content }) => type === 'info' && firstText(content) === 'Request cancelled.',
  reply: blockOrAddContext,
};
