import { isDeepStrictEqual } from 'node:util';
import { clientById, isKnownClient } from '../../clients/clients.ts';
import type { ToolCall } from '../../core/api/agent.ts';
import type { HookAnswer, HookEvent } from '../../core/api/hooks.ts';
import { toolArguments } from '../../core/api/tools.ts';
import { moveTo, trustedConversation } from '../../core/session/binding.ts';
import { applyHook, waitEndedBy } from '../../core/session/hooks.ts';
import { enforceInterrupt } from '../../core/session/interrupt.ts';
import { followScheduled, isScheduled, setScheduled } from '../../core/session/scheduled.ts';
import type { Scheduled, Session } from '../../core/session/session.ts';
import { type ReportedWorkspace, reportedAfter } from '../../core/workspace.ts';
import { digestOf } from '../lib/digest.ts';
import { Signal } from '../lib/signal.ts';
import type { Holds } from './holds.ts';
import type { OpenChats } from './open-chats.ts';
import type { Registry } from './registry.ts';
import { Subagents } from './subagents.ts';
import type { Waits } from './waits.ts';

const REMEMBERED_KEYS = 500;

interface HooksParts {
  registry: Registry;
  waits: Waits;
  holds: Holds;
  expectedCalls: ExpectedCalls;
  openChats: OpenChats;
}

function remember<Value>(memory: Map<string, Value>, key: string, value: Value): void {
  const [oldest = ''] = memory.set(key, value).keys();
  if (memory.size > REMEMBERED_KEYS) memory.delete(oldest);
}

/** Finds the session that a hook event is about, and applies the event to it. */
export class Hooks {
  /** An event has been applied to a session. */
  readonly applied = new Signal<{ token: string; event: HookEvent; answer: HookAnswer }>();
  readonly #parts: HooksParts;
  /** The last event of each tool call, and of each conversation's turn. */
  readonly #lastEvents = new Map<string, string>();
  /** By conversation, since its agent may `cd` before it has a session. */
  readonly #workspaces = new Map<string, string>();
  readonly #subagents = new Subagents();
  readonly #readOnlyChats = new Map<string, true>();
  /** By conversation, since a wake-up may be scheduled before it has a session, or under another plan. */
  readonly #scheduled = new Map<string, Scheduled[]>();
  /** The conversations whose turn the hub is ending, to start another. */
  readonly #replacing = new Set<string>();

  constructor(parts: HooksParts) {
    this.#parts = parts;
  }

