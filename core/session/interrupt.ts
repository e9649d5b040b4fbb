// The person's Interrupt: a pause that also refuses the agent's tools, until it waits or is resumed.
import type { HookAnswer, HookEvent } from '../api/hooks.ts';
import { INTERRUPTED } from '../wording/activity.ts';
import { setPaused } from './person.ts';
import { goOff, onceResumed } from './state.ts';
import type { Transaction } from './transaction.ts';

export function askInterrupt(tx: Transaction): void {
  setPaused(tx, true);
  if (tx.session.paused && tx.session.dialogueState !== 'WAITING') tx.session.interrupted = true;
}

/** Nothing, for an event that is to be handled as usual. `endsTurn`: the client obeys by ending the turn. */
export function enforceInterrupt(
  tx: Transaction,
  event: HookEvent,
  endsTurn: boolean,
): HookAnswer | undefined {
  const { session } = tx;
  if (!session.interrupted) return undefined;
  const staysPaused = onceResumed(session).paused;
  if (session.dialogueState === 'OFF' && !staysPaused) {
    // It has stopped, and the person's next message has woken it.
    delete session.interrupted;
    return undefined;
  }
  // It did as it was told, which is no reason to call the person.
  if (event.kind === 'stop' && !event.subagent && staysPaused) goOff(tx, 'stopped');
  if ((event.kind !== 'before-tool' && event.kind !== 'after-tool') || event.chatTool) return undefined;
  if (event.kind === 'after-tool' && !endsTurn) return undefined;
  // No stop hook follows a turn that is ended in this way.
  if (endsTurn && !event.subagent) {
    if (session.hooks) session.hooks.toolsRunning = 0;
    goOff(tx, 'stopped');
  }
  return { interrupt: INTERRUPTED[tx.language] };
}
