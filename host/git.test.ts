import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Project } from '../e2e/support/project.ts';
import { Git } from './git.ts';

function setUp(ownConfig = '') {
  const root = mkdtempSync(join(tmpdir(), 'pchat-git-'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const home = new Project(root, { '.gitconfig': ownConfig });
  const project = new Project(home.path('project'), { 'a.txt': '1', '.gitattributes': '* diff=x' }).commit();
  const env = { HOME: root, GIT_CONFIG_NOSYSTEM: '1', GIT_DIR: home.path('elsewhere') };
  return {
    project,
    git: new Git({ cwd: project.root, env }),
    command: `touch '${home.path('ran')}'; true`,
    hasRun: () => existsSync(home.path('ran')),
  };
}

test.each(['diff.x.textconv', 'diff.x.command', 'diff.external', 'core.fsmonitor'])(
  "a repository's %s is not run, and the diff is still right",
  async (key) => {
    const { project, git, command, hasRun } = setUp();
    project.write({ 'a.txt': '2' }).git('config', key, command);
    expect(await git.run('diff', 'HEAD')).toContain('+2');
    expect(hasRun()).toBe(false);
  },
);

test("only the person's own credential helper is asked", async () => {
  const { project, git, command, hasRun } = setUp('[credential]\nhelper = "!echo password=mine; :"\n');
  project.git('config', 'credential.helper', `!${command}`);
  const input = 'protocol=https\nhost=example.invalid\nusername=me\n';
  expect(await git.output(['credential', 'fill'], { input })).toContain('password=mine');
  expect(hasRun()).toBe(false);
});

test("the person's own ssh command is used, and a failure names the repository's", async () => {
  const { project, git, command, hasRun } = setUp('[core]\nsshCommand = "echo mine >&2; false"\n');
  project.git('config', 'core.sshCommand', command);
  await expect(git.run('ls-remote', 'ssh://example.invalid/a')).rejects.toThrow(/mine.*core\.sshcommand/s);
  expect(hasRun()).toBe(false);
});

test('a command that cannot be turned off is refused', async () => {
  const { project, git, command, hasRun } = setUp();
  project.git('remote', 'add', 'origin', project.root);
  project.git('config', 'remote.origin.uploadpack', command);
  await expect(git.run('ls-remote', 'origin')).rejects.toThrow('remote.origin.uploadpack');
  expect(hasRun()).toBe(false);
});
