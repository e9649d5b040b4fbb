import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { runningHome } from '../support/fixtures.ts';
import { Project } from '../support/project.ts';
import { chatInProject, contentsOf, joinProject } from './support.ts';

const storeOf = (home) => join(home.folder, 'restore-points');

/** Every object of every restore point, as text. */
function savedText(home) {
  const folders = existsSync(storeOf(home)) ? readdirSync(storeOf(home)) : [];
  const read = (name) =>
    new Project(join(storeOf(home), name)).git('cat-file', '--batch-all-objects', '--batch');
  return folders.map(read).join('');
}

async function untilChanged(home, wanted) {
  for await (const _ of home.events()) if (await wanted()) return;
}

test('each report that changed something is a point, with its counts and its diff', async () => {
  const lines = 'one\r\ntwo\r\nthree\r\nfour\r\n';
  const { home, project, chat } = await chatInProject({
    'a.txt': 'old\n',
    'gone.txt': 'x\n',
    'was "so".txt': lines,
  });
  await chat.report();
  await chat.goOn();
  project.write({ 'a.txt': '新\r\n', 'gone.txt': null, 'was "so".txt': null, '目录/is\tso.txt': lines });
  project.write({ 'image.png': Buffer.from([0, 1, 2]) });
  const point = await chat.report();

  const report = (await home.messages(chat.token)).at(-1);
  expect((await chat.changes()).points).toMatchObject([
    { kind: 'start', files: 0 },
    { kind: 'report', files: 4, added: 1, removed: 2, message: report.id },
  ]);
  project.write({ 'later.txt': 'later\n' });
  expect(await chat.diff({ to: point.id })).toMatchObject([
    { path: 'a.txt', status: 'changed', patch: expect.stringContaining('-old\n+新\r\n') },
    { path: 'gone.txt', status: 'removed', patch: expect.stringContaining('-x\n') },
    { path: 'image.png', status: 'added', binary: true },
    {
      path: '目录/is\tso.txt',
      status: 'renamed',
      oldPath: 'was "so".txt',
      patch: expect.stringContaining('rename'),
    },
  ]);
  expect(await chat.diff({ from: point.id })).toMatchObject([{ path: 'later.txt', status: 'added' }]);
  expect(await chat.diff({ path: 'gone.txt' })).toMatchObject([{ path: 'gone.txt', removed: 1 }]);
  const unknown = await home.request('GET', `/api/changes/diff?token=${chat.token}&from=--output=x`);
  expect(unknown).toMatchObject({ status: 404, body: { error: { code: 'point_unknown' } } });
});

test('a message that was queued goes out only once the round is saved', async () => {
  const { home, project, chat } = await chatInProject({ 'a.txt': '0' }, { commit: false });
  for (let round = 1; round <= 5; round++) {
    project.write({ 'a.txt': `${round}` });
    await home.reply(chat.token, 'Go on');
    await chat.agent.wait(chat.token, round % 2 ? `Round ${round}` : {});
    project.write({ 'a.txt': 'the next round' });
    const { points } = await chat.changes();
    expect((await chat.diff({ to: points[round].id }))[0].patch).toContain(`\n+${round}\n`);
  }
});

test('an undo is previewed, refused while an agent works there, told to the agents, and can be undone', async () => {
  const { home, project, chat } = await chatInProject({
    'src/a.js': 'a\n',
    'src/b.js': 'b\n',
    'keep.js': 'k\n',
  });
  const other = await joinProject(home, project, 'The other');
  const [start] = (await chat.changes()).points;
  project.write({ src: null, 'keep.js': 'changed\n', 'new/deep/c.js': 'c\n' }).commit();
  await chat.report();
  const before = contentsOf(project.root);

  expect((await chat.changes()).sharedWith).toEqual([{ token: other.token, title: 'The other' }]);
  const preview = await chat.undo(start.id, { dryRun: true });
  expect(preview).toMatchObject({ undo: null, commits: 1, files: { length: 4 } });
  await expect(chat.undo(start.id)).rejects.toThrow(/409.*The other/);
  await other.report();
  await expect(chat.undo(start.id, { paths: ['../elsewhere'] })).rejects.toThrow(/400.*inside the project/);
  expect(contentsOf(project.root)).toEqual(before);

  const { files, undo } = await chat.undo(start.id, { paths: ['./src/', project.path('new/deep/c.js')] });
  expect(files.map(({ path, status }) => `${status} ${path}`)).toEqual([
    'removed new/deep/c.js',
    'added src/a.js',
    'added src/b.js',
  ]);
  expect(readdirSync(project.root).sort()).toEqual(['.git', 'keep.js', 'src']);
  expect(readFileSync(project.path('keep.js'), 'utf8')).toBe('changed\n');

  await home.restartHub();
  await Promise.all([chat, other].map(({ token }) => home.untilWaiting(token)));
  await chat.undo(undo);
  expect(contentsOf(project.root)).toEqual(before);
  for (const each of [chat, other]) {
    const told = await each.goOn();
    expect(told).toContain('> src/a.js: brought back');
    expect(told).toContain('git still has the 1 commit made since');
    expect(told).toMatch(/\n\nGo on$/);
  }
  await chat.report();
  expect(await chat.goOn()).not.toContain('undone');
});

