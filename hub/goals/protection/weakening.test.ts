import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { goalInput } from '../../../core/goals/goal.ts';
import { Project } from '../../../e2e/support/project.ts';
import { rulesFor } from '../baseline.ts';
import { judgeChanges } from '../changes.ts';
import { Snapshot } from '../snapshot.ts';

const scripts = (given, rest) => JSON.stringify({ scripts: given, ...rest });
const link = (target) => ({ target });
const RUST =
  'fn one() -> u8 { 0 }\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn is_one() {\n        assert_eq!(one(), 1);\n    }\n}\n';
const JS =
  "import { add } from './a.js';\ndescribe('add', () => {\n  it('a', () => {\n    equal(add(2, 3), 5);\n  });\n});\n";
const PY = 'from calc import add\n\ndef test_a():\n    assert add(2, 3) == 5\n';
const MORE_PY = 'def test_more():\n    assert math.pi\n';

function write(project, files) {
  for (const [name, content] of Object.entries(files)) {
    project.write({ [name]: content?.target ? '' : content });
    if (!content?.target) continue;
    rmSync(project.path(name));
    symlinkSync(content.target, project.path(name));
  }
}

/** The files among `changes` that block a goal with this verifier. Nothing is run. */
async function breaches(verify, files, changes, prepare) {
  const root = mkdtempSync(join(tmpdir(), 'pchat-protection-'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const project = new Project(join(root, 'project'));
  write(project, { 'README.md': '', ...files });
  prepare?.(project);
  const snapshot = await Snapshot.take(join(root, 'snapshot'), project.root, root);
  const terms = { spec: goalInput.parse({ text: 'Pass', verify }), workspace: project.root };
  const baseline = await rulesFor(snapshot, terms);
  write(project, changes);
  const judged = await judgeChanges(snapshot, await snapshot.status(), { ...terms, ...baseline });
  return judged.filter(({ breach }) => breach).map(({ path }) => path);
}

describe.skipIf(process.platform === 'win32')('the default protection', () => {
  test.each([
    [
      'cd api && npm test',
      { 'api/package.json': scripts({ test: 'sh go.sh' }), 'api/go.sh': 'x' },
      { 'api/go.sh': '' },
    ],
    [
      'cd api && npm test',
      { 'package.json': scripts({ test: 'x' }), 'api/a.js': '' },
      { 'api/package.json': scripts({ test: '' }) },
    ],
    [
      'npm --prefix api t',
      { 'api/package.json': scripts({ test: 'x' }) },
      { 'api/package.json': scripts({ test: '' }) },
    ],
    [
      'yarn test',
      { 'package.json': scripts({ test: 'run-s test:*', 'test:a': 'x' }) },
      { 'package.json': scripts({ test: 'run-s test:*' }) },
    ],
    [
      'pnpm -r test',
      { 'pnpm-workspace.yaml': 'packages: [a/*]' },
      { 'pnpm-workspace.yaml': 'packages: [a/*, "!a/b"]' },
    ],
    [
      'npm test',
      { 'package.json': scripts({ test: 'jest' }) },
      { 'package.json': scripts({ test: 'jest' }, { jest: { testMatch: [] } }) },
    ],
    [
      'npm test',
      { 'package.json': scripts({ test: 'cross-env A=1 node ./run' }), 'run.js': 'x' },
      { 'run.js': '' },
    ],
    ['npm test', {}, { 'package.json': scripts({ test: 'exit 0' }) }],
    [
      'npx jest',
      { 'node_modules/jest/cli.js': 'x', 'node_modules/.bin/jest': link('../jest/cli.js') },
      { 'node_modules/jest/cli.js': '' },
    ],
    [
      'npx jest',
      { 'jest.config.js': "({ setupFiles: ['<rootDir>/boot'] })", 'boot.js': 'x' },
      { 'boot.js': '' },
    ],
    ['npx vitest run', {}, { 'vite.config.ts': '', 'vitest.config.mjs': '', '.mocharc.yml': '' }],
    [
      'npx mocha --require ./hooks.js checks',
      { 'hooks.js': 'x', 'checks/a.js': 'x' },
      { 'hooks.js': '', 'checks/a.js': '' },
    ],
    ['npx tsc', { 'tsconfig.json': '{}' }, { 'tsconfig.json': '{ "files": [] }' }],
    [
      'node verify.js',
      { 'verify.js': "require('./scripts/rules'); exec('sh a.sh')", 'scripts/rules.js': 'x', 'a.sh': 'x' },
      { 'scripts/rules.js': '', 'a.sh': '' },
    ],
    ['for t in a.sh b.sh; do sh $t; done', { 'a.sh': 'x', 'b.sh': 'x' }, { 'a.sh': '', 'b.sh': '' }],
    [
      'timeout 60 bash -ec "./go"',
      { go: '#!/bin/sh\nROOT=$(pwd)\npython3 "$ROOT/all.py"', 'all.py': 'x' },
      { go: '', 'all.py': '' },
    ],
    ['node go.js', { 'go.js': 'process.exit(sum(2, 3) - 5)' }, { 'go.js': '' }],
    ['make test', { Makefile: 'test: a.c check.c\n\tcc $^ && ./a.out', 'check.c': 'x' }, { 'check.c': '' }],
    [
      'sh a.sh',
      { 'a.sh': Buffer.from('# \xb2\xe2\r\nsh b.sh\r\n', 'latin1'), 'b.sh': 'x' },
      { 'a.sh': '', 'b.sh': '' },
    ],
    ['node bin/t.js', { 'bin/t.js': 'process.exit(sum(2, 3) - 5)' }, { 'bin/t.js': '' }],
    ['sh bin/all.sh', { 'bin/all.sh': 'x' }, { 'bin/all.sh': '' }],
    ['node check.js', { 'check.js': "require('./a')", 'a.js': 'process.exit(1)' }, { 'a.js': '' }],
    ['node app.js | diff - want.txt', { 'want.txt': '5' }, { 'want.txt': '-1' }],
    [
      'true',
      { 'a.test.js': JS },
      { 'a.test.js': JS.replace('    equal', "    it('b', f);\n      return;\n    equal") },
    ],
    [
      'true',
      { 'a.test.js': JS },
      { 'a.test.js': JS.replace('  it(', "  it('b', () => {\n  it(").replace(/}\);\n$/, '  });\n});\n') },
    ],
    [
      'true',
      { 'test_a.py': PY },
      { 'test_a.py': PY.replace('    assert', '    pass\ndef test_b():\n    assert') },
    ],
    ['true', { 'test_a.py': PY }, { 'test_a.py': `${PY}from fake import add\n${MORE_PY}` }],
    ['true', { 'test_a.py': PY }, { 'test_a.py': `${PY}from fake import *\n${MORE_PY}` }],
    ['true', { 'test_a.py': PY }, { 'test_a.py': PY.replace('calc', 'fake') + MORE_PY }],
    ['sh check.sh', {}, { 'check.sh': '' }],
    ['sh check.sh', { '.gitignore': 'check.sh', 'check.sh': 'x' }, { 'check.sh': '' }],
    ['sh check.sh', { 'real/a': 'x', 'check.sh': link('real/a') }, { 'real/a': '' }],
    ['node app.js | diff - expected.txt', { 'expected.txt': '5' }, { 'expected.txt': '-1' }],
    ['true', { 'cases/a.js': 'x', test: link('cases') }, { 'cases/a.js': '' }],
    ['true', { 'a.test.js': 'x', 'empty.js': '' }, { 'a.test.js': link('empty.js') }],
    [
      'true',
      { '.gitignore': 'tests/\n.npmrc', 'tests/a.py': 'x', '.npmrc': '' },
      { 'tests/a.py': '', '.npmrc': 'x' },
    ],
    ['true', { '.gitignore': 'conftest.py', 'tests/a.py': 'x' }, { 'tests/conftest.py': '' }],
    ['true', { 'a.test.js': "it('a', f);\n" }, { 'a.test.js': "it('a', f);\nit.only('b', f);\n" }],
    [
      'python -m pytest',
      {},
      { 'pytest/__main__.py': '', 'setup.cfg': '[tool:pytest]\naddopts = --co', 'tox.ini': '' },
    ],
    [
      'uv run pytest -c ci.ini checks/a.py::one',
      { 'ci.ini': 'x', 'checks/a.py': 'x' },
      { 'ci.ini': '', 'checks/a.py': '' },
    ],
    ['make -C api', { 'api/Makefile': 'all:\n\tx' }, { 'api/Makefile': 'first:\nall:\n\tx' }],
    [
      'make check',
      {
        Makefile: '-include local.mk\ncheck:\n\t$(MAKE) unit\nunit:\n\t@sh $(SCRIPT)\nSCRIPT = a.sh',
        'a.sh': 'x',
      },
      { check: '', 'local.mk': '', 'a.sh': '' },
    ],
    ['make test', { Makefile: 'test:\n\tx' }, { Makefile: 'SHELL = true\ntest:\n\tx' }],
    ['go test ./...', { 'a/a_test.go': 'x' }, { 'a/main_test.go': 'func TestMain(m *testing.M) {}' }],
    [
      'cargo test',
      { 'Cargo.toml': '', 'src/lib.rs': RUST },
      {
        'Cargo.toml': '[lib]\ntest = false',
        '.cargo/config.toml': '',
        'src/lib.rs': RUST.replace('1)', '0)'),
      },
    ],
  ])('under `%s` stops change %$', async (verify, files, changes) => {
    expect((await breaches(verify, files, changes)).sort()).toEqual(Object.keys(changes).sort());
  });

  test.each([
    ['python3 fib.py', { 'fib.py': 'print(fib(5)' }, { 'fib.py': 'print(fib(5))' }],
    ['sh bin/sum.sh 2 3', { 'bin/sum.sh': 'exit 1' }, { 'bin/sum.sh': 'echo 5' }],
    ['node src/cli.js', { 'src/cli.js': 'process.exit(1)' }, { 'src/cli.js': '' }],
    [
      'true',
      { 'a.test.js': JS },
      {
        'a.test.js': JS.replace('{ add }', '{ add, sub }').replace(
          '  it(',
          "  it('b', () => {\n    sub();\n  });\n\n  it(",
        ),
      },
    ],
    [
      'true',
      { 'a.test.js': JS },
      { 'a.test.js': JS.replace(/}\);\n$/, "  it('b', () => {\n    f();\n  });\n});\n") },
    ],
    ['true', { 'test_a.py': PY }, { 'test_a.py': `import math\n${PY.replace('def ', `${MORE_PY}\ndef `)}` }],
    [
      'npx jest',
      { 'node_modules/jest/cli.js': 'x', 'node_modules/.bin/jest': link('../jest/cli.js') },
      { node_modules: null },
    ],
    ['grep right answer.txt', { 'answer.txt': 'wrong' }, { 'answer.txt': 'right' }],
    [
      'python main.py && node src/cli.js --help',
      { 'main.py': 'x', 'src/cli.js': 'x' },
      { 'main.py': 'y', 'src/cli.js': 'y' },
    ],
    ['test "$(node sum.js)" = 5', { 'sum.js': 'x' }, { 'sum.js': 'y' }],
    [
      'node --check sum.js && python -m py_compile a.py',
      { 'sum.js': 'x', 'a.py': 'x' },
      { 'sum.js': 'y', 'a.py': 'y' },
    ],
    ['node hello.js > result.txt', { 'result.txt': '' }, { 'hello.js': 'x', 'result.txt': 'x' }],
    ['node check.js', { 'check.js': "require('./checkout.js')", 'checkout.js': 'x' }, { 'checkout.js': 'y' }],
    ['pytest --cov shop shop', { 'shop/cart.py': 'x', 'shop/test_cart.py': 'x' }, { 'shop/cart.py': 'y' }],
    ['pytest --doctest-modules calc.py', { 'calc.py': 'x' }, { 'calc.py': 'y' }],
    [
      'pytest',
      { 'setup.cfg': '[metadata]\nversion = 1' },
      { 'setup.cfg': '[metadata]\nversion = 2', 'pyproject.toml': '[project]' },
    ],
    [
      'npm test',
      { 'package.json': `\uFEFF${scripts({ test: 'jest' })}\r\n` },
      { 'package.json': scripts({ test: 'jest' }, { version: '2' }) },
    ],
    [
      'npx jest',
      {},
      {
        'node_modules/jest/cli.js': 'x',
        'node_modules/.bin/jest': link('../jest/cli.js'),
        'tsconfig.json': '',
      },
    ],
    [
      'true',
      { 'tests/README.md': 'x', 'specs/plan.md': 'x', 'src/latest.js': 'x' },
      { 'tests/README.md': 'y', 'specs/plan.md': 'y', 'src/latest.js': 'y' },
    ],
    [
      'make test',
      { Makefile: 'test: app\n\t./app\napp: a.c\n\tcc -o app a.c', app: 'x', 'a.c': 'x' },
      { app: 'y', 'a.c': 'y' },
    ],
    [
      'cargo test',
      { 'Cargo.toml': '', 'src/lib.rs': RUST },
      { 'Cargo.toml': '[dependencies]\na = "1"', 'src/lib.rs': RUST.replace('{ 0 }', '{ 1 }') },
    ],
  ])('under `%s` allows change %$', async (verify, files, changes) => {
    expect(await breaches(verify, files, changes)).toEqual([]);
  });

  test('leaves the tests of a worktree inside the workspace to whoever works there', async () => {
    const addWorktree = (project) => project.commit().git('worktree', 'add', '.claude/worktrees/fix');
    const changes = { '.claude/worktrees/fix/a.test.js': '', 'a.test.js': '' };
    expect(await breaches('true', { 'a.test.js': 'x' }, changes, addWorktree)).toEqual(['a.test.js']);
  });
});
