// The one card that the person gets when work is handed back to them.
import type { Language } from '../language.ts';
import type { Session } from '../session/session.ts';
import type { Checklist } from './checklist.ts';
import { attemptCount, type CommandRun, type Goal, type Survey } from './goal.ts';
import { GOAL_NOTES } from './notes.ts';

export interface Card extends Survey {
  /** `unverified`: the checklist is ticked, and no verifier has checked it. */
  outcome: 'completed' | 'unverified' | 'blocked';
  /** The goal, else the session's title. */
  subject: string;
  reason: string;
  /** For a block: `retries`, `tampered`, `floor`, `setup`, `checklist`, `agent`, or a breaker. */
  cause: string | null;
  at: number;
  attempts: number;
  runs: CommandRun[];
  checklist: Pick<Checklist, 'done' | 'total' | 'dropped'> | null;
  elapsedMs: number;
  rounds: number;
  /** Null where the client reports none. */
  tokens: number | null;
  costUsd: number | null;
}

const NO_SURVEY: Survey = { commit: null, files: 0, changes: [], diff: '' };

export function cardOf(
  session: Session,
  goal: Goal | undefined,
  list: Checklist | undefined,
  language: Language,
): Card | null {
  const { attention, stretch } = session;
  const card = (ending: Pick<Card, 'outcome' | 'reason' | 'cause' | 'at'>, about: Goal | undefined): Card => {
    const spent = about?.spent ?? stretch;
    return {
      ...ending,
      ...(about?.survey ?? NO_SURVEY),
      subject: about?.spec.text ?? session.title,
      attempts: about ? attemptCount(about) : 0,
      runs: about?.lastRuns ?? [],
      checklist: list ? { done: list.done, total: list.total, dropped: list.dropped } : null,
      elapsedMs: Math.max(0, ending.at - (about?.setAt ?? stretch.startedAt)),
      rounds: spent.rounds,
      tokens: spent.tokens ?? null,
      costUsd: spent.costUsd ?? null,
    };
  };
  if (attention?.kind === 'blocked') {
    const { reason, cause, since } = attention;
    return card({ outcome: 'blocked', reason, cause, at: since }, goal?.end ? undefined : goal);
  }
  if (attention?.kind === 'done' && attention.cause === 'checklist') {
    const reason = GOAL_NOTES[language].unverified;
    return card({ outcome: 'unverified', reason, cause: null, at: attention.since }, undefined);
  }
  if (goal?.end?.state !== 'completed' || session.focus) return null;
  return card({ outcome: 'completed', reason: goal.end.reason, cause: null, at: goal.end.at }, goal);
}