test('secrets, ignored files and large files are named, and never copied, overwritten or removed', async () => {
  const { home, project, chat } = await chatInProject(
    {
      '.gitignore': 'data/\n',
      'data/db': 'IGNORED-1',
      '.env': 'SECRET-1',
      'grows.bin': 'small',
      spot: 'a file',
    },
    { commit: false },
  );
  const [start] = (await chat.changes()).points;
  project.write({ '.env': 'SECRET-2', deploy: '-----BEGIN PRIVATE KEY-----\nSECRET-3', spot: null });
  project.write({ 'spot/.env': 'SECRET-4', 'data/db': 'IGNORED-2' });
  truncateSync(project.path('grows.bin'), 21 * 2 ** 20);
  await chat.report();
  expect((await chat.changes()).unsaved).toEqual([
    { path: '.env', why: 'secret' },
    { path: 'deploy', why: 'secret' },
    { path: 'grows.bin', why: 'large' },
    { path: 'spot/.env', why: 'secret' },
  ]);
  expect(await chat.diff()).toMatchObject([{ path: 'spot', status: 'removed' }]);
  expect(savedText(home)).toContain('a file');
  expect(savedText(home)).not.toMatch(/SECRET-|IGNORED-/);

  project.write({ '.gitignore': null });
  const before = contentsOf(project.root);
  const { leftAlone } = await chat.undo(start.id);
  expect(leftAlone).toEqual([
    { path: 'data/db', why: 'ignored' },
    { path: 'grows.bin', why: 'large' },
    { path: 'spot', why: 'blocked' },
  ]);
  expect(contentsOf(project.root)).toEqual({ ...before, '.gitignore': '644 data/\n' });
});

test('points of a folder in a repository follow its rules, and outlive its history', async () => {
  const home = await runningHome();
  const files = { '.gitignore': '*.log\n', 'app/a.js': 'a\n', 'app/kept.log': 'k\n', 'other.js': 'o\n' };
  const repository = new Project(home.makeFolder('repository'), files).commit();
  repository.git('add', '--force', 'app/kept.log');
  const chat = await joinProject(home, new Project(repository.path('app')));
  const [start] = (await chat.changes()).points;
  repository.write({ 'app/a.js': null, 'app/kept.log': null, 'app/new.log': 'n\n', 'other.js': 'changed\n' });
  await chat.report();
  expect((await chat.diff()).map(({ path, patch }) => [path, patch.split('\n')[0]])).toEqual([
    ['a.js', 'diff --git a/a.js b/a.js'],
    ['kept.log', 'diff --git a/kept.log b/kept.log'],
  ]);

  rmSync(repository.path('.git'), { recursive: true });
  await chat.undo(start.id);
  expect(contentsOf(repository.root)).toMatchObject({
    'app/a.js': '644 a\n',
    'app/kept.log': '644 k\n',
    'app/new.log': '644 n\n',
    'other.js': '644 changed\n',
  });
});

test('a chat in the home folder, or in one that is too large, gets none and says why, once', async () => {
  const home = await runningHome();
  const large = new Project(home.makeFolder('large'));
  for (let file = 0; file < 60; file++)
    truncateSync(large.write({ [file]: '' }).path(`${file}`), 19 * 2 ** 20);
  for (const [project, why] of [
    [new Project(home.root), 'home folder'],
    [large, 'too large'],
  ]) {
    const chat = await joinProject(home, project);
    await chat.report();
    expect(await chat.changes()).toMatchObject({ points: [], problem: { en: expect.stringContaining(why) } });
    const notes = (await home.messages(chat.token)).filter(({ source }) => source === 'system');
    expect(notes).toMatchObject([{ text: expect.stringContaining(why) }]);
    expect(await chat.goOn()).toContain('Go on');
  }
});

