// What state a session is in, and how signs of life change it.
import { NOTES } from '../wording/notes.ts';
import { doubtOutgoing } from './receipts.ts';
import type { Attention, OffReason, Session } from './session.ts';
import { addNote, enterState, type RuleContext, type Transaction } from './transaction.ts';

/** A tool whose end we never hear of, as after the person's Esc, must not look alive for ever. */
const LONGEST_TOOL_MS = 6 * 60 * 60_000;

export function isLive({ dialogueState }: Session): boolean {
  return dialogueState !== 'ENDED';
}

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
  tx.session.roundPaid = undefined;
  if (reason !== 'resting') addNote(tx, 'off', NOTES[tx.language].off[reason]);
}

/** Its MCP server has gone. A result that was written just before may never have been read. */
export function noteClientLeft(tx: Transaction): void {
  doubtOutgoing(tx.session);
  goOff(tx, 'client-left');
}

/** When a session with no open wait counts as OFF, unless it shows a sign of life first. */
export function silentAt(session: Session, { settings }: RuleContext): number | undefined {
  if (!isOccupied(session) || session.request) return undefined;
  return (
    session.lastContactAt + Math.max(settings.offAfterMs, session.hooks?.toolsRunning ? LONGEST_TOOL_MS : 0)
  );
}

/** Nothing automatic may happen until the person resumes it. */
export function isPausedOrBlocked(session: Session | undefined): boolean {
  return !!session?.paused || session?.attention?.kind === 'blocked';
}

/** The session as it will stand once the person's queued message has gone out. */
export function onceResumed({
  paused,
  attention,
  resumedBy,
}: Session): Pick<Session, 'paused' | 'attention'> {
  if (!resumedBy?.length) return { paused, attention };
  return { paused: false, attention: attention?.kind === 'question' ? attention : null };
}

export function openQuestion({ attention }: Pick<Session, 'attention'>): Attention | undefined {
  return attention?.kind === 'question' ? attention : undefined;
}

/** The id of a `done` that awaits its verdict. Whatever reaches the agent first makes it void. */
export function openClaim({ focus, report, outgoing }: Session): string | undefined {
  return focus && report?.fresh && !outgoing ? report.claim : undefined;
}

/** The prefix of each session's log of moments, from which the morning report draws its timeline. */
export const TIMELINE_LOG = 'timeline-';

export type Phase = 'working' | 'idle' | 'needed' | 'done' | 'limited' | 'off' | 'ended';

export interface Moment {
  at: number;
  phase: Phase;
  /** All that the session had used by then. */
  tokens?: number;
  startsRound?: boolean;
}

export function momentOf(session: Session, at: number): Moment {
  return { at, phase: phaseOf(session), tokens: session.totalTokens };
}

/** What a change adds to the timeline: a new phase, or a new round of a session whose tokens are counted. */
export function momentAfter(before: Session | undefined, after: Session, at: number): Moment | undefined {
  const isHanded = !!after.outgoing && after.outgoing.callId !== before?.outgoing?.callId;
  const startsRound = (isHanded && after.totalTokens !== undefined) || undefined;
  const isNews = startsRound || !before || phaseOf(before) !== phaseOf(after);
  return isNews ? { ...momentOf(after, at), startsRound } : undefined;
}

/** The short wait for an automatic message is part of the work. */
function phaseOf(session: Session): Phase {
  const { dialogueState, offReason, attention, failure, request, paused, config, report } = session;
  if (session.run === 'merging') return 'working';
  if (dialogueState === 'ENDED') return 'ended';
  if (request) return 'needed';
  if (offReason === 'failed' && failure?.kind === 'limit') return 'limited';
  if (offReason === 'not-started' || session.run === 'queued') return 'idle';
  if (dialogueState === 'OFF' && offReason !== 'resting') return 'off';
  if (dialogueState === 'WORKING' || openClaim(session)) return 'working';
  if (attention) return attention.kind === 'done' ? 'done' : 'needed';
  if (paused || report?.sleeps) return 'idle';
  return config.sessionAutoContinue ? 'working' : 'needed';
}
