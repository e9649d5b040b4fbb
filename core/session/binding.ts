// Which conversation a session belongs to. Only a full token or a conversation id ever finds a session.

import { NOTES } from '../wording/notes.ts';
import { doubtOutgoing } from './receipts.ts';
import type { Conversation, Session } from './session.ts';
import { noteContact } from './state.ts';
import { spentOf, type Transaction } from './transaction.ts';

/** Who is calling a tool, as far as anyone can tell. */
export interface Caller {
  client?: string;
  serverId?: string;
  isRemote?: boolean;
  conversation?: Conversation;
  workspace?: string | null;
  title?: string;
  planLabel?: string;
}

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;
const NO_ID = /^(null|undefined|none|unknown|[0-]*|\$\{.*\})$/i;

/** An id from the client itself. A placeholder is no id, or one session would capture every chat. */
export function trustedConversation(id: unknown): Conversation | undefined {
  if (typeof id !== 'string' || NO_ID.test(id.trim())) return undefined;
  return { id: UUID.test(id.trim()) ? id.trim().toLowerCase() : id.trim(), trusted: true };
}

/** An id from the model, which invents them freely, and would invent the same one in two chats. */
export function claimedConversation(id: string | undefined): Conversation | undefined {
  const conversation = trustedConversation(id);
  return conversation && UUID.test(conversation.id) ? { ...conversation, trusted: false } : undefined;
}

export function belongsElsewhere(session: Session, { conversation, serverId }: Caller): boolean {
  const bound = session.conversation;
  // A chat that has been refused gets no further by leaving its id out.
  if (!conversation)
    return serverId !== undefined && serverId === session.conflict?.serverId && serverId !== session.serverId;
  if (!bound || bound.id === conversation.id) return false;
  // On one server, the client's word corrects the model's and is never overruled by it.
  return !(bound.trusted !== conversation.trusted && serverId !== undefined && serverId === session.serverId);
}

/** Makes the caller the session's agent, or records a conflict and returns false. */
export function claim(tx: Transaction, caller: Caller): boolean {
  const { session } = tx;
  if (belongsElsewhere(session, caller)) {
    const { conversation, title, serverId } = caller;
    // It keeps its time while the newcomer retries, so that the person is told once.
    const at = session.conflict?.at ?? tx.now;
    if (conversation) session.conflict = { ...conversation, title, serverId, at };
    return false;
  }
  if (caller.conversation && !session.conversation?.trusted) session.conversation = caller.conversation;
  // One client's hooks must not vouch for another that has taken the session over.
  if (session.serverId && caller.client && caller.client !== session.client) session.hooks = undefined;
  session.client = caller.client ?? session.client;
  // The old server may have died with a cancel to report, while no hub could note that it had gone.
  if (session.serverId !== caller.serverId) doubtOutgoing(session);
  session.serverId = caller.serverId;
  session.isRemote = (caller.isRemote ?? session.isRemote) || undefined;
  session.workspace = caller.workspace ?? session.workspace;
  retitle(session, caller.title);
  if (session.offReason === 'not-started') spentOf(session).startedAt = tx.now;
  noteContact(tx);
  return true;
}

function retitle(session: Session, title: string | undefined): void {
  if (!title || title === session.agentTitle) return;
  // A plan that the person named keeps its name when an agent first joins it.
  if (session.agentTitle !== undefined && !session.tabTitle && !session.renamed) session.title = title;
  session.agentTitle = title;
}

/** A title that neither the agent nor the tab gave is the person's own, and stays. */
export function takeTabTitle({ session, language }: Transaction, title: string): void {
  const given = [session.tabTitle, session.agentTitle, NOTES[language].untitled];
  if (given.includes(session.title)) session.title = title;
  session.tabTitle = title;
}

/** Gives the session to another conversation, whose hooks have yet to show themselves. */
export function moveTo({ session }: Transaction, conversation: Conversation | undefined): void {
  session.conversation = conversation && { id: conversation.id, trusted: conversation.trusted };
  Object.assign(session, { conflict: undefined, hooks: undefined, grownHoldMs: undefined });
}

export function clearConflict({ session }: Transaction): void {
  session.conflict = undefined;
}

/** A script's word binds an unbound session, but a hook may still correct it. */
export function syncTitle({ session }: Transaction, title: string, conversation?: Conversation): void {
  session.conversation ??= conversation;
  session.agentTitle ??= '';
  session.tabTitle = undefined;
  retitle(session, title.trim().slice(0, 200));
}
