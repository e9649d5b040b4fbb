// Follows a goal's commands through package scripts, makefiles and scripts, to the files that do the checking.
import { posix } from 'node:path';
import type { Protection } from '../../../core/goals/goal.ts';
import { Findings, matching } from './findings.ts';
import { includesOf, parseMakefile, planFor } from './makefile.ts';
import { scriptsOf } from './manifests.ts';
import {
  isCheck,
  isCode,
  isEntryPoint,
  isExpectedOutput,
  isForeign,
  isSource,
  isTest,
  isTool,
  nameOf,
  settingsScope,
} from './names.ts';
import { stepsOf } from './shell.ts';
import type { Tree } from './tree.ts';

const RUNNER =
  /^(pytest|py\.test|unittest|nose2|tox|nox|jest|vitest|_?mocha|ava|tape?|uvu|jasmine|karma|playwright|bats|rspec|phpunit|ctest|prove)$/;
const HAS_TEST_COMMAND =
  /^(go|cargo|deno|bun|dotnet|mvnw?|gradlew?|mix|swift|dart|flutter|ng|rake|just|task|react-scripts)$/;
const NAMES_RUNNER = /node:test|--test\b|\b(pytest|unittest|jest|vitest|mocha)\b/;
const SHELL = /^((ba|da|z|k)?sh|source|\.)$/;
const INTERPRETER = /^(node|tsx|ts-node|deno|bun|python[\d.]*|py|ruby|perl|php|pwsh|powershell)$/;
const PACKAGE_MANAGER = /^(npm|pnpm|yarn|bun)$/;
const RUNS_SCRIPTS = /^(run-[sp]|npm-run-all2?|concurrently|turbo|lerna|nx)$/;
const WRAPPER =
  /^(env|time|timeout|nice|exec|command|xargs|npx|bunx|pnpx|cross-env|dotenv|c8|nyc|coverage|uvx?|poetry|pipenv|pdm|hatch|bundle|xvfb-run|corepack)$/;
const SETTINGS_FLAG =
  /^(-[cr]|--(config(-file)?|require|import|loader|experimental-loader|setup\w*|rcfile|project|test-reporter))$/;
const OUTPUT_FLAG = /^--?(o$|cov|out|junit|report|test-reporter-destination|basetemp|ignore|source)/;
const FOLDER_FLAG = /^(-C|--(prefix|dir|directory|cwd))$/;
const ALL_PACKAGES = /^(-w|-ws|-r|-F|--(workspaces?|recursive|filter)|workspaces?)$/;
/** A script with none of these neither fails of its own accord nor starts what does. */
const CAN_JUDGE = /assert|exit|throw|raise|spawn|exec|subprocess|system|test|check|expect|fail/i;
const GIVES_VERDICT = /\bassert\b|\bexit[( ]/;
const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];
const MAX_STEPS = 5000;

/** Where a command runs. After `cd "$x"` that may be one of several folders. */
interface Context {
  folders: string[];
  /** Whether `node_modules/.bin` comes first on the PATH. */
  usesPackages?: boolean;
  /** Whether the person typed this command, and no script or makefile holds it. */
  isTyped?: boolean;
}

/** `testCommands` are those that lead to a test runner. */
type Reached = Omit<Protection, 'counts'> & { testCommands: string[] };

