import { RUN_AGENTS } from '../../core/runs/run.ts';
import type { OffReason, Session } from '../../core/session/session.ts';

export const CLIENT_OF_AGENT = { claude: 'claude', codex: 'codex', 'cursor-agent': 'cursor-cli' };

/** Silence alone is not enough: two agents must never work in one conversation. */
const TURN_IS_OVER: (OffReason | undefined)[] = [
  'turn-ended',
  'client-left',
  'stopped',
  'released',
  'idle-limit',
];

/** How to go on with a session's conversation headless, if that can be done. */
export function resumeWith({ dialogueState, offReason, client, conversation, workspace }: Session) {
  const agent = RUN_AGENTS.find((each) => CLIENT_OF_AGENT[each] === client);
  const isOver = dialogueState === 'OFF' && TURN_IS_OVER.includes(offReason);
  if (!agent || !isOver || !conversation?.trusted || !workspace) return undefined;
  return { agent, folder: workspace, conversationId: conversation.id };
}
