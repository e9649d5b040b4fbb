import type { Session } from './session.ts';
import type { RuleContext } from './transaction.ts';

export type NewSession = Pick<Session, 'token' | 'title'> & Partial<Session>;

export function freshProgress(): Session['progress'] {
  return { roundOpen: false, inspected: false, fingerprint: null, sameRounds: 0, unchangedRounds: 0 };
}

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