export async function reach(commands: string[], tree: Tree, startFolder = '.'): Promise<Reached> {
  const found = new Findings(tree, await tree.paths());
  const seen = new Set<string>();
  const testCommands: string[] = [];
  let metRunner = false;
  for (const command of commands) {
    seen.clear();
    metRunner = false;
    await followScript(command, { folders: [startFolder], isTyped: true });
    if (metRunner) testCommands.push(command);
  }
  await followSettings();
  return { ...found.all(), testCommands };

  /** A runner's settings name more files, such as one that sets the tests up. */
  async function followSettings(): Promise<void> {
    const settings = found.paths.filter((path) => settingsScope(path, []) || path === 'package.json');
    for (const path of settings.slice(0, 100)) {
      const text = (await tree.read(path)) ?? '';
      const named = text.matchAll(
        /\b(?:setupFiles\w*|globalSetup|globalTeardown|testRunner|require)["']?\s*:\s*(\[[^\]]*\]|.*)/g,
      );
      for (const [, list = ''] of named)
        for (const file of await found.mentionedIn(list, [posix.dirname(path)])) await found.keep(file);
    }
  }

  function isNew(...key: unknown[]): boolean {
    const text = JSON.stringify(key);
    return seen.size < MAX_STEPS && !seen.has(text) && Boolean(seen.add(text));
  }

  async function followScript(text: string, start: Context): Promise<void> {
    const outer: Context[] = [];
    let context = start;
    for (const step of stepsOf(text)) {
      if (step === 'open') outer.push(context);
      else if (step === 'close') context = outer.pop() ?? context;
      else if (/^(cd|pushd)$/.test(step.words[0] ?? '')) context = enter(step.words.at(-1), context, start);
      else if (step.words[0] === 'popd') context = start;
      else await followCommand(step.words, context, step.isCompared);
    }
  }

  function enter(target: string | undefined, context: Context, start = context): Context {
    if (target === '-') return start;
    const named = context.folders.map((folder) => posix.join(folder, target ?? '.'));
    if (!/[*{]/.test(target ?? '')) return { ...context, folders: named };
    const projects = found.foldersWith(/^(package\.json|(GNU)?[Mm]akefile|pyproject\.toml)$/);
    const possible = target?.startsWith('*') ? projects : matching(projects, named);
    return { ...context, folders: [...new Set([...start.folders, ...possible])] };
  }

  async function followCommand(words: string[], context: Context, isCompared = false): Promise<void> {
    const [first = '', ...rest] = words;
    if (!first || !isNew(words, context)) return;
    const program = nameOf(first).replace(/\.(exe|cmd)$/, '');
    const args = rest.flatMap((word) => /^(--[\w-]+)=(.*)$/s.exec(word)?.slice(1) ?? word);
    if (first.includes('/') || /\.(cmd|bat)$/.test(first))
      await followFile(first, context, { isCompared, isBare: rest.length === 0 });
    else if (context.usesPackages) await keepInstalled(first, context);
    if (isTool(program)) found.tools.add(program);
    if (HAS_TEST_COMMAND.test(program) && args.includes('test')) metRunner = true;

    if (/^g?make$/.test(program)) return followMake(args, context);
    const isNodeRun = program === 'node' && args[0] === '--run';
    if (PACKAGE_MANAGER.test(program) || RUNS_SCRIPTS.test(program) || isNodeRun)
      await followPackageManager(program, args, context);
    if (WRAPPER.test(program)) {
      // Its own flags may take values, so any later word may be the program.
      const inner = { ...context, usesPackages: context.usesPackages || /np?x$/.test(program) };
      for (const [at, word] of rest.entries()) {
        if (word === '-m') return followCommand(['python', ...rest.slice(at)], inner);
        if (/^(-|\d|run$|exec$|\w+=)/.test(word)) continue;
        await followCommand(rest.slice(at), inner, isCompared);
        if (!/^-(?!-?$|y$|-yes$)[^=]*$/.test(rest[at - 1] ?? '')) break;
      }
      return;
    }
    const isRunner = RUNNER.test(program) || (INTERPRETER.test(program) && args.includes('--test'));
    metRunner ||= isRunner;
    await followArguments(args, context, isRunner);
    if (!isRunner && (SHELL.test(program) || INTERPRETER.test(program)))
      await followInterpreter(program, args, context, isCompared);
  }

  async function followInterpreter(
    program: string,
    args: string[],
    context: Context,
    isCompared: boolean,
  ): Promise<void> {
    const isShell = SHELL.test(program);
    for (const [at, word] of args.entries()) {
      const next = args[at + 1] ?? '';
      if (isShell && /^-[a-z]*c$/.test(word)) return followScript(next, context);
      if (!isShell && /^(-[cep]|--(eval|check))$/.test(word)) return followCode(next, context);
      if (word === '-m') return followModule(next, args.slice(at + 2), context, isCompared);
      if (/^(-|run$)/.test(word) || SETTINGS_FLAG.test(args[at - 1] ?? '')) continue;
      const isBare = at === args.length - 1 && !/^(source|\.)$/.test(program);
      if (await followFile(word, context, { isCompared, isShell, isBare })) return;
    }
  }

  /** `python -m` looks in the current folder first. */
  async function followModule(
    name: string,
    args: string[],
    context: Context,
    isCompared: boolean,
  ): Promise<void> {
    const path = name.replaceAll('.', '/');
    for (const file of [`${path}.py`, `${path}/__main__.py`, `${path}/__init__.py`]) {
      if (RUNNER.test(name) || isTool(name))
        for (const folder of context.folders) await found.keepOrForbid(posix.join(folder, file));
      else if (isCheck(`${path}.py`)) await followFile(file, context, { isCompared });
    }
    await followCommand([name, ...args], context);
  }

  /** Of the files that are only named, most are the work itself, as in `grep done notes.txt`. */
  async function followArguments(args: string[], context: Context, areTests: boolean): Promise<void> {
    for (const [at, word] of args.entries()) {
      const flag = args[at - 1] ?? '';
      if (word.startsWith('-') || OUTPUT_FLAG.test(flag)) continue;
      const isSettings =
        SETTINGS_FLAG.test(flag) &&
        (areTests || flag.startsWith('--') || /\.(json|ya?ml|toml|ini)$/.test(word));
      const isChecker = isCheck(word) && /\.(sh|awk|jq|c|cc|cpp|java|go|rs)$/.test(word);
      if (!isSettings && !areTests && !isExpectedOutput(word) && !isChecker) continue;
      for (const path of await found.locate(word.replace(/::.*/, ''), context.folders)) {
        if (isSettings && /\.\w+$/.test(path)) await found.keep(path);
        else if (!context.folders.includes(path) && (await isOnlyForChecking(path)))
          found.tests.add((await tree.resolve(path)) ?? path);
      }
    }
  }

  /** A runner may be given the product too, as in `pytest shop`. The tests in there are known by their names. */
  async function isOnlyForChecking(path: string): Promise<boolean> {
    if (isSource(path) || isTest(path)) return false;
    if (isCheck(path) || isExpectedOutput(path)) return true;
    const text = await tree.read(path);
    if (text !== undefined) return !isCode(path) || /assert|\b(it|test|expect)\(/.test(text);
    return !found.paths.some((each) => each.startsWith(`${path}/`) && isTest(each));
  }

  /**
   * A script that is run does the checking, unless it is plainly the product. One that `isBare` has no arguments,
   * and so is run for its exit code. False when there is no such file.
   */
  async function followFile(
    word: string,
    context: Context,
    { isCompared = false, isShell = false, isBare = false },
  ): Promise<boolean> {
    const paths = await found.locate(word, context.folders);
    for (const path of paths) {
      const text = (await tree.read(path)) ?? '';
      const isScript = isShell || /\.(sh|bash|cmd|bat)$/.test(path) || /^#!.*sh\b/.test(text);
      const checks = isCheck(path) || isTest(path) || path.includes('/.bin/') || NAMES_RUNNER.test(text);
      const isPlain = context.isTyped && !isScript && !CAN_JUDGE.test(text);
      const judges = isBare && !isEntryPoint(path) && (isScript || GIVES_VERDICT.test(text));
      const isProduct = isSource(path) && !judges && !/\bassert\b/.test(text);
      if (!checks && (isCompared || isPlain || isProduct)) continue;
      metRunner ||= isTest(path) || /test/i.test(nameOf(path));
      const isBuilt = /^(dist|out|target)\//.test(path) || (!isCode(path) && (!text || text.includes('\0')));
      if (isBuilt) continue;
      if (!isTest(path) || !isCode(path)) await found.keep(path);
      if (isForeign(path) || !isNew(path, context)) continue;
      const folders = [...new Set([...context.folders, posix.dirname(path)])];
      const inside = { ...context, isTyped: false, folders };
      if (isScript) await followScript(text, inside);
      else await followCode(text, inside, isTest(path));
    }
    // Whoever wrote a missing check would be marking their own work.
    const namesCheck = /^[\w./-]+\.\w+$/.test(word) && isCheck(nameOf(word));
    if (paths.length === 0 && namesCheck && !isTest(word) && !isSource(word))
      for (const folder of context.folders.slice(0, 1))
        if (!isForeign(posix.join(folder, word))) await found.forbid(posix.join(folder, word));
    return paths.length > 0;
  }

  /** A program in another language: the commands and the other checks that it names. */
  async function followCode(text: string, context: Context, isTestFile = false): Promise<void> {
    metRunner ||= NAMES_RUNNER.test(text);
    if (isTestFile) return;
    for (const [, , command = ''] of text.matchAll(
      /(["'`])((?:npm|npx|pnpm|yarn|make|node|python3?|(?:ba)?sh) .*?)\1/g,
    ))
      await followScript(command, context);
    for (const path of await found.mentionedIn(text, context.folders)) {
      if (isSource(path) || isTest(path)) continue;
      // A check that cannot fail by itself leaves that to what it loads.
      const judges = !CAN_JUDGE.test(text) && GIVES_VERDICT.test((await tree.read(path)) ?? '');
      if ((judges || isCheck(path)) && isCode(path))
        await followFile(path, { ...context, folders: ['.', ...context.folders] }, {});
      else if (isExpectedOutput(path)) await found.keep(path);
    }
  }

  async function followPackageManager(program: string, args: string[], given: Context): Promise<void> {
    const own = args.slice(0, args.includes('--') && !args.includes('exec') ? args.indexOf('--') : undefined);
    const folderAt = own.findIndex((word) => FOLDER_FLAG.test(word));
    const context = { ...(folderAt < 0 ? given : enter(own[folderAt + 1], given)), usesPackages: true };
    const everywhere = /^(turbo|lerna|nx)$/.test(program) || own.some((word) => ALL_PACKAGES.test(word));
    const words = own.filter((word) => !/^(-|run(-script)?$)/.test(word));
    const names = words.map((word) => word.replace(/^(npm|pnpm|yarn):/, '').replace(/^(t|tst)$/, 'test'));
    const folders = [...context.folders, ...(everywhere ? found.foldersWith(/^package\.json$/) : [])];
    for (const folder of new Set(folders)) await followScripts(names, folder);
    if (program === 'concurrently') for (const word of words) await followScript(word, context);
    // Yarn and pnpm also start an installed program by its name.
    const at = own.findIndex((word) => RUNNER.test(word) || isTool(word) || INTERPRETER.test(word));
    if (at >= 0 && PACKAGE_MANAGER.test(program)) await followCommand(args.slice(at), context);
    else await followArguments(args.slice(own.length), context, true);
  }

  /** The nearest package.json counts, so a new one on the way up does too. */
  async function followScripts(names: string[], folder: string): Promise<void> {
    for (const each of foldersUpFrom(folder)) {
      const path = posix.join(each, 'package.json');
      const text = await tree.read(path);
      const scripts = scriptsOf(text);
      const asked = names.flatMap((name) =>
        name.includes('*') ? matching([...scripts.keys()], name) : name,
      );
      const called = asked.flatMap((name) => [`pre${name}`, name, `post${name}`]);
      await found.keepParts(path, called);
      for (const name of called)
        if (scripts.has(name) && isNew(path, name))
          await followScript(scripts.get(name) ?? '', { folders: [each], usesPackages: true });
      if (text !== undefined) return;
    }
  }

  async function keepInstalled(program: string, { folders }: Context): Promise<void> {
    if (!/^\w[\w.-]*$/.test(program) || /^(echo|exit|set|true|false|test|fi|done)$/.test(program)) return;
    for (const folder of new Set(folders.flatMap(foldersUpFrom)))
      await found.keepOrForbid(posix.join(folder, 'node_modules/.bin', program));
  }

  async function followMake(args: string[], given: Context): Promise<void> {
    const after = (flag: RegExp): string | undefined => args.find((_, at) => flag.test(args[at - 1] ?? ''));
    const [inside, file] = [after(FOLDER_FLAG), after(/^(-f|--(make)?file)$/)];
    const goals = args.filter((word) => !/^-|=|^\d+$/.test(word) && word !== inside && word !== file);
    for (const folder of enter(inside, given).folders) {
      const makefiles = new Set<string>();
      for (const name of file ? [file] : MAKEFILES) {
        const path = posix.join(folder, name);
        // On a disk that ignores case, `makefile` is found under its other spelling.
        const isThere = found.paths.includes(path) || (name !== 'makefile' && (await tree.resolve(path)));
        if (isThere) makefiles.add(path);
        else await found.forbid(path);
        if (isThere) break;
      }
      const blocks: ReturnType<typeof parseMakefile> = [];
      for (const path of makefiles) {
        blocks.push(...parseMakefile((await tree.read(path)) ?? ''));
        // A compiler writes the `.d` files.
        for (const name of includesOf(blocks).filter((each) => !/\.[dc]$|\$/.test(each))) {
          const included = await found.locate(name, [folder]);
          for (const each of included) makefiles.add(each);
          if (included.length === 0 || name.includes('*')) await found.forbid(posix.join(folder, name));
        }
      }
      const plan = planFor(goals, blocks);
      for (const path of makefiles) await found.keepParts(path, plan.names);
      for (const name of plan.built) found.built.add(posix.join(folder, name));
      for (const name of plan.shadowable) await found.forbid(posix.join(folder, name));
      for (const command of plan.commands)
        await followScript(command, { ...given, folders: [folder], isTyped: false });
    }
  }
}

function foldersUpFrom(folder: string): string[] {
  const parent = posix.dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUpFrom(parent)];
}
