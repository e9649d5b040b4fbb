// A goal's default protection, as the person is told of it.
import type { Goal, Protection } from './goal.ts';

function totalTests(protection: Protection | undefined): number | undefined {
  const counts = protection?.counts.flatMap(({ tests }) => tests ?? []) ?? [];
  return counts.length > 0 ? counts.reduce((sum, tests) => sum + tests) : undefined;
}

export function summaryOf(protection: Protection): { reached: string[]; tests?: number } {
  const own = [...protection.files, ...protection.tests].filter((path) => !path.includes('node_modules/'));
  return { reached: own, tests: totalTests(protection) };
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
