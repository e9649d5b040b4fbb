import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Suggestion } from '../../core/api/goals.ts';
import type { Floor } from '../../core/goals/goal.ts';
import { readTextFile } from '../../host/text.ts';
import { findFiles } from '../kit/find-files.ts';

const TEST_FOLDERS = /^(tests?|spec|__tests__|e2e)$/i;
const TEST_SETTINGS =
  /^((vitest|jest|playwright)\.config\.\w+|\.mocharc.*|pytest\.ini|tox\.ini|conftest\.py)$/;
const TEST_FILES: [RegExp, string][] = [
  [/\.test\.\w+$/, '**/*.test.*'],
  [/\.spec\.\w+$/, '**/*.spec.*'],
  [/_test\.go$/, '**/*_test.go'],
  [/^test_.*\.py$/, '**/test_*.py'],
];

/** How each runner prints the count of the tests that passed. */
const PASSED: [RegExp, string][] = [
  [/node\b.*--test/, '^(?:#|ℹ) pass (\\d+)'],
  [/vitest|jest/, '^[ \\t]*Tests:?\\s.*?(\\d+) passed'],
  [/mocha/, '(\\d+) passing'],
  [/pytest/, '(\\d+) passed'],
];

/** By the file that marks a kind of project: its test command. */
const PROJECTS: [RegExp, string][] = [
  [/^(pyproject\.toml|pytest\.ini|setup\.py|tox\.ini)$/, 'pytest'],
  [/^Cargo\.toml$/, 'cargo test'],
  [/^go\.mod$/, 'go test ./...'],
  [/^pom\.xml$/, 'mvn test'],
  [/^gradlew$/, './gradlew test'],
];

/** What a goal in this project would probably be checked by, from its files alone. */
export async function suggestFor(workspace: string): Promise<Suggestion> {
  const names = await readdir(workspace).catch((): string[] => []);
  const script = await testScriptOf(workspace);
  const manager = names.includes('pnpm-lock.yaml') ? 'pnpm' : names.includes('yarn.lock') ? 'yarn' : 'npm';
  const others = PROJECTS.filter(([mark]) => names.some((name) => mark.test(name))).map(
    ([, command]) => command,
  );
  const verify = [...(script ? [`${manager} test`] : []), ...others];

  const seen = new Set<string>();
  await findFiles(workspace, 3, (name) => {
    for (const [mark, glob] of TEST_FILES) if (mark.test(name)) seen.add(glob);
    return false;
  });
  const protect = [
    ...names.filter((name) => TEST_FOLDERS.test(name)).map((name) => `${name}/**`),
    ...seen,
    ...(script ? ['package.json'] : []),
    ...names.filter((name) => TEST_SETTINGS.test(name)),
  ];
  return { verify, protect, allow: [], floors: floorsFor(script ?? others[0] ?? '') };
}

function floorsFor(script: string): Floor[] {
  const passed = PASSED.find(([runner]) => runner.test(script))?.[1];
  const hasCoverage = /coverage|\b(c8|nyc)\b/.test(script);
  return [
    ...(passed ? [{ name: 'tests passed', pattern: passed }] : []),
    ...(hasCoverage ? [{ name: 'coverage', pattern: '[Aa]ll files\\s*\\|\\s*([\\d.]+)' }] : []),
  ];
}

async function testScriptOf(workspace: string): Promise<string | undefined> {
  try {
    const script: unknown = JSON.parse(await readTextFile(join(workspace, 'package.json'))).scripts?.test;
    return typeof script === 'string' && !script.includes('no test specified') ? script : undefined;
  } catch {
    return undefined;
  }
}
