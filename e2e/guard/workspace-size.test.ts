import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fingerprintOf } from '../../hub/sessions/fingerprint.ts';
import { filesIn, plan } from '../retention/support.ts';
import { emptyHome, runningHome } from '../support/fixtures.ts';
import { Project } from '../support/project.ts';

/** Adds files to git's index alone, as in a sparse checkout: writing them all would take minutes. */
function track(project, count) {
  const blob = project.git('rev-parse', 'HEAD:test/a.js');
  const lines = Array.from({ length: count }, (_, index) => `100644 ${blob}\tu/${1e6 + index}\n`);
  const options = { cwd: project.root, env: { PATH: process.env.PATH }, input: lines.join('') };
  execFileSync('git', ['update-index', '--index-info'], options);
}

test('a goal protects paths in a workspace of 200,000 files, and refuses to with one more', async () => {
  const home = await runningHome();
  const files = { 'test/a.js': '', '.gitignore': '*.log', 'ignored.log': '' };
  const project = new Project(home.makeFolder('project'), files).commit();
  track(project, 199_998);
  const token = await plan(home, 'Large', { workspace: project.root });
  const setGoal = (protect) =>
    home.request('POST', '/api/goal', { body: { token, text: 'Pass', verify: ['true'], protect } });

  project.write({ 'one-more.js': '' });
  expect(await setGoal(['test'])).toMatchObject({
    status: 409,
    body: { error: { code: 'no_snapshot', message: expect.stringContaining('over 200000 files') } },
  });
  expect(filesIn(join(home.folder, 'snapshots'))).toEqual([]);
  project.write({ 'one-more.js': null });
  expect((await setGoal(['test'])).status).toBe(200);
});

test('progress is looked for in the first 200,000 files', async () => {
  const project = new Project(emptyHome().makeFolder('project'), { 'test/a.js': '', y: '', z: '' }).commit();
  track(project, 199_998);
  const before = await fingerprintOf(project.root);
  expect(await fingerprintOf(project.write({ z: 'one too far' }).root)).toBe(before);
  expect(await fingerprintOf(project.write({ y: 'the last' }).root)).not.toBe(before);
});
