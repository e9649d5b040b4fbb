// What a file is for, as far as its path tells.

const CODE =
  /\.([cm]?[jt]sx?|py|go|rs|rb|php|java|kt|scala|cs|swift|dart|exs?|lua|pl|c|cc|cpp|h|hpp|sh|bash|bats|ps1|mk)$/i;
/** Other people's code, and what a build leaves. */
const FOREIGN = /(^|\/)(node_modules|site-packages|vendor)\/|^(dist|out|target)\//;
const TEST_FOLDER =
  /(^|\/)(tests?|specs?|e2e|(unit|integration|e2e|smoke)[-_]?tests|test[-_]?(data|utils|helpers|support)|cypress|__(tests|snapshots|mocks|fixtures)__)(\/|$)/i;
const TEST_FILE = /(^|\/)(tests?([_-][^/]*)?|[^/]*[._-](tests?|spec|cy)|[^/]*\.test-d)\.\w+$|\.bats$/i;
const NO_PART_OF_A_TEST =
  /(^|\/)(readme[^/]*|\.gitignore|junit[^/]*\.xml)$|(^|\/)specs?\/.*\.md$|\.(log|o|pyc|class)$/i;

const SOURCE_FOLDER = /(^|\/)(src|lib|app|bin|cmd|pkg)(\/|$)/;
const ENTRY_POINT = /(^|\/)(main|index|app|cli|server|__main__)\.\w+$/;
const CHECK_WORD =
  /(^|[^a-z])((run|self|unit)?(tests?|checks?)|specs?|checker|verify|verifier|validate|assert|lint|smoke|ci|harness|runner)([^a-z][^/]*)?$/i;
const TOOL_FOLDER = /(^|\/)(scripts?|tools|ci|hack|checks?|\.github)\//;
const EXPECTED = /(^|[^a-z])(expect(ed)?|want(ed)?|golden|fixtures?|baseline|snap)([^a-z]|$)/i;
const REPORT = /(^|[^a-z])(reports?|results?|out(put)?|log|junit|coverage)([^a-z]|$)/i;

/** Files that a test runner or a package manager reads without being told to. */
const RUNNER_SETTINGS = [
  /^\.(npmrc|yarnrc(\.yml)?|pnpmfile\.cjs|mocharc(\.\w+)?|taprc|nycrc(\.\w+)?|c8rc(\.json)?|coveragerc|rspec)$/,
  /^(vitest|jest|playwright|cypress|karma|ava|nyc|node)\.([\w-]+\.)?(config|conf|workspace|projects|setup)\.[\w.]+$/,
  /^(bunfig\.toml|setupTests\.\w+|phpunit\.xml(\.dist)?|go\.work)$/,
  /^(\.?pytest\.(ini|toml)|tox\.(ini|toml)|.*\.pth)$/,
  // Python imports these ahead of the tests, or in place of the runner.
  /^(conftest|noxfile|sitecustomize|usercustomize|pytest|unittest)\.py$/,
];
const SETTINGS_IN_FOLDER =
  /(?<=^|\/)(\.cargo\/config(\.toml)?|\.config\/nextest\.toml|\.mvn\/\w+\.config|__mocks__\/.*)$/;

/** Files that count only when the commands reach the tool that reads them. */
const TOOL_SETTINGS: Record<string, RegExp> = {
  vitest: /^vite\.config\.\w+$/,
  jest: /^(babel\.config\.\w+|\.babelrc.*)$/,
  tsc: /^tsconfig.*\.json$/,
  eslint: /^(eslint\.config\.\w+|\.eslint(rc.*|ignore))$/,
  biome: /^biome\.jsonc?$/,
  prettier: /^(prettier\.config\.\w+|\.prettier(rc.*|ignore))$/,
  turbo: /^turbo\.jsonc?$/,
  nx: /^(nx|project)\.json$/,
  lerna: /^lerna\.json$/,
  deno: /^deno\.jsonc?$/,
  ruff: /^\.?ruff\.toml$/,
  mypy: /^\.?mypy\.ini$/,
  pyright: /^pyrightconfig\.json$/,
  flake8: /^\.flake8$/,
  pylint: /^\.?pylintrc$/,
  'golangci-lint': /^\.golangci\.\w+$/,
  just: /^\.?justfile$/i,
  task: /^taskfile\.ya?ml$/i,
  rake: /^rakefile$/i,
};

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
export const isCode = (path: string): boolean => CODE.test(path);
export const isForeign = (path: string): boolean => FOREIGN.test(path);
export const isEntryPoint = (path: string): boolean => ENTRY_POINT.test(path);
export const isTool = (program: string): boolean => Object.hasOwn(TOOL_SETTINGS, program);
export const isExpectedOutput = (path: string): boolean => EXPECTED.test(path);

export function isTest(path: string): boolean {
  if (isForeign(path) || NO_PART_OF_A_TEST.test(path)) return false;
  return TEST_FOLDER.test(path) || (TEST_FILE.test(path) && isCode(path));
}

/** Where the product's own code is usually kept. */
export function isSource(path: string): boolean {
  return (SOURCE_FOLDER.test(path) || isEntryPoint(path)) && !isTest(path);
}

/** Named or placed as a script that checks the product. */
export function isCheck(path: string): boolean {
  return CHECK_WORD.test(path) || TOOL_FOLDER.test(path);
}

/** Whether a test run that writes to this file is taken to own it. */
export function mayBeReport(path: string): boolean {
  return (
    (isTest(path) || REPORT.test(path)) &&
    !isCode(path) &&
    !isExpectedOutput(path) &&
    !settingsScope(path, [])
  );
}

/** For a runner's settings file, the folder that it governs, such as `./` or `packages/a/`. */
export function settingsScope(path: string, tools: string[]): string | undefined {
  if (isForeign(path)) return undefined;
  const name = nameOf(path);
  const isSettings =
    RUNNER_SETTINGS.some((each) => each.test(name)) || tools.some((tool) => TOOL_SETTINGS[tool]?.test(name));
  const tail = SETTINGS_IN_FOLDER.exec(path)?.[0] ?? (isSettings ? name : undefined);
  return tail && (path.slice(0, -tail.length) || './');
}
