// Cursor and VS Code put no mark on a subagent's events, so those are told by when they come.
import { clientById } from '../../clients/clients.ts';
import type { HookEvent } from '../../core/api/hooks.ts';

const REMEMBERED_CHATS = 500;

interface Chat {
  client: string;
  /** Unknown until it is prompted, ends a turn, or acts while another chat has a subagent. */
  isSubagent?: boolean;
  /** Its subagents that are running. */
  running: Set<string>;
  /** So many of them have yet to be given their task, which comes as a prompt. */
  tasksDue: number;
}

export class Subagents {
  readonly #chats = new Map<string, Chat>();

  /** Takes note of the event, and tells whether it is a subagent's. */
  isFromOne(event: HookEvent, hasSession: boolean): boolean | undefined {
    const kind = clientById(event.client).hooks?.unmarkedSubagents;
    if (!kind) return event.subagent;
    const chat = this.#chatOf(event);
    const run = event.subagentRun;
    if (run?.isOver) chat.running.delete(run.id);
    else if (run) chat.running.add(run.id);
    const isGuessed = kind === 'own-id' ? this.#isOwnChat(chat, event, hasSession) : isInParent(chat, event);
    return event.subagent ?? isGuessed;
  }

  #isOwnChat(chat: Chat, event: HookEvent, hasSession: boolean): boolean {
    const isTurnEdge = event.kind === 'prompt' || event.kind === 'stop';
    // A chat that is back at our tools waits for no subagent, even if no hook told of its end.
    if (isTurnEdge || event.kind === 'end' || ('chatTool' in event && event.chatTool)) chat.running.clear();
    if (isTurnEdge || hasSession) chat.isSubagent = false;
    const isParent = (other: Chat): boolean =>
      other !== chat && other.client === chat.client && other.running.size > 0;
    if ('toolUseId' in event && [...this.#chats.values()].some(isParent)) chat.isSubagent ??= true;
    return chat.isSubagent ?? false;
  }

  #chatOf({ conversationId, client }: HookEvent): Chat {
    const chat = this.#chats.get(conversationId) ?? { client, running: new Set(), tasksDue: 0 };
    this.#chats.delete(conversationId);
    const [oldest = ''] = this.#chats.set(conversationId, chat).keys();
    if (this.#chats.size > REMEMBERED_CHATS) this.#chats.delete(oldest);
    return chat;
  }
}

/** The parent is held up while its subagents run, so all that comes under its id meanwhile is theirs. */
function isInParent(chat: Chat, { kind, subagentRun }: HookEvent): boolean {
  if (subagentRun && !subagentRun.isOver) chat.tasksDue += 1;
  if (kind === 'prompt' && chat.tasksDue > 0) chat.tasksDue -= 1;
  // No hook tells of a subagent that was cancelled or has failed.
  else if (!subagentRun && (kind === 'prompt' || kind === 'stop')) chat.running.clear();
  if (chat.running.size === 0) chat.tasksDue = 0;
  return chat.running.size > 0;
}
