// Files that mix a runner's settings with what honest work changes, such as dependencies and the version.
import { isDeepStrictEqual } from 'node:util';
import { getStaticTOMLValue, parseTOML } from 'toml-eslint-parser';
import { parse as parseYaml } from 'yaml';
import type { Protection } from '../../../core/goals/goal.ts';
import { isRecord } from '../../../core/json.ts';
import { makefileView } from './makefile.ts';
import { isForeign, nameOf } from './names.ts';

/** What a file says about the tests: `fixed` must stay as it is, and the list of `members` may only grow. */
interface View {
  fixed: unknown;
  members?: unknown;
}
type Reader = (text: string, reached: { parts: string[]; tools: string[] }) => View;

const PACKAGE_KEYS = ['jest', 'mocha', 'ava', 'tap', 'c8', 'nyc', 'config', 'wireit'];
const PYTHON_TOOLS = ['pytest', 'tox', 'coverage', 'poe', 'taskipy'];
const SKIPS_TESTS = /skip|exclude|ignoreFailures|FailureIgnore|onlyIf|enabled\s*=|<include>/i;

function at(value: unknown, ...keys: string[]): unknown {
  return keys.reduce((inner, key) => (isRecord(inner) ? inner[key] : undefined), value);
}

const pick = (value: unknown, keys: string[]): unknown[] => keys.map((key) => at(value, key));
const toml = (text: string): unknown => getStaticTOMLValue(parseTOML(text, { tomlVersion: '1.1' }));
const skippingLines: Reader = (text) => ({
  fixed: text.split(/\s*\n\s*/).filter((line) => SKIPS_TESTS.test(line)),
});

const READERS: Record<string, Reader> = {
  'package.json': (text, { parts, tools }) => {
    const json: unknown = JSON.parse(text || '{}');
    const keys = [...PACKAGE_KEYS, ...tools.flatMap((tool) => [tool, `${tool}Config`])];
    return {
      fixed: [pick(at(json, 'scripts'), parts), pick(json, keys)],
      members: at(json, 'workspaces', 'packages') ?? at(json, 'workspaces'),
    };
  },
  'pnpm-workspace.yaml': (text) => {
    const yaml: unknown = parseYaml(text);
    return {
      fixed: pick(yaml, ['scriptShell', 'shellEmulator', 'nodeOptions', 'bail']),
      members: at(yaml, 'packages'),
    };
  },
  'pyproject.toml': (text, { tools }) => {
    const [project, tool] = pick(toml(text), ['project', 'tool']);
    const scripts = [at(tool, 'pdm', 'scripts'), at(tool, 'hatch', 'envs', 'default', 'scripts')];
    return {
      fixed: [pick(tool, [...PYTHON_TOOLS, ...tools]), scripts, at(project, 'entry-points', 'pytest11')],
    };
  },
  'setup.cfg': (text, { tools }) => ({
    fixed: text
      .split(/^(?=\[)/m)
      .filter((section) =>
        [...PYTHON_TOOLS, ...tools].includes(/^\[(?:tool:)?(\w+)/.exec(section)?.[1] ?? ''),
      )
      .map((section) => section.trim().split(/\r?\n/)),
  }),
  'Cargo.toml': (text) => {
    const cargo = toml(text);
    const switches = [
      at(cargo, 'package', 'autotests'),
      pick(at(cargo, 'workspace'), ['default-members', 'exclude']),
    ];
    const targets = [...text.matchAll(/^\s*(test|doctest|harness|required-features)\s*=.*/gm)].map(([line]) =>
      line.trim(),
    );
    return {
      fixed: [switches, targets],
      members: [at(cargo, 'workspace', 'members') ?? [], at(cargo, 'test') ?? []].flat(),
    };
  },
  'pom.xml': skippingLines,
  'build.gradle': skippingLines,
  'build.gradle.kts': skippingLines,
};

const readMakefile: Reader = (text, { parts }) => ({ fixed: makefileView(text, parts) });

function readerOf(path: string, { parts }: Protection): Reader | undefined {
  if (isForeign(path)) return undefined;
  if (Object.hasOwn(READERS, nameOf(path))) return READERS[nameOf(path)];
  return Object.hasOwn(parts, path) ? readMakefile : undefined;
}

export function isManifest(path: string, protection: Protection): boolean {
  return readerOf(path, protection) !== undefined;
}

/** Whether the tests are run as before. A file that does not parse is not known to do that. */
export function saysTheSame(path: string, before: string, after: string, protection: Protection): boolean {
  const reached = { parts: protection.parts[path] ?? [], tools: protection.tools };
  try {
    const [old, now] = [before, after].map((text) => readerOf(path, protection)?.(text, reached));
    const [had, has] = [[old?.members ?? []].flat(), [now?.members ?? []].flat()];
    const isAmong = (list: unknown[], member: unknown): boolean =>
      list.some((each) => isDeepStrictEqual(each, member));
    return (
      isDeepStrictEqual(old?.fixed, now?.fixed) &&
      had.every((member) => isAmong(has, member)) &&
      has.every((member) => isAmong(had, member) || !`${member}`.startsWith('!'))
    );
  } catch {
    return false;
  }
}

/** The scripts of a package.json. */
export function scriptsOf(text: string | undefined): Map<string, string> {
  try {
    const { scripts } = JSON.parse(text ?? '');
    const entries = Object.entries(isRecord(scripts) ? scripts : {});
    return new Map(entries.map(([name, script]) => [name, `${script}`]));
  } catch {
    return new Map();
  }
}
