import { startOfPrompt } from '../../core/session/scheduled.ts';
import {
  blockOrAddContext,
  type Dialect,
  type Happening,
  type Payload,
  snakeCaseConversation,
  text,
} from '../hooks/dialect.ts';
import { afterTool, beforeTool, firstText, stopped, toolFailed } from '../hooks/happenings.ts';
import { prompted } from '../hooks/prompts.ts';

/** How the prompts start that Claude Code words itself: news, loops, and going on after a limit or a restart. */
const OWN_WORDS = new RegExp(
  `^(${[
    /\[(SYSTEM NOTIFICATION|SCHEDULED TASK)/,
    /(Another Claude session|A peer session|The coordinator|.{1,80} plugin) sent a message( while you were working)?:/,
    /Activity was observed in the bound conversation:/,
    /<<[\w.-]+>>$|# (Autonomous loop|\/loop) (check|tick)/,
    /Goal check-in: |Stop hook feedback:/,
    /Your claude\.ai usage (limit has reset|is available again)/,
    /.{0,200}Continue the task you were working on when the (usage )?limit was reached/,
    /Claude Code restarted (in the middle of your last turn|while this work was running)/,
    /Continue from where you left off\. This session moved/,
    /This session is being continued from a previous conversation/,
  ]
    .map(({ source }) => source)
    .join('|')})`,
);

const SCHEDULING_TOOLS = ['ScheduleWakeup', 'CronCreate'];

const INTERRUPTED = /^\[Request interrupted by user( for tool use)?\]$/;

/** Some builds name a prompt's `source`. An editor's extension sends what is typed there as `sdk`. */
function submitted({ prompt, source }: Payload): Happening | undefined {
  return ['user', 'sdk'].includes(text(source) ?? 'user') ? prompted(prompt, OWN_WORDS) : undefined;
}

/** A wake-up comes back as a bare prompt, so the hub has to hear of it beforehand. */
function scheduling(happening: Happening, tasks: unknown): Happening {
  if (!Array.isArray(tasks)) return happening;
  const prompts = tasks.flatMap((task: Payload | null) => text(task?.prompt) ?? []);
  return { ...happening, scheduled: prompts.map(startOfPrompt) };
}

function tasksOfCall({ tool_name, tool_input }: Payload): unknown[] | undefined {
  return SCHEDULING_TOOLS.includes(text(tool_name) ?? '') ? [tool_input] : undefined;
}

export const claudeHooks: Dialect = {
  events: {
    SessionStart: () => ({ kind: 'start' }),
    UserPromptSubmit: submitted,
    PreToolUse: (payload) => scheduling(beforeTool(payload), tasksOfCall(payload)),
    PostToolUse: (payload) => scheduling(afterTool(payload), tasksOfCall(payload)),
    PostToolUseFailure: toolFailed,
    PreCompact: () => ({ kind: 'compact' }),
    Stop: ({ session_crons }) => scheduling(stopped('completed'), session_crons),
    StopFailure: ({ error }) =>
      stopped(error === 'rate_limit' || error === 'billing_error' ? 'rate-limit' : 'error'),
    SessionEnd: () => ({ kind: 'end' }),
  },
  conversation: snakeCaseConversation,
  projectVariable: 'CLAUDE_PROJECT_DIR',
  // Cursor and VS Code run Claude Code's hooks too. Only the payload tells: their variables leak into terminals.
  isForeign: (payload) =>
    'cursor_version' in payload ||
    ('timestamp' in payload && !('permission_mode' in payload || 'prompt_id' in payload)),
  isInterruption({ type, message, isSidechain }) {
    const { content } = (message ?? {}) as Payload;
    return type === 'user' && !isSidechain && INTERRUPTED.test(firstText(content) ?? '');
  },
  reply: blockOrAddContext,
};