test('past the limit the oldest points are thinned, but never the first, the last or an undo point', async () => {
  const { home, project, chat } = await chatInProject({ 'a.bin': 'first' }, { commit: false });
  const ids = [];
  for (let round = 0; round < 6; round++) {
    project.write({ 'a.bin': randomBytes(400_000) });
    ids.push((await chat.report()).id);
    if (round === 1) ids.push((await chat.undo(ids[0])).undo);
    await chat.goOn();
  }
  await home.post('/api/settings', { maxPointMegabytes: 1 });
  await untilChanged(home, async () => (await home.get('/api/changes/space')).bytes < 2 ** 20);
  const { points } = await chat.changes();
  expect(points).toMatchObject([{ kind: 'start' }, { id: ids[2], files: 1 }, { id: ids.at(-1), files: 1 }]);
  await chat.report();
  await chat.undo(points[0].id);
  expect(contentsOf(project.root)).toEqual({ 'a.bin': '644 first' });
});

test('when the space is used up, ending a chat makes room for the others', async () => {
  const { home, project, chat } = await chatInProject({ a: 'first' }, { commit: false });
  const large = new Project(home.makeFolder('large'), { 'a.bin': randomBytes(1_500_000) });
  const other = await joinProject(home, large);
  await home.post('/api/settings', { maxPointMegabytes: 1 });
  await expect
    .poll(async () => {
      await chat.report();
      await chat.goOn();
      return (await chat.changes()).problem?.en;
    })
    .toContain('end some chats');
  await home.post('/api/session/end', { token: other.token });
  project.write({ a: 'second' });
  await chat.report();
  await untilChanged(home, async () => (await chat.changes()).points.length === 2);
});

test('points go with their session, and are in no backup', async () => {
  const { home, project, chat } = await chatInProject({ 'a.txt': 'SHARED' }, { commit: false });
  const other = await joinProject(home, project);
  project.write({ 'a.txt': 'ONLY-THE-FIRST' });
  await chat.report();
  const file = join(home.root, 'backup.tar.gz');
  expect((await home.run(['backup', file])).code).toBe(0);
  expect(gunzipSync(readFileSync(file)).includes('restore-points')).toBe(false);

  const remove = async ({ token }) => {
    await home.post('/api/session/end', { token });
    expect((await home.run(['delete', token, '--yes'])).code).toBe(0);
  };
  await remove(chat);
  expect(savedText(home)).not.toContain('ONLY-THE-FIRST');
  expect(await other.diff()).toMatchObject([{ patch: expect.stringContaining('-SHARED') }]);
  await remove(other);
  expect(readdirSync(storeOf(home))).toEqual([]);
});

test('pchat diff prints a patch, and pchat undo takes back the last change', async () => {
  const { home, project, chat } = await chatInProject({ 'a.txt': 'one\n' });
  project.write({ 'a.txt': 'two\n' });
  await chat.report();
  await chat.goOn();
  project.write({ 'a.txt': 'three\n' });
  await chat.report();
  const run = async (...args) => (await home.run([args[0], chat.token, ...args.slice(1)])).stdout;
  const read = () => readFileSync(project.path('a.txt'), 'utf8');

  expect(await run('diff')).toMatch(/^diff --git a\/a.txt b\/a.txt\n.*-one\n\+three\n$/s);
  expect(await run('diff', '--stat')).toBe('M  a.txt  +1 −1\n');
  expect((await run('diff', '--points')).match(/^p_\w+ .*(start|report {2}1 file \+1 −1)$/gm)).toHaveLength(
    3,
  );
  expect(await run('undo', '--dry-run')).toBe('Would undo:\n  a.txt: changed back\n');
  expect(read()).toBe('three\n');
  const [, redo] = /To undo this: pchat undo \w+ --to (\w+)/.exec(await run('undo'));
  expect(read()).toBe('two\n');
  await run('undo', 'a.txt', '--to', 'start');
  expect(read()).toBe('one\n');
  await run('undo', '.', '--to', redo);
  expect(read()).toBe('three\n');
});
