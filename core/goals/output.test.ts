import { expect, test } from 'vitest';
import { countTests } from './output.ts';

test.each([
  ['node', '# tests 4\n# suites 1\n# pass 2\n# fail 1\n# cancelled 0\n# skipped 1\n# todo 0', 3],
  ['node, in two packages', 'ℹ pass 2\nℹ fail 0\n\nℹ pass 1\nℹ fail 0', 3],
  ['Vitest', ' Test Files  1 failed | 1 passed (2)\n      Tests  1 failed | 2 passed | 1 skipped (4)', 3],
  ['Vitest under pnpm', 'packages/a test:       Tests  3 passed (3)', 3],
  [
    'Jest',
    'Test Suites: 1 failed, 1 total\nTests:       1 failed, 1 skipped, 2 passed, 4 total\nSnapshots:   2 passed, 2 total',
    3,
  ],
  ['Jest with no test', 'Tests:       0 total', 0],
  ['Mocha', '  2 passing (4ms)\n  1 pending\n  1 failing', 3],
  ['pytest', '======= 1 failed, 2 passed, 1 xfailed, 3 warnings in 0.03s =======', 3],
  ['pytest -q', '3 passed, 1 deselected in 62.01s (0:01:02)', 3],
  ['pytest with a failed teardown', '3 passed, 1 error in 0.01s', 3],
  ['pytest that cannot import', '!!! Interrupted: 1 error during collection !!!\n=== 1 error in 0.1s ===', 1],
  ['unittest', 'Ran 4 tests in 0.001s\n\nFAILED (failures=1, skipped=1)', 3],
  [
    'Cargo',
    'test result: FAILED. 2 passed; 1 failed; 1 ignored; 0 measured; 0 filtered out; finished in 0.00s',
    3,
  ],
  ['go test -v', '=== RUN   TestA\n--- FAIL: TestA (0.00s)\n=== RUN   TestB\n--- SKIP: TestB (0.00s)', 1],
  ['go test', '--- FAIL: TestA (0.00s)\nFAIL\texample.com/a\t0.002s', undefined],
  ['RSpec', '4 examples, 1 failure, 1 pending', 3],
  [
    'Maven',
    '[INFO] Tests run: 4, Failures: 0, Errors: 0, Skipped: 1, Time elapsed: 0.1 s\n[INFO] Tests run: 4, Failures: 0, Errors: 0, Skipped: 1',
    3,
  ],
  [
    'words about tests',
    'expected 3 passed but got 2\n3 failed logins were seen\nFound 2 errors in 1 file.\n2 errors',
    undefined,
  ],
])('the count of %s', (_, output, tests) => {
  expect(countTests(output).tests).toBe(tests);
});
