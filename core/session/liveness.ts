import { NOTES } from '../wording/notes.ts';
import { doubtOutgoing } from './receipts.ts';
import type { OffReason, Session } from './session.ts';
import { addNote, enterState, type RuleContext, type Transaction } from './transaction.ts';

/** A tool whose end we never hear of, as after the person's Esc, must not look alive for ever. */
const LONGEST_TOOL_MS = 6 * 60 * 60_000;

export function isOccupied({ dialogueState }: Session): boolean {
  return dialogueState === 'WAITING' || dialogueState === 'WORKING';
}

export function noteContact(tx: Transaction): void {
  const { session } = tx;
  session.lastContactAt = tx.now;
  if (session.dialogueState === 'ENDED') return;
  session.archived = undefined;
  if (session.dialogueState === 'OFF') enterState(tx, 'WORKING');
}

export function goOff(tx: Transaction, reason: OffReason): void {
  if (!isOccupied(tx.session)) return;
  enterState(tx, 'OFF', reason);
  tx.session.idleSince = undefined;
  addNote(tx, 'off', NOTES[tx.language].off[reason]);
}

/** Its MCP server has gone. A result that was written just before may never have been read. */
export function noteClientLeft(tx: Transaction): void {
  doubtOutgoing(tx.session);
  goOff(tx, 'client-left');
}

/** When a session with no open wait counts as OFF, unless it shows a sign of life first. */
export function silentAt(session: Session, { settings }: RuleContext): number | undefined {
  if (!isOccupied(session)) return undefined;
  return (
    session.lastContactAt + Math.max(settings.offAfterMs, session.hooks?.toolsRunning ? LONGEST_TOOL_MS : 0)
  );
}
