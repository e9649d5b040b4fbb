import { isKnownClient } from '../../clients/clients.ts';
import type { ToolCall } from '../../core/api/agent.ts';
import type { HookEvent } from '../../core/api/hooks.ts';
import { toolArguments } from '../../core/api/tools.ts';
import type { ReportedWorkspace } from '../../core/workspace.ts';
import { Signal } from '../lib/signal.ts';
import { digestOf } from './digest.ts';

const MAX_ANNOUNCEMENTS = 1000;

/** A hook has seen a call of one of our tools, and knows what the MCP server cannot: whose it is. */
export interface Announcement extends ReportedWorkspace {
  client: string;
  conversationId: string;
  subagent: boolean;
  transcriptPath?: string;
  toolUseId?: string;
  /** Of the tool's name and arguments, for clients that give a call no id. */
  digest: string;
  isRenewal: boolean;
}

/** A client's editor and its CLI share their hooks, and the id of one starts with the other's. */
function sameFamily(a: string, b: string): boolean {
  return a.startsWith(b) || b.startsWith(a);
}

export class Announcements {
  readonly added = new Signal();
  #pending: Announcement[] = [];

  add(event: Extract<HookEvent, { kind: 'before-tool' }>): void {
    const { client, conversationId, workspace, checkout, transcriptPath, toolUseId, chatTool } = event;
    const { data } = toolArguments.safeParse(chatTool?.arguments ?? {});
    if (!data || (toolUseId && this.#pending.some((other) => other.toolUseId === toolUseId))) return;
    const whose = { client, conversationId, subagent: event.subagent ?? false };
    const where = { workspace, checkout, transcriptPath };
    const call = {
      toolUseId,
      digest: digestOf([chatTool?.name, data]),
      isRenewal: data.renewalOnly ?? false,
    };
    this.#pending = [...this.#pending.slice(1 - MAX_ANNOUNCEMENTS), { ...whose, ...where, ...call }];
    this.added.emit();
  }

  /** The announcement of this call. When two chats have announced the very same call, neither is guessed. */
  take(call: ToolCall): Announcement | undefined {
    const candidates = isKnownClient(call.client)
      ? this.#pending.filter(({ client }) => sameFamily(client, call.client))
      : this.#pending;
    if (candidates.length === 0) return undefined;
    const digest = digestOf([call.tool, call.arguments]);
    const matches = candidates.filter((each) =>
      call.toolUseId && each.toolUseId ? each.toolUseId === call.toolUseId : each.digest === digest,
    );
    const [first] = matches;
    if (matches.some((each) => each.conversationId !== first?.conversationId)) return undefined;
    this.#pending = this.#pending.filter((each) => each !== first);
    return first;
  }

  /** The call is over, or was refused and will never come. With no id, that goes for all of the chat's calls. */
  withdraw(conversationId: string, toolUseId?: string): void {
    this.#pending = this.#pending.filter(
      (each) =>
        each.conversationId !== conversationId || (toolUseId !== undefined && each.toolUseId !== toolUseId),
    );
  }

  /** An id for each call on its way, other than renewals. */
  newCalls(client: string): string[] {
    const calls = this.#pending.filter((each) => !each.isRenewal && sameFamily(each.client, client));
    return calls.map(({ conversationId, toolUseId, digest }) => `${conversationId} ${toolUseId ?? digest}`);
  }
}