  /** An ordinary tool waits for the answer, so with `later` those who listen hear of it afterwards. */
  handle(given: HookEvent, later?: (announce: () => void) => void): HookAnswer {
    const { registry, waits, holds, expectedCalls, openChats } = this.#parts;
    const conversationId = trustedConversation(given.conversationId)?.id;
    if (!conversationId) return {};
    const hasSession = registry.findBy('conversation', conversationId).length > 0;
    const marked = { ...given, conversationId, subagent: this.#subagents.isFromOne(given, hasSession) };
    const event = {
      ...marked,
      readOnlyMode: this.#isReadOnly(conversationId, marked),
      workspace: this.#workspaceOf(conversationId, marked),
    };
    if (this.#isRepeat(event)) return {};

    if (event.kind === 'before-tool' && event.chatTool && expectedCalls.add(event)) holds.makeRoom();
    else if (event.kind === 'after-tool' && event.chatTool)
      expectedCalls.withdraw(conversationId, event.toolUseId);
    else if ((event.kind === 'stop' || event.kind === 'end') && !event.subagent)
      expectedCalls.withdraw(conversationId);
    this.#bindByResult(event);

    const session = this.sessionOf(conversationId);
    if (this.#isWakeUp(event, session)) return {};
    const token = session?.token;
    if (!token) {
      openChats.note(event);
      return {};
    }
    const ended = waitEndedBy(event);
    if (ended) waits.renewEarly(token, ended === 'died' ? ended : undefined);
    // It was the person who stopped the last call, so that tells nothing of the client's limit.
    if (ended === 'person') waits.takeLastCall(token);
    if (event.kind === 'stop' && event.outcome === 'aborted' && this.#replacing.has(conversationId))
      return {};
    const endsTurn = clientById(event.client).hooks?.interrupt?.endsTurn ?? false;
    const isOfTool = event.kind === 'before-tool' || event.kind === 'after-tool';
    const answer = registry.change(
      token,
      (tx) => enforceInterrupt(tx, event, endsTurn) ?? applyHook(tx, event),
      { mayWait: isOfTool },
    );
    const announce = (): void => this.applied.emit({ token, event, answer });
    if (later && isOfTool && !event.chatTool) later(announce);
    else announce();
    return answer;
  }

  /** The client tells of the turn that `replace` ends as it would of an Esc, but nobody has stopped the agent. */
  async replaceTurn(conversationId: string, replace: () => Promise<void>): Promise<void> {
    this.#replacing.add(conversationId);
    await replace().finally(() => this.#replacing.delete(conversationId));
  }

  /** Whether it is a prompt that the agent scheduled. Takes note of those that the event tells of. */
  #isWakeUp(event: HookEvent, session: Session | undefined): boolean {
    const known = this.#scheduled.get(event.conversationId) ?? session?.scheduled ?? [];
    const scheduled = followScheduled(known, event);
    if (known.length + scheduled.length === 0) return false;
    remember(this.#scheduled, event.conversationId, scheduled);
    if (session && !isDeepStrictEqual(session.scheduled, scheduled))
      this.#parts.registry.change(session.token, (tx) => setScheduled(tx, scheduled));
    return isScheduled(known, event);
  }

  #workspaceOf(conversationId: string, event: HookEvent): string | undefined {
    const workspace = reportedAfter(this.#workspaces.get(conversationId), event);
    if (workspace && !event.subagent) remember(this.#workspaces, conversationId, workspace);
    return workspace;
  }

  /** Cursor names the mode with a prompt but not with a stop. A chat that calls our tools has left the mode. */
  #isReadOnly(conversationId: string, event: HookEvent): boolean {
    const chats = this.#readOnlyChats;
    if (event.subagent) return false;
    if (event.readOnlyMode) remember(chats, conversationId, true);
    else if (event.readOnlyMode === false || ('chatTool' in event && event.chatTool))
      chats.delete(conversationId);
    return chats.has(conversationId);
  }

  /** Some models give every call the same id, so an event is a repeat only until the next step has come. */
  #isRepeat(event: HookEvent): boolean {
    const { eventId, conversationId, kind } = event;
    if (eventId === undefined) return false;
    const subject = 'toolUseId' in event ? `${conversationId} ${event.toolUseId}` : conversationId;
    const step = `${kind} ${eventId}`;
    if (this.#lastEvents.get(subject) === step) return true;
    this.#lastEvents.delete(conversationId);
    remember(this.#lastEvents, subject, step);
    return false;
  }

  /** The result of `select_conversation` names the token, and the hook that sees it names the conversation. */
  #bindByResult(event: HookEvent): void {
    if (event.kind !== 'after-tool' || !event.chatTool || event.subagent) return;
    const token = /^\[SESSION\] (ct_\w+)/.exec(event.resultText ?? '')?.[1];
    const session = token && this.#parts.registry.get(token);
    if (!session || session.conversation?.trusted) return;
    this.#parts.registry.change(token, (tx) => moveTo(tx, { id: event.conversationId, trusted: true }));
  }

  /** Of a conversation's plans, the one that its agent last spoke for. Once that has ended, the chat is free. */
  sessionOf(conversationId: string): Session | undefined {
    const current = this.#parts.registry
      .findBy('conversation', conversationId)
      .sort((a, b) => a.lastContactAt - b.lastContactAt)
      .at(-1);
    return current?.dialogueState === 'ENDED' ? undefined : current;
  }
}

const MAX_EXPECTED_CALLS = 1000;

/** A hook has seen a call of one of our tools, and knows what the MCP server cannot: whose it is. */
export interface ExpectedCall extends ReportedWorkspace {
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

export class ExpectedCalls {
  #pending: ExpectedCall[] = [];

  /** False if the call is known already, or is not a valid one. */
  add(event: Extract<HookEvent, { kind: 'before-tool' }>): boolean {
    const { client, conversationId, workspace, checkout, transcriptPath, toolUseId, chatTool } = event;
    const { data } = toolArguments.safeParse(chatTool?.arguments ?? {});
    if (!data || (toolUseId && this.#pending.some((other) => other.toolUseId === toolUseId))) return false;
    const whose = { client, conversationId, subagent: event.subagent ?? false };
    const where = { workspace, checkout, transcriptPath };
    const call = {
      toolUseId,
      digest: digestOf([chatTool?.name, data]),
      isRenewal: data.renewalOnly ?? false,
    };
    this.#pending = [...this.#pending.slice(1 - MAX_EXPECTED_CALLS), { ...whose, ...where, ...call }];
    return true;
  }

  /** What a hook saw of this call. When two chats are making the very same call, neither is guessed. */
  take(call: ToolCall): ExpectedCall | undefined {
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
