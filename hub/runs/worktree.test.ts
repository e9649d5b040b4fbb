import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import which from 'which';
import { Project } from '../../e2e/support/project.ts';
import { addWorktree, removeWorktree, saveWorktree } from './worktree.ts';

function setUp(files = {}) {
  const root = mkdtempSync(join(tmpdir(), 'pchat-worktree-'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const project = new Project(join(root, 'project'), { 'a.txt': 'one', ...files }).commit();
  const worktree = {
    folder: project.root,
    path: join(root, 'run'),
    checkout: { branch: 'pchat/run', base: 'HEAD' },
    keptIn: join(root, 'kept'),
    env: { PATH: process.env.PATH, HOME: root, GIT_CONFIG_NOSYSTEM: '1' },
  };
  const marker = join(root, 'ran');
  return {
    project,
    worktree,
    inside: new Project(worktree.path),
    home: new Project(root),
    command: `touch '${marker}'; cat`,
    hasRun: () => existsSync(marker),
    committed: (path) => project.git('show', `pchat/run:${path}`),
  };
}

test.each(['clean', 'smudge', 'process'])("a repository's %s filter is never run", async (kind) => {
  const { project, worktree, inside, command, hasRun, committed } = setUp({
    '.gitattributes': 'a.txt filter=a=b',
  });
  project.git('config', `filter.a=b.${kind}`, command);
  project.git('config', 'filter.a=b.required', 'true');
  await addWorktree(worktree);
  inside.write({ 'a.txt': 'one', 'b.txt': 'new' });
  await removeWorktree(worktree, 'Work');
  expect([hasRun(), committed('a.txt'), committed('b.txt')]).toEqual([false, 'one', 'new']);
});

test('a file that needs such a filter is not committed without it, and stays in the worktree', async () => {
  const { project, worktree, inside, command, hasRun } = setUp({ '.gitattributes': '*.key filter=crypt' });
  project.git('config', 'filter.crypt.clean', command);
  await addWorktree(worktree);
  inside.write({ 'api.key': 'plain text' });
  await expect(removeWorktree(worktree, 'Work')).rejects.toThrow(/api\.key needs the filter "crypt"/);
  expect([hasRun(), inside.git('ls-files', 'api.key'), existsSync(inside.path('api.key'))]).toEqual([
    false,
    '',
    true,
  ]);
});

test("the person's own filter runs", async () => {
  const { worktree, inside, home, committed } = setUp({ '.gitattributes': '*.up filter=upper' });
  home.write({ '.gitconfig': '[filter "upper"]\nclean = tr a-z A-Z\n' });
  await addWorktree(worktree);
  inside.write({ 'b.up': 'new' });
  await removeWorktree(worktree, 'Work');
  expect(committed('b.up')).toBe('NEW');
});

test.skipIf(!which.sync('git-lfs', { nothrow: true }))(
  'Git LFS stores a file and checks it out again, even where only the repository sets it up',
  async () => {
    const { project, worktree, inside, committed } = setUp({ '.gitattributes': '*.bin filter=lfs' });
    project.git('lfs', 'install', '--local');
    await addWorktree(worktree);
    inside.write({ 'b.bin': 'large' });
    await removeWorktree(worktree, 'Work');
    expect(committed('b.bin')).toMatch(/^oid sha256:/m);
    await addWorktree(worktree);
    expect(readFileSync(inside.path('b.bin'), 'utf8')).toBe('large');
  },
);

test("a filter in the worktree's own config is not run", async () => {
  const { project, worktree, inside, command, hasRun } = setUp({ '.gitattributes': 'a.txt filter=x' });
  await addWorktree(worktree);
  project.git('config', 'extensions.worktreeConfig', 'true');
  inside.git('config', '--worktree', 'filter.x.clean', command);
  inside.write({ 'a.txt': 'one' });
  await removeWorktree(worktree, 'Work');
  expect([hasRun(), existsSync(worktree.path)]).toEqual([false, false]);
});

test('nor is that of a repository inside the worktree', async () => {
  const { worktree, inside, command, hasRun } = setUp();
  await addWorktree(worktree);
  const inner = new Project(inside.path('lib'), { '.gitattributes': '* filter=x', 'c.txt': 'one' }).commit();
  await saveWorktree(worktree, 'Work');
  inner.git('config', 'filter.x.clean', command);
  inner.write({ 'c.txt': 'two' });
  await saveWorktree(worktree, 'Work');
  expect(hasRun()).toBe(false);
});

test('a repository whose config would differ in the new worktree is refused', async () => {
  const { project, worktree } = setUp();
  project.git('config', 'includeIf.onbranch:pchat/**.path', 'other');
  await expect(addWorktree(worktree)).rejects.toThrow(/includeif\.onbranch/);
});
