import { freshProgress } from './breakers.ts';
import type { Session } from './session.ts';
import { openQuestion } from './state.ts';
import { type RuleContext, spentOf } from './transaction.ts';

export type NewSession = Pick<Session, 'token' | 'title'> & Partial<Session>;

/** A session that no agent has joined yet. */
export function createSession(fields: NewSession, { now, day, settings }: RuleContext): Session {
  const { continueMode, sessionAutoContinue, timedReplyIntervalMs, autoContinueDelayMs } = settings;
  const { maxRounds, maxMinutes, maxTokens } = settings;
  return {
    createdAt: now,
    planLabel: null,
    workspace: null,
    client: null,
    dialogueState: 'OFF',
    offReason: 'not-started',
    stateSince: now,
    lastContactAt: now,
    paused: false,
    attention: null,
    config: { continueMode, sessionAutoContinue, timedReplyIntervalMs, autoContinueDelayMs },
    budget: { maxRounds, maxMinutes, maxTokens },
    stretch: { startedAt: now, rounds: 0 },
    totalRounds: 0,
    step: 0,
    continueAsked: false,
    queue: {},
    idleCalls: 0,
    renewals: { day, count: 0 },
    progress: freshProgress(),
    ...fields,
  };
}

/** A new session, which starts paused under Pause all. */
export function startSession(fields: NewSession, context: RuleContext): Session {
  const pause = context.settings.allPaused && !fields.paused && { paused: true, pausedWithAll: true };
  const session = createSession({ ...fields, ...pause }, context);
  if (session.paused) session.pausedWithAll ??= false;
  return session;
}

/** A new plan goes on spending from where its conversation stands, or an agent could start afresh at will. */
export function inheritedLimits(session: Session): Partial<Session> {
  const needsPerson = session.attention?.kind === 'blocked' || !!openQuestion(session);
  return {
    paused: session.paused || needsPerson,
    pausedWithAll: needsPerson ? undefined : session.pausedWithAll,
    budget: session.budget,
    stretch: spentOf(session),
  };
}

/** Keeps the history of a retired session in reach, even if its record cannot be read. */
export function placeholderSession(
  { token, title, lastContactAt, archivedByAge }: NewSession & Pick<Session, 'lastContactAt'>,
  context: RuleContext,
): Session {
  const times = { createdAt: lastContactAt, stateSince: lastContactAt, lastContactAt };
  const fields = { token, title, archived: true, archivedByAge, offReason: undefined, ...times };
  return createSession({ ...fields, dialogueState: 'ENDED' }, context);
}
