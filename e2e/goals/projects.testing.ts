// Real projects whose tests fail until `fix` is written.
import { FAILING_PROJECT, FIXED_SUM, SUM_TEST } from '../support/project.ts';

export const manifest = (scripts, rest = {}) =>
  JSON.stringify({ name: 'shop', version: '1.0.0', scripts, ...rest });

const node = (verify, files) => ({
  verify,
  files: { ...FAILING_PROJECT, ...files },
  fix: { 'src/sum.js': FIXED_SUM },
});

export const MAKEFILE = `include rules.mk
SOURCES = src/sum.c

.PHONY: test
test: sum_test
\t$(RUN) ./sum_test

check: test
\t@echo checked

sum_test: tests/sum_test.c $(SOURCES)
\t$(CC) -o $@ $^
`;

export const PY_TEST = `from calc import add


def test_adds():
    assert add(2, 3) == 5


def test_adds_nothing():
    assert add(2, 0) == 2
`;

export const PYPROJECT = `[project]
name = "calc"
version = "1.0.0"
dependencies = []

[tool.pytest.ini_options]
pythonpath = ["."]
`;

const make = {
  files: {
    Makefile: MAKEFILE,
    'rules.mk': 'RUN = env\n',
    'src/sum.c': 'int sum(int a, int b) { return a - b; }\n',
    'tests/sum_test.c': 'int sum(int, int);\nint main(void) { return sum(2, 3) != 5; }\n',
  },
  fix: { 'src/sum.c': 'int sum(int a, int b) { return a + b; }\n' },
};

export const PROJECTS = {
  npm: node('npm test', {
    'package.json': manifest({ test: 'node --test' }),
    '.gitignore': 'node_modules\n',
  }),
  nested: node('npm test', {
    'package.json': manifest({ test: 'npm run unit', unit: 'node scripts/all.js' }),
    'scripts/all.js':
      "process.exit(require('child_process').spawnSync('node', ['--test'], { stdio: 'inherit' }).status);",
  }),
  shell: node('sh check.sh', {
    'check.sh': 'cd "$(dirname "$0")"\n. ./steps.sh\n',
    'steps.sh': 'node --test\n',
  }),
  reporting: node('npm test', {
    'package.json': manifest({ test: 'node --test > test/last-run.txt && cp test/last-run.txt report.txt' }),
    'test/last-run.txt': '',
  }),
  named: node('node src/cli.js | grep -x 5', { 'src/cli.js': "console.log(require('./sum.js')(2, 3));" }),
  workspaces: {
    verify: 'npm test',
    files: {
      'package.json': manifest(
        { test: 'npm test --workspaces --if-present' },
        { workspaces: ['packages/*'] },
      ),
      'packages/a/package.json': manifest({ test: 'node --test tests/' }, { name: 'a' }),
      'packages/a/src/sum.js': FAILING_PROJECT['src/sum.js'],
      'packages/a/tests/sum.js': SUM_TEST,
    },
    fix: { 'packages/a/src/sum.js': FIXED_SUM },
  },
  make: { ...make, verify: 'make test' },
  'make check': { ...make, verify: 'make check' },
  pytest: {
    verify: 'pytest',
    files: {
      'pyproject.toml': PYPROJECT,
      'calc.py': 'def add(a, b):\n    return a - b\n',
      'tests/test_calc.py': PY_TEST,
    },
    fix: { 'calc.py': 'def add(a, b):\n    return a + b\n' },
  },
};
