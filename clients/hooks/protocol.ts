import type { HookAnswer, HookEvent } from '../../core/api/hooks.ts';

export type Payload = Record<string, unknown>;

type Common =
  'client' | 'conversationId' | 'workspace' | 'checkout' | 'transcriptPath' | 'subagent' | 'readOnlyMode';
type Without<Event, Key extends string> = Event extends unknown ? Omit<Event, Key> : never;

/** What is particular to one kind of event. */
export type EventDetails = Without<HookEvent, Common>;

/** How one client talks to its hooks. */
export interface HookProtocol {
  /** The events that we ask for, by the client's names. Giving nothing ignores that firing. */
  events: Record<string, (payload: Payload) => EventDetails | undefined>;
  conversation(payload: Payload): Partial<Pick<HookEvent, Exclude<Common, 'client'>>>;
  /** For a client whose hooks' folder follows its shell: the variable that names where the chat was started. */
  projectVariable?: string;
  /** Another client ran this one's hook. It has run its own as well, and that one counts. */
  isForeign?(payload: Payload): boolean;
  /** Whether a line of its transcript records the person's Esc, where no hook tells of that. */
  isInterruption?(line: Payload): boolean;
  reply(answer: HookAnswer, eventName: string): object;
}

export function text(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** The answers that Claude Code defined, and that Codex and Gemini CLI took over. */
export function blockOrAddContext({ continueWith, context }: HookAnswer, hookEventName: string): object {
  if (continueWith) return { decision: 'block', reason: continueWith };
  return context ? { hookSpecificOutput: { hookEventName, additionalContext: context } } : {};
}

export function snakeCaseConversation(payload: Payload): ReturnType<HookProtocol['conversation']> {
  return {
    conversationId: text(payload.session_id),
    workspace: text(payload.cwd),
    transcriptPath: text(payload.transcript_path),
    subagent: text(payload.agent_id) ? true : undefined,
    readOnlyMode: text(payload.permission_mode) ? payload.permission_mode === 'plan' : undefined,
  };
}
