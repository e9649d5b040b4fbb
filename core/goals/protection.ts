// What a goal holds the work to: how that is told to the person, and what of it outlasts a change.
import type { Floor, Goal, GoalSpec, Protection } from './goal.ts';

function totalTests(protection: Protection | undefined): number | undefined {
  const counts = protection?.counts.flatMap(({ tests }) => tests ?? []) ?? [];
  return counts.length > 0 ? counts.reduce((sum, tests) => sum + tests) : undefined;
}

export function summaryOf(protection: Protection): { reached: string[]; tests?: number } {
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
