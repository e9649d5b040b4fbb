// Reading what a goal's commands print: the useful end, the floors' numbers, and how many tests ran (a skipped
// test did not).
import type { FallenFloor, Floor } from './goal.ts';

const END_CHARS = 4000;
const EARLIER_LINES = 15;
const LINE_CHARS = 200;
const FAILURE = /^\s*(not ok\b|✖|✗|×|●|FAIL|--- FAIL|E {3}|\w*Error\b|error(\[|:| TS))|: error\b/;

/** The end of a program's output, led by the lines before it that name a failure. */
export function usefulEnd(output: string): string {
  const text = output.trim();
  if (text.length <= END_CHARS) return text;
  const cut = text.length - END_CHARS;
  const lineStart = text.indexOf('\n', cut) + 1;
  const start = lineStart > 0 && lineStart - cut < END_CHARS / 2 ? lineStart : cut;
  const earlier = text.slice(0, start).split('\n');
  const failures = earlier.map((line) => line.slice(0, LINE_CHARS)).filter((line) => FAILURE.test(line));
  return [...failures.slice(0, EARLIER_LINES), '…', text.slice(start)].join('\n');
}

export function readNumber({ pattern }: Floor, output: string): number | null {
  const found = [...output.matchAll(new RegExp(pattern, 'gm'))].at(-1)?.[1];
  const value = Number.parseFloat(found?.replace(/,(?=\d{3})/g, '') ?? '');
  return Number.isFinite(value) ? value : null;
}

export function fallenFloors(floors: Floor[], values: (number | null)[]): FallenFloor[] {
  return floors
    .map(({ name, min = 0 }, place) => ({ name, min, value: values[place] ?? null }))
    .filter(({ min, value }) => value === null || value < min);
}

const SUMMARY_CHARS = 300;
/** What pnpm and Turborepo put before each line of a package. */
const PACKAGE_PREFIX = /^\S+[ :]test\S*: /;

/** Jest, Vitest, Mocha, Playwright, Bun, Deno, pytest and Cargo: a list such as `1 failed, 2 passed`. */
const TALLY =
  /^(?:=+ |Tests:? +|test result: \w+\. |(?:ok|FAILED) \| )?((?:\d+ [a-z]+(?: [a-z]+)??(?:[,;] | \| |(?= in | \(|$)))+)(?:$| ?\(| in \d|finished in)/;
/** Node reports a file as one test when it heard of none in it. */
const NODE_FILE = /^(?:(ok|not ok) \d+ - |(✔) )(.+\.[cm]?[jt]s)(?: \([\d.]+ms\))?$/;

/** Each gives what its line adds to the count. */
const SUMMARIES: [RegExp, (...numbers: number[]) => number][] = [
  [/^[#ℹ] (?:pass|fail|cancelled) +(\d+)$/, (count = 0) => count],
  [/^(?:=+ )?no tests ran in /, () => 0],
  // unittest
  [/^Ran (\d+) tests? in /, (count = 0) => count],
  [/^(?:OK|FAILED) \(.*skipped=(\d+)/, (skipped = 0) => -skipped],
  // go test -v
  [/^=== RUN /, () => 1],
  [/^--- SKIP: /, () => -1],
  // RSpec, Jasmine, ExUnit, Bats and Minitest
  [
    /^(\d+) (?:examples?|specs?|tests?|runs), .*?failures?(?:.*?, (\d+) (?:pending|skip))?/,
    (all = 0, skipped = 0) => all - skipped,
  ],
  // Maven, PHPUnit and dotnet
  [/^(?:\[\w+\] )?Tests run: (\d+), .*Skipped: (\d+)$/, (all = 0, skipped = 0) => all - skipped],
  [
    /^(?:OK \(|Tests: )(\d+)(?: tests?, |, Assertions)(?:.*Skipped: (\d+))?/,
    (all = 0, skipped = 0) => all - skipped,
  ],
  [/^(?:Passed|Failed)! +- Failed: +(\d+), Passed: +(\d+)/, (failed = 0, passed = 0) => failed + passed],
];

export interface TestCount {
  /** Undefined when the output has no summary. */
  tests?: number;
  /** Files that passed without reporting any test. */
  silentFiles: string[];
}

/** Adds a piece of output to the count of what came before it. */
export function countTests(output: string, earlier: TestCount = { silentFiles: [] }): TestCount {
  let { tests } = earlier;
  const silentFiles = [...earlier.silentFiles];
  for (const whole of output.split('\n')) {
    if (whole.length > SUMMARY_CHARS || !/\d|RUN/.test(whole)) continue;
    const line = whole.replace(PACKAGE_PREFIX, '').trim();
    const [, verdict, tick, file] = NODE_FILE.exec(whole) ?? [];
    if (file && (verdict === 'ok' || tick)) silentFiles.push(file);
    const added = countIn(line);
    if (added !== undefined) tests = (tests ?? 0) + added;
  }
  return { tests, silentFiles };
}

function countIn(line: string): number | undefined {
  for (const [summary, count] of SUMMARIES) {
    const found = summary.exec(line);
    if (found) return count(...found.slice(1).map((number) => Number(number ?? 0)));
  }
  const tally = TALLY.exec(line)?.[1];
  if (!tally || !/pass|fail|skipped|deselected|total|errors? in /.test(line)) return undefined;
  const sum = (word: string): number =>
    [...tally.matchAll(new RegExp(`(\\d+) ${word}`, 'g'))].reduce((all, [, count]) => all + Number(count), 0);
  // An error of pytest's may belong to a test that has been counted already.
  return Math.max(sum('(?:pass|fail|flaky)'), sum('error'));
}
