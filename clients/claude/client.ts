import { parseOrUndefined } from '../../core/json.ts';
import { startOfPrompt } from '../../core/session/scheduled.ts';
import { type Client, SAFE_HOLD_MS } from '../client.ts';
import {
  blockOrAddContext,
  denyTool,
  type EventDetails,
  firstText,
  type Payload,
  prompted,
  snakeCaseConversation,
  stopped,
  text,
  toolEvents,
} from '../hooks/protocol.ts';
import { permissionRequest } from './requests.ts';
import { isInteractive, RESUME_WORDS, resetTimeIn, turnFailed } from './waking.ts';

export const RULE_FILE = '.claude/rules/persistent-chat.md';

/** How the prompts start that Claude Code words itself: news, loops, and going on after a restart. */
const OWN_WORDS = new RegExp(
  `^(${[
    /\[(SYSTEM NOTIFICATION|SCHEDULED TASK)/,
    /(Another Claude session|A peer session|The coordinator|.{1,80} plugin) sent a message( while you were working)?:/,
    /Activity was observed in the bound conversation:/,
    /<<[\w.-]+>>$|# (Autonomous loop|\/loop) (check|tick)/,
    /Goal check-in: |Stop hook feedback:/,
    /Claude Code restarted (in the middle of your last turn|while this work was running)/,
    /Continue from where you left off\. This session moved/,
    /This session is being continued from a previous conversation/,
  ]
    .map(({ source }) => source)
    .join('|')})`,
);

const { beforeTool, afterTool, toolFailed } = toolEvents('mcp__persistent-chat__');

const SCHEDULING_TOOLS = ['ScheduleWakeup', 'CronCreate'];

const INTERRUPTED = /^\[Request interrupted by user( for tool use)?\]$/;

/** Some builds name a prompt's `source`. An editor's extension sends what is typed there as `sdk`. */
function submitted({ prompt, source }: Payload): EventDetails | undefined {
  if (RESUME_WORDS.test(text(prompt)?.trim() ?? '')) return { kind: 'resume' };
  return ['user', 'sdk'].includes(text(source) ?? 'user') ? prompted(prompt, OWN_WORDS) : undefined;
}

/** A wake-up comes back as a bare prompt, so the hub has to hear of it beforehand. */
function scheduling(details: EventDetails, tasks: unknown): EventDetails {
  if (!Array.isArray(tasks)) return details;
  const prompts = tasks.flatMap((task: Payload | null) => text(task?.prompt) ?? []);
  return { ...details, scheduled: prompts.map(startOfPrompt) };
}

function tasksOfCall({ tool_name, tool_input }: Payload): unknown[] | undefined {
  return SCHEDULING_TOOLS.includes(text(tool_name) ?? '') ? [tool_input] : undefined;
}

export const claude: Client = {
  id: 'claude',
  label: 'Claude Code',
  mcp: {
    clientName: /^claude-code$/,
    holdMs: SAFE_HOLD_MS,
    // CLAUDE_CODE_SESSION_ID goes stale after /clear and --continue, so only this id names the chat.
    toolUseId: (meta) => meta['claudecode/toolUseId'],
  },
  ruleFiles: [RULE_FILE],
  loadUsageReader: async () => (await import('./usage.ts')).claudeUsage,
  headless: {
    agent: 'claude',
    ownVariables:
      /^(ANTHROPIC_\w+|CLAUDE_CONFIG_DIR|CLAUDE_CODE_(OAUTH_TOKEN|USE_\w+|DISABLE_\w+|GIT_BASH_PATH))$/,
    loadRunner: async () => (await import('./runner.ts')).claudeRunner,
  },
  hooks: {
    events: {
      SessionStart: () => ({ kind: 'start' }),
      UserPromptSubmit: submitted,
      PreToolUse: (payload) => scheduling(beforeTool(payload), tasksOfCall(payload)),
      PostToolUse: (payload) => scheduling(afterTool(payload), tasksOfCall(payload)),
      PostToolUseFailure: toolFailed,
      PreCompact: () => ({ kind: 'compact' }),
      Stop: ({ session_crons }) => scheduling(stopped('completed'), session_crons),
      StopFailure: turnFailed,
      SessionEnd: ({ reason }) => ({ kind: 'end', cleared: reason === 'clear' || undefined }),
    },
    requests: { PermissionRequest: permissionRequest },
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
    resetTimeIn,
    waker: {
      inBackground: true,
      // No Stop follows an Esc, so each call of our tools leaves a waker behind.
      canStay: (event) =>
        isInteractive(process.env) &&
        !event.subagent &&
        (event.kind === 'stop' || (event.kind === 'before-tool' && event.chatTool !== undefined)),
    },
    reply: blockOrAddContext,
    // Every value comes as a string, and a missing one as an empty string.
    fromToolCall: (given) => ({
      ...given,
      tool_input: parseOrUndefined(text(given.tool_input) ?? '{}'),
      is_interrupt: given.is_interrupt === 'true',
    }),
    interrupt: {
      endsTurn: true,
      // By itself, `continue: false` lets the tool run first.
      reply: (stopReason, isBeforeTool) => ({
        continue: false,
        stopReason,
        ...(isBeforeTool && denyTool(stopReason)),
      }),
    },
  },
};
