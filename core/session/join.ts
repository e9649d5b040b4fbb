// An agent that loses its token, in a client that gives no conversation id, starts a second session for its chat.
// A title proves nothing, so the new one waits for the person, who alone can join the two.
import { noteResumed } from '../context/layers.ts';
import { ApiError, fieldError } from '../errors.ts';
import { LIMITS } from '../limits.ts';
import { JOINING } from '../wording/notes.ts';
import type { IsSamePath } from '../workspace.ts';
import type { Caller } from './binding.ts';
import { block } from './breakers.ts';
import { LOOKALIKE } from './controls.ts';
import { inOrder, isAutomatic, type Message, pendingMessages, putInQueue } from './message.ts';
import { pauseWithAll, requireLive, setPaused } from './person.ts';
import { doubtOutgoing, settleByNextWait } from './receipts.ts';
import type { Session } from './session.ts';
import { addNote, enterState, spentOf, type Transaction } from './transaction.ts';
import type { LinkState } from './view.ts';

/** Whether a caller with no token may be the agent of this session. */
export function looksLike(
  session: Session,
  caller: Caller,
  { pendingWait, linked }: LinkState,
  isSamePath: IsSamePath,
): boolean {
  const { conversation, workspace, serverId } = session;
  if (session.dialogueState === 'ENDED' || session.archived || session.client !== caller.client) return false;
  if (serverId === undefined || (conversation?.trusted && caller.conversation?.trusted)) return false;
  // Another plan of a known conversation, or a plan that the agent says is another.
  if (conversation && conversation.id === caller.conversation?.id) return false;
  if (session.planLabel && caller.planLabel && session.planLabel !== caller.planLabel) return false;
  if (workspace && caller.workspace && !isSamePath(workspace, caller.workspace)) return false;
  const title = wordsOf(caller.title);
  if (title !== wordsOf(session.agentTitle) && title !== wordsOf(session.title)) return false;

  const isSameServer = serverId === caller.serverId;
  // A wait shows that its agent is elsewhere, unless the client has dropped the call. That is not worth a pause.
  if (pendingWait) return isSameServer && hasOrders(session);
  // A client that starts again brings a new server. One that is still attached is another window's.
  if (!isSameServer && linked) return false;
  if (hasOrders(session) || session.focus || session.attention?.kind === 'question') return true;
  // With only a budget to lose, it takes a real title, and work that was still going on.
  return isSameServer && title !== '' && !!session.report && session.attention?.kind !== 'done';
}

/** Whether a fresh session would escape something. Pause all holds that one too. */
function hasOrders({ paused, pausedWithAll, attention, queue, outgoing }: Session): boolean {
  const hasMessages = Object.keys(queue).length > 0 || (!!outgoing && !isAutomatic(outgoing.message));
  return hasMessages || (paused && !pausedWithAll) || attention?.kind === 'blocked';
}

function wordsOf(title = ''): string {
  return title
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\p{P}\s]/gu, '');
}

export function holdAsLookalike(tx: Transaction, earlier: Session[]): void {
  tx.session.lookalikes = earlier.map(({ token }) => token);
  tx.session.paused ||= earlier.some(({ paused }) => paused);
  block(tx, LOOKALIKE, JOINING[tx.language].held);
}

export function keepApart(tx: Transaction): void {
  const { attention, pausedWithAll } = tx.session;
  tx.session.lookalikes = undefined;
  if (attention?.cause !== LOOKALIKE) return;
  setPaused(tx, false);
  if (pausedWithAll) pauseWithAll(tx);
}

export function requireJoinable(later: Session, earlier: Session): void {
  for (const each of [later, earlier]) requireLive(each);
  if (later.token === earlier.token)
    throw fieldError('into', { en: 'must be another chat', zh: '必须是另一个对话' });
  if (later.focus)
    throw new ApiError(409, 'has_goal', {
      en: 'The later chat has a goal or a checklist. Cancel that first.',
      zh: '较晚的对话有目标或需求清单，请先取消。',
    });
  if (pendingMessages(later).length + pendingMessages(earlier).length > LIMITS.queuedMessages)
    throw new ApiError(429, 'queue_full', {
      en: `Together they pass the limit of ${LIMITS.queuedMessages} queued messages.`,
      zh: `两者合计超过了 ${LIMITS.queuedMessages} 条排队消息的上限。`,
    });
}

/** The earlier session, with all that it has, takes over the later one's agent, `history` and queue. */
export function takeOver(tx: Transaction, later: Session, history: Message[]): void {
  const { session } = tx;
  if (session.serverId !== later.serverId) doubtOutgoing(session);
  settleByNextWait(tx, { renewalOnly: false, repeatsReport: false });
  tx.history.push(...history);
  addNote(tx, 'joined', JOINING[tx.language].tookOver);
  takeAttention(session, later);
  takeMessages(tx, later);

  const { client, serverId, isRemote, conversation, hooks, agentTitle, lastContactAt } = later;
  Object.assign(session, { client, serverId, isRemote, conversation, hooks, agentTitle, lastContactAt });
  Object.assign(session, { conflict: undefined, archived: undefined, idleSince: undefined });
  session.workspace ??= later.workspace;
  session.report = later.report ?? session.report;
  session.checkpoint = later.checkpoint ?? session.checkpoint;
  spentOf(session).rounds += spentOf(later).rounds;
  session.joinedTokens = [...(session.joinedTokens ?? []), ...(later.joinedTokens ?? []), later.token];
  enterState(tx, later.dialogueState, later.offReason);
  noteResumed(tx);
}

/** The later session has given all it had to the earlier. */
export function closeAsJoined(tx: Transaction): void {
  const { session } = tx;
  enterState(tx, 'ENDED');
  Object.assign(session, { queue: {}, outgoing: undefined, attention: null, paused: false, archived: true });
  Object.assign(session, { conversation: undefined, lookalikes: undefined, joinedTokens: undefined });
  addNote(tx, 'joined', JOINING[tx.language].closed);
}

/** Whatever held either of them back holds, but for the wait for this very choice. */
function takeAttention(session: Session, later: Session): void {
  if (later.attention?.cause === LOOKALIKE) return;
  session.paused ||= later.paused;
  const open = session.attention?.kind;
  if (!later.attention || (open && later.attention.kind === 'done')) return;
  session.paused ||= open === 'blocked';
  session.attention = later.attention;
}

function takeMessages({ session, newId }: Transaction, later: Session): void {
  const own = inOrder(session);
  const lastRank = Math.max(0, ...own.map(({ rank }) => rank));
  // Senders choose ids, which are unique only within a session.
  const moved = <Entry extends { message: Message; rank: number }>(entry: Entry): Entry => ({
    ...entry,
    rank: lastRank + entry.rank,
    message: own.some(({ message }) => message.id === entry.message.id)
      ? { ...entry.message, id: newId() }
      : entry.message,
  });
  for (const entry of inOrder(later)) putInQueue(session, moved(entry));
  session.outgoing = later.outgoing && moved(later.outgoing);
}
