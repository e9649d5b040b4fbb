import { type Dialect, type Happening, type Payload, text } from '../hooks/dialect.ts';
import { afterTool, beforeTool, stopped, toolFailed } from '../hooks/happenings.ts';
import { prompted } from '../hooks/prompts.ts';

/** What Cursor asks for when a background command or a subagent has finished. */
const OWN_WORDS =
  /^(<user_query>\s*)?(Briefly inform the user about the task result|Perform any necessary follow-up actions)/;

const READ_ONLY_MODES = ['ask', 'chat', 'plan'];

/** The user's hooks and a project's can both name us, and then each event comes twice. */
function once(
  happening: Happening | undefined,
  { generation_id, loop_count, status }: Payload,
): Happening | undefined {
  if (!happening || !text(generation_id)) return happening;
  return {
    ...happening,
    eventId: JSON.stringify([happening.kind, generation_id, loop_count, status]).slice(0, 500),
  };
}

function outcomeOf(status: unknown) {
  return status === 'aborted' || status === 'error' ? status : 'completed';
}

export const cursorHooks: Dialect = {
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
  reply({ continueWith, context }) {
    if (continueWith) return { followup_message: continueWith };
    return context ? { additional_context: context } : {};
  },
};
