import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Suggestion } from '../../core/api/goals.ts';
import type { Floor } from '../../core/goals/goal.ts';
import { readTextFile } from '../../host/text.ts';

const COVERAGE: Floor = { name: 'coverage', pattern: '[Aa]ll files\\s*\\|\\s*([\\d.]+)' };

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
  const hasCoverage = /coverage|\b(c8|nyc)\b/.test(script ?? '');
  return { verify, floors: hasCoverage ? [COVERAGE] : [] };
}

async function testScriptOf(workspace: string): Promise<string | undefined> {
  try {
    const script: unknown = JSON.parse(await readTextFile(join(workspace, 'package.json'))).scripts?.test;
    return typeof script === 'string' && !script.includes('no test specified') ? script : undefined;
  } catch {
    return undefined;
  }
}
