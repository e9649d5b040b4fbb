// What follows from a goal and its session: its state, what it has spent, and the numbers that must not fall.

import { ApiError } from '../errors.ts';
import type { Session } from '../session/session.ts';
import { onceResumed, openClaim } from '../session/state.ts';
import { spentOf } from '../session/transaction.ts';
import type { Floor, Goal, GoalSpec, Protection } from './goal.ts';

export type GoalState =
  'idle' | 'triggered' | 'running' | 'verifying' | 'retrying' | 'completed' | 'blocked' | 'failed';

/** Derived, so that a goal can never disagree with its session about being blocked. */
export function stateOf(
  goal: Goal | undefined,
  session: Session,
): { state: GoalState; reason: string | null } {
  if (!goal) return { state: 'idle', reason: null };
  if (goal.end) return { state: goal.end.state, reason: goal.end.reason };
  const { attention } = onceResumed(session);
  if (attention?.kind === 'blocked') return { state: 'blocked', reason: attention.reason };
  if (claimToVerify(session)) return { state: 'verifying', reason: null };
  if (goal.failures > 0) return { state: 'retrying', reason: null };
  return { state: session.focus?.unheard ? 'triggered' : 'running', reason: null };
}

/** The claim that should be under verification now. After Stop, none is. */
export function claimToVerify(session: Session): string | undefined {
  const isHeld = session.paused || session.attention !== null || session.dialogueState === 'ENDED';
  return isHeld ? undefined : openClaim(session);
}

/** Adds what a change of the session has spent. Its own counters start afresh whenever the person speaks. */
export function addSpending(spent: Goal['spent'], before: Session, after: Session): Goal['spent'] {
  const grown = (name: 'tokens' | 'costUsd'): number | undefined => {
    const now = spentOf(after)[name];
    return now === undefined
      ? spent[name]
      : (spent[name] ?? 0) + Math.max(0, now - (spentOf(before)[name] ?? 0));
  };
  const rounds = spent.rounds + after.totalRounds - before.totalRounds;
  return { rounds, tokens: grown('tokens'), costUsd: grown('costUsd') };
}

function totalTests(protection: Protection | undefined): number | undefined {
  const counts = protection?.counts.flatMap(({ tests }) => tests ?? []) ?? [];
  return counts.length > 0 ? counts.reduce((sum, tests) => sum + tests) : undefined;
}

export function protectionSummary(protection: Protection): { reached: string[]; tests?: number } {
  const own = [...protection.files, ...protection.tests].filter((path) => !path.includes('node_modules/'));
  return { reached: own, tests: totalTests(protection) };
}

/** For a change of goal that says nothing of floors: those whose numbers are still printed. */
export function floorsKept(earlier: Goal | undefined, { verify }: GoalSpec): Floor[] {
  const stillRuns = earlier?.spec.verify.every((old) =>
    verify.some(({ command }) => command === old.command),
  );
  return earlier?.spec.floors.filter(({ command }) => command || stillRuns) ?? [];
}

type Numbers = Pick<Goal, 'spec' | 'protection'>;

/** Such as `tests 2 → 1`. */
export function changedNumbers(before: Numbers, after: Numbers): string[] {
  const numbers = [
    { name: 'tests', was: totalTests(before.protection), is: totalTests(after.protection) },
    ...before.spec.floors.map(({ name, min }, at) => ({ name, was: min, is: after.spec.floors[at]?.min })),
  ];
  return numbers
    .filter(({ was, is }) => was !== is)
    .map(({ name, was, is }) => `${name} ${was ?? '?'} → ${is ?? '?'}`);
}

/** A folder of the same name on this machine is another copy, and says nothing of the agent's work. */
export function requireLocal({ isRemote }: Session): void {
  if (!isRemote) return;
  throw new ApiError(409, 'remote_workspace', {
    en: 'This agent is on another machine, so the hub cannot see its files. For a goal or a checklist, run the hub beside the agent.',
    zh: '这个 Agent 在另一台机器上，Hub 看不到它的文件。要使用目标或清单，请在 Agent 所在的机器上运行 Hub。',
  });
}
