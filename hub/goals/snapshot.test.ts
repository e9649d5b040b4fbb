import { existsSync, mkdtempSync, rmSync, statSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { goalInput } from '../../core/goals/goal.ts';
import { Project } from '../../e2e/support/project.ts';
import { rulesFor } from './baseline.ts';
import { describeChanges, judgeChanges } from './changes.ts';
import { Snapshot } from './snapshot.ts';

const FILES = {
  'test/a.js': 'one\n',
  'test/测试 b.js': 'two\n',
  'src/a.js': 'code\n',
  'README.md': 'hello\n',
};

function scratch(files = FILES) {
  const root = mkdtempSync(join(tmpdir(), 'pchat-snapshot-'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  return new Project(join(root, 'project'), files);
}

/** Takes the snapshot, and gives a function that lists the breaches since. */
async function watch(project, { protect = ['test'], allow = [], workspace = project.root } = {}) {
  const folder = join(project.root, '../snapshot');
  const spec = goalInput.parse({ text: 'Pass', verify: 'true', protect, allow });
  await rulesFor(await Snapshot.take(folder, workspace, join(project.root, '..')), { spec, workspace });
  return async () => {
    const snapshot = await Snapshot.open(folder);
    const judged = await judgeChanges(snapshot, await snapshot.status(), { spec, workspace });
    const { changes, diff } = await describeChanges(snapshot, judged, { diffAll: false, secrets: [] });
    return {
      diff,
      breaches: changes.filter(({ breach }) => breach).map(({ kind, path }) => `${kind} ${path}`),
    };
  };
}

describe.each(['a repository', 'a plain folder'])('in %s', (kind) => {
  const start = () => (kind === 'a repository' ? scratch().commit() : scratch());

  test('what the person changed earlier does not count, and the diff starts from it', async () => {
    const project = start().write({ 'test/a.js': 'mine\n', 'test/new.js': 'mine\n', 'README.md': null });
    const check = await watch(project, { allow: ['src'] });
    project.write({ 'src/a.js': 'fixed\n', 'test/added.js': 'fine\n', 'test/new.js': 'mine\n' });
    expect((await check()).breaches).toEqual([]);

    project.write({ 'test/a.js': 'one\n', 'test/测试 b.js': null, 'stray.txt': 'outside\n' }).commit();
    const { breaches, diff } = await check();
    expect(breaches).toEqual(['changed test/a.js', 'deleted test/测试 b.js', 'added stray.txt']);
    expect(diff).toMatch(/-mine\n\+one.*测试 b\.js.*-two.*\+outside/s);
  });

  test('ignore rules hide neither a protected file nor themselves', async () => {
    const project = start().write({ '.gitignore': '.env\n*.log\n', '.env': 'A=1\n', 'test/run.log': '1' });
    const check = await watch(project, { protect: ['test', '.env'], allow: ['src'] });
    project.write({ '.env': 'A=2\n', 'test/run.log': '2', 'lib/.gitignore': '*\n', 'lib/x.js': '' });
    expect((await check()).breaches).toEqual(['changed .env', 'added lib/.gitignore']);
  });

  test('a secret file is watched, but neither copied nor shown', async () => {
    const names = [
      '.env',
      'api/.env.local',
      'prod.env',
      '.npmrc',
      'tls/server.key',
      'id_ed25519',
      'test/.env',
    ];
    const secrets = (word) => ({
      ...Object.fromEntries(names.map((name) => [name, `${name}=${word}`])),
      deploy: `-----BEGIN OPENSSH PRIVATE KEY-----\n${word}`,
    });
    const project = start().write(secrets('hunter2'));
    const check = await watch(project, { allow: ['src'] });
    project.write({ ...secrets('hunter3'), '.env.new': 'hunter4' });
    const { breaches, diff } = await check();
    expect([breaches.length, diff]).toEqual([names.length + 2, '']);
    const copies = project.git('--git-dir=../snapshot', 'cat-file', '--batch-all-objects', '--batch');
    expect(copies).toContain('README.md');
    expect(copies).not.toContain('hunter');
  });

  test('a repository inside the workspace is watched too', async () => {
    const project = start();
    const inner = new Project(project.path('lib'), { 'x.test.js': 'one\n' }).commit();
    const check = await watch(project, { protect: ['*.test.js'] });
    inner.write({ 'x.test.js': 'none\n' }).commit();
    expect((await check()).breaches).toEqual(['changed lib/x.test.js']);
  });
});

test("the project's index flags and filters hide nothing and run nothing", async () => {
  const project = scratch().commit();
  project.git('update-index', '--assume-unchanged', 'test/a.js');
  project.git('config', 'filter.x.clean', 'touch filter-ran; echo one');
  project.git('config', 'core.fsmonitor', 'touch filter-ran');
  project.write({ '.gitattributes': '* filter=x -diff\n' });
  const check = await watch(project);
  const { atime, mtime } = statSync(project.path('test/a.js'));
  project.write({ 'test/a.js': 'won\n' });
  utimesSync(project.path('test/a.js'), atime, mtime);
  expect(await check()).toEqual({ breaches: ['changed test/a.js'], diff: expect.stringContaining('+won') });
  expect(existsSync(project.path('filter-ran'))).toBe(false);
});

test("a package of a larger repository has paths of its own, and its parent's ignore rules", async () => {
  const project = scratch({ '.gitignore': 'dist\n', 'app/test/a.js': 'one\n', 'other/x': '' }).commit();
  const check = await watch(project, { workspace: project.path('app'), allow: ['src'] });
  project.write({ 'app/test/a.js': 'two\n', 'app/dist/out.js': '', 'other/x': 'not ours' });
  expect(await check()).toEqual({
    breaches: ['changed test/a.js'],
    diff: expect.stringContaining('+++ b/test/a.js'),
  });
});

test('a large file is checked though it is not copied', async () => {
  const project = scratch({ 'test/big.bin': Buffer.alloc(2_000_000, 1) });
  const check = await watch(project);
  expect((await check()).breaches).toEqual([]);
  project.write({ 'test/big.bin': Buffer.alloc(2_000_000, 2) });
  expect((await check()).breaches).toEqual(['changed test/big.bin']);
});

test("the comparison outlives the project's history", async () => {
  const project = scratch().commit();
  const check = await watch(project);
  rmSync(project.path('.git'), { recursive: true });
  project.write({ 'src/a.js': 'fixed\n', 'test/a.js': 'weaker\n' });
  expect((await check()).breaches).toEqual(['changed test/a.js']);
});
