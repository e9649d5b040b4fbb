import type { Message } from '../session/message.ts';
import type { Attempt } from './goal.ts';

const EXCERPT_CHARS = 160;

type Excerpt = Pick<Message, 'id' | 'source' | 'text' | 'status'>;

/** One automatic round, and the messages on either side of it. */
export interface AuditEntry {
  round: number;
  at: number;
  /** What was sent: the mode's step, a verifier's result or a trigger's event. */
  sent: Excerpt;
  /** The report that it answered. An event answers none: it is its own cause. */
  cause?: Excerpt;
  /** The person's message or the event that began the work which this round carries on. */
  origin?: Excerpt;
  attempt?: Attempt;
  /** What the agent reported of it. */
  result?: Excerpt;
}

/** `messages` are oldest first, and the entries newest first. */
export function auditTrail(messages: Message[], attempts: Attempt[]): AuditEntry[] {
  const entries: AuditEntry[] = [];
  let report: Excerpt | undefined;
  let origin: Excerpt | undefined;
  for (const { id, source, text, status, round, at, state, note } of messages) {
    if (state === 'withdrawn' || state === 'queued') continue;
    const excerpt = { id, source, status, text: text.slice(0, EXCERPT_CHARS).replace(/\s+/g, ' ') };
    if (source === 'user' || source === 'script' || source === 'event' || note === 'goal') origin = excerpt;
    if (source === 'agent') {
      report = excerpt;
      const last = entries.at(-1);
      if (last && last.round === round) last.result ??= excerpt;
    } else if (round !== undefined) {
      const attempt = attempts.find(({ messageId }) => messageId === id);
      const causes = source === 'event' ? {} : { cause: report, origin };
      entries.push({ round, at, sent: excerpt, attempt, ...causes });
    }
  }
  return entries.reverse();
}
