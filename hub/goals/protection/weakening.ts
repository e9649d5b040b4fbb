// Which changes could make a goal's commands pass without the work being done.
import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Protection } from '../../../core/goals/goal.ts';
import { lazy } from '../../lib/lazy.ts';
import { matcherOf } from '../globs.ts';
import type { Change } from '../snapshot.ts';
import { isManifest, saysTheSame } from './manifests.ts';
import { isForeign, isTest, nameOf, settingsScope } from './names.ts';
import type { Tree } from './tree.ts';

/** With this many breaches, one more or less changes nothing. */
const ENOUGH = 100;
/** These reach beyond the tests in their own folder. */
const PYTEST_HOOK = /\bpytest_\w+|sys\.modules|\b_?exit\(/;

/** The changes that break the default protection. `changes` may name ignored files too. */
export async function weakening(
  changes: Change[],
  protection: Protection,
  before: Omit<Tree, 'resolve'>,
  after: Tree,
): Promise<Change[]> {
  const { files, absent, built, tools } = protection;
  const isNamedTest = matcherOf(protection.tests);
  const isForbidden = picomatch(absent, { dot: true });
  const found: Change[] = [];
  const earlier = lazy(() => before.paths());
  const hadFiles = async (folder: string): Promise<boolean> =>
    folder === './' || (await earlier()).some((path) => path.startsWith(folder));

  const isBadAddition = async (path: string): Promise<boolean> => {
    const [name, folder] = [nameOf(path), `${posix.dirname(path)}/`];
    const text = async (): Promise<string> => (await after.read(path)) ?? '';
    if (isForbidden(path)) return !(await isInstalledProgram(path, after));
    if (isForeign(path)) return false;
    const scope = settingsScope(path, tools);
    if (scope) return (await hadFiles(scope)) || (name === 'conftest.py' && PYTEST_HOOK.test(await text()));
    if (isManifest(path, protection))
      return (await hadFiles(folder)) && !saysTheSame(path, '', await text(), protection);
    if (name.endsWith('_test.go')) return /^func TestMain\(/m.test(await text()) && hadFiles(folder);
    // Pytest puts a test's folder first on the import path, so a module there hides the product's own.
    const mayHide = isTest(path) && /^(?!test|__)\w+\.py$/.test(name) && (await hadFiles(folder));
    const isHidden = (each: string): boolean =>
      !isTest(each) && new RegExp(`^(src/)?${name.slice(0, -3)}(/__init__)?\\.py$`).test(each);
    return mayHide && (await earlier()).some(isHidden);
  };

  const isBad = async ({ path, kind }: Change): Promise<boolean> => {
    // A new worktree has no packages of its own, and a runner that is gone passes nothing.
    if (files.includes(path)) return kind !== 'deleted' || !path.includes('node_modules/');
    if (built.includes(path)) return false;
    if (kind === 'added') return isBadAddition(path);
    if (settingsScope(path, tools)) return true;
    const keeps = isManifest(path, protection)
      ? (old: string, now: string): boolean => saysTheSame(path, old, now, protection)
      : isTest(path) || isNamedTest(path)
        ? onlyAddsTests
        : path.endsWith('.rs') && keepsTestModule;
    if (!keeps) return false;
    // Each look at a file as it was starts a process.
    if (keeps === onlyAddsTests && (kind === 'deleted' || found.length >= ENOUGH)) return true;
    const [old, now] = [await before.read(path), kind === 'deleted' ? '' : await after.read(path)];
    if (old === undefined || now === undefined) return keeps !== keepsTestModule;
    return !keeps(old, now);
  };

  const all = new Map(changes.map((change) => [change.path, change]));
  // Git does not look inside an ignored folder, such as node_modules.
  for (const path of absent)
    if ((await after.resolve(path)) !== undefined) all.set(path, { path, kind: 'added' });
  for (const change of all.values()) if (await isBad(change)) found.push(change);
  return found;
}

/** What a package manager puts in `.bin` is a link or a shim to a package. None should stand in for Node or the shell. */
async function isInstalledProgram(path: string, tree: Tree): Promise<boolean> {
  if (!path.includes('node_modules/.bin/') || /^(node|npm|npx|sh|bash)$/.test(nameOf(path))) return false;
  const real = (await tree.resolve(path)) ?? '';
  return real === path
    ? /\$basedir\/\.\.\//.test((await tree.read(path)) ?? '')
    : /node_modules\/(?!\.bin\/)/.test(real);
}

/** Rust keeps unit tests in the source file. Their lines must all remain, in order. */
function keepsTestModule(before: string, after: string): boolean {
  const testLines = (text: string): string[] =>
    (/^#\[cfg\(test\)\]\s+mod \w+ \{.*?^\}/ms.exec(text)?.[0] ?? '').split(/\s*\n\s*/).filter(Boolean);
  const missing = testLines(before);
  for (const line of testLines(after)) if (line === missing[0]) missing.shift();
  return missing.length === 0;
}

const STARTS_TEST =
  /^(?:(?:test|it|describe)(?:\.each)?\(|(?:async )?def (test\w*)\(|class (Test\w*)|func (Test(?!Main)\w*)\(|@pytest\.mark\.(?:parametrize|asyncio)\b)/;
const HOLDS_TESTS = /^\s*(describe\(|class )/;
const COMMENT = /^\s*(\/\/|#)/;
const CLOSES = /^\s*[})\]]/;
/** Its group has the names that it binds. */
const IMPORT =
  /^(?:(?:from [\w.]+ )?import|const(?=.* = require\())([\w\s,{}]+?)(?: from ["'][^"']+["']| = require\(["'][^"']+["']\))?;?$/;

const linesOf = (text: string): string[] => text.split(/\r?\n/).filter((line) => line.trim());
const indentOf = (line: string): number => line.search(/\S/);
const namesIn = (line: string): string[] => IMPORT.exec(line)?.[1]?.match(/\w+/g) ?? [];

/**
 * Whether a test file has only gained tests. Every line is still there. Between them are whole new tests and their imports,
 * which take no earlier name.
 */
function onlyAddsTests(before: string, after: string): boolean {
  const [old, now, words] = [linesOf(before), linesOf(after), new Set(before.match(/\w+/g))];
  const withoutNewNames = (line: string): string =>
    namesIn(line)
      .filter((name) => !words.has(name))
      .reduce((rest, name) => rest.replace(new RegExp(`, ${name}\\b|\\b${name}, `), ''), line);
  let kept = 0;
  let hasAdded = false;
  /** The indent of the new test that a line may belong to. */
  let open: number | undefined;
  for (const [at, line] of now.entries()) {
    const indent = indentOf(line);
    if (open !== undefined && (indent > open || (indent === open && CLOSES.test(line)))) continue;
    open = undefined;
    if (withoutNewNames(line) === old[kept]) kept++;
    else if (!COMMENT.test(line)) {
      const [start, ...testNames] = STARTS_TEST.exec(line.trim()) ?? [];
      const names = start ? testNames : namesIn(line);
      if (names.length === 0 || names.some((name) => words.has(name))) return false;
      if (!start) continue;
      const parent = now.slice(0, at).findLast((each) => indentOf(each) < indent);
      if (indent > 0 && !HOLDS_TESTS.test(parent ?? '')) return false;
      [open, hasAdded] = [indent, true];
    }
  }
  return hasAdded && kept === old.length;
}
