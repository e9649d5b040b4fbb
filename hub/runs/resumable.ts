import { clientById } from '../../clients/clients.ts';
import type { OffReason, Session } from '../../core/session/session.ts';

/** Silence alone is not enough: two agents must never work in one conversation. */
const TURN_IS_OVER: OffReason[] = [
  'turn-ended',
  'failed',
  'resting',
  'cleared',
  'client-left',
  'stopped',
  'released',
  'idle-limit',
];

/** How to go on with a session's conversation headless, if that can be done. */
export function resumeWith(session: Session) {
  const { dialogueState, offReason, client, conversation, workspace, wakeable } = session;
  const agent = clientById(client ?? '').headless?.agent;
  const isOver = dialogueState === 'OFF' && offReason && TURN_IS_OVER.includes(offReason);
  if (!agent || !isOver || wakeable || !conversation?.trusted || !workspace) return undefined;
  return { agent, folder: workspace, conversationId: conversation.id };
}
