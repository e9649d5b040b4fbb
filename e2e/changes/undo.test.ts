import {
  appendFileSync,
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  watch,
} from 'node:fs';
import { dirname } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runningHome } from '../support/fixtures.ts';
import { Project } from '../support/project.ts';
import { chatInProject, contentsOf, joinProject } from './support.ts';

const NAMES = [
  'a',
  'b.txt',
  '中文 名',
  '-rf',
  '*',
  ':(top)x',
  'new\nline',
  'q"\\',
  '__proto__',
  'x.crypt',
  'sub',
];
const name = fc.constantFrom(...NAMES);
const path = fc.array(name, { minLength: 1, maxLength: 2 }).map((parts) => parts.join('/'));
const content = fc.oneof(fc.constantFrom('', 'a\r\nb\n', '\uFEFF$Id$\n'), fc.uint8Array({ maxLength: 20 }));
const index = fc.nat(30);
const edit = fc.oneof(
  { weight: 3, arbitrary: fc.record({ write: path, content }) },
  fc.record({ append: index }),
  fc.record({ remove: index, withFolder: fc.boolean() }),
  fc.record({ rename: index, to: path }),
  fc.record({ link: path, to: fc.constantFrom('a', '../outside', 'nowhere') }),
  fc.record({ chmod: index, mode: fc.constantFrom(0o600, 0o644, 0o700, 0o755, 0o640) }),
  fc.record({ git: fc.constantFrom('commit', 'add', 'gc') }),
);

const isUntouchable = (file) => /(^|\/)(\.git(\/|$)|ignored\/|\.env$)/.test(file);
const only = (files, wanted) => Object.fromEntries(Object.entries(files).filter(([file]) => wanted(file)));
const workOf = (project) => only(contentsOf(project.root), (file) => !isUntouchable(file));

function repositoryIn(home, name) {
  const library = new Project(home.makeFolder(`${name}-library`), { a: 'in the submodule' }).commit();
  const attributes = '*.crypt filter=mark\n*.txt text eol=crlf ident\n';
  const project = plainFolderIn(home, name).write({ '.gitattributes': attributes }).commit();
  project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, 'sub');
  project.write({ 'b.txt': 'staged' }).git('add', 'b.txt');
  for (const side of ['clean', 'smudge']) project.git('config', `filter.mark.${side}`, 'tr a-z A-Z');
  return project.write({ 'b.txt': 'not staged\n', 'x.crypt': 'lower case' });
}

function plainFolderIn(home, name) {
  const files = {
    '.gitignore': 'ignored/\n',
    'ignored/a': 'ignored',
    '.env': 'secret',
    a: 'a',
    '-rf/a': 'b',
  };
  return new Project(home.makeFolder(name), files);
}

function apply(project, step) {
  const files = Object.keys(workOf(project)).filter((file) => !file.startsWith('.git'));
  const pick = (at) => files[at % files.length];
  const isFile = (file) => file && lstatSync(project.path(file)).isFile();
  /** Whatever is in the way goes, a file where a folder is needed included. */
  const clear = (file) => {
    const [folder] = file.split('/');
    const found = lstatSync(project.path(folder), { throwIfNoEntry: false });
    if (file === 'sub') return false;
    rmSync(project.path(found?.isDirectory() ? file : folder), { recursive: true, force: true });
    mkdirSync(dirname(project.path(file)), { recursive: true });
    return true;
  };
  if (step.write && clear(step.write)) project.write({ [step.write]: step.content });
  if (step.link && clear(step.link)) symlinkSync(step.to, project.path(step.link));
  if (isFile(pick(step.append))) appendFileSync(project.path(pick(step.append)), 'more');
  if (isFile(pick(step.chmod))) chmodSync(project.path(pick(step.chmod)), step.mode);
  if (pick(step.remove)) clear(step.withFolder ? pick(step.remove).split('/')[0] : pick(step.remove));
  if (pick(step.rename) && step.to !== 'sub') {
    renameSync(project.path(pick(step.rename)), project.path('moving'));
    clear(step.to);
    renameSync(project.path('moving'), project.path(step.to));
  }
  if (!step.git || !existsSync(project.path('.git'))) return;
  if (step.git === 'commit') project.commit();
  else project.git(...(step.git === 'add' ? ['add', '--all'] : ['gc', '--quiet', '--prune=now']));
}

test.each([
  ['a repository with a submodule, a dirty index and a filter', repositoryIn],
  ['a plain folder', plainFolderIn],
])(
  'in %s, every point comes back exactly, and so does what an undo replaced',
  { timeout: 120_000 },
  async (_, make) => {
    const home = await runningHome();
    const outside = new Project(home.makeFolder('outside'), { a: 'not in the project' });
    let projects = 0;
    const rounds = fc.array(fc.array(edit, { minLength: 5, maxLength: 12 }), { minLength: 4, maxLength: 5 });
    const property = fc.asyncProperty(rounds, async (edits) => {
      const project = make(home, `project-${++projects}`);
      const chat = await joinProject(home, project);
      const saved = [[(await chat.changes()).points[0].id, workOf(project)]];
      for (const [round, steps] of edits.entries()) {
        if (round > 0) await chat.goOn();
        for (const step of steps) apply(project, step);
        saved.push([(await chat.report()).id, workOf(project)]);
      }
      project.write({ 'never reported': 'the person wrote this' });
      const untouchable = only(contentsOf(project.root), isUntouchable);
      for (const [at, [point, files]] of saved.entries()) {
        const before = workOf(project);
        const { undo } = await chat.undo(point);
        expect(workOf(project)).toEqual(files);
        if (at % 2 > 0 || !undo) continue;
        await chat.undo(undo);
        expect(workOf(project)).toEqual(before);
      }
      expect(only(contentsOf(project.root), isUntouchable)).toEqual(untouchable);
      expect(contentsOf(outside.root)).toEqual({ a: '644 not in the project' });
    });
    const { FUZZ_RUNS = 2, FUZZ_SEED = 18 } = process.env;
    await fc.assert(property, { numRuns: Number(FUZZ_RUNS), seed: Number(FUZZ_SEED), endOnFailure: true });
  },
);

test('a kill -9 in the middle of an undo leaves each file whole, and the undo can be finished or undone', async () => {
  const filesWith = (text) =>
    Object.fromEntries(Array.from({ length: 400 }, (_, at) => [`src/${at}`, `${text} ${at}`]));
  const { home, project, chat } = await chatInProject(filesWith('old'), { commit: false });
  const old = contentsOf(project.root);
  project.write(filesWith('reported'));
  await chat.report();
  const present = contentsOf(project.write(filesWith('not reported')).root);

  const watcher = watch(project.path('src'), () => home.hub.kill('SIGKILL'));
  await expect(chat.undo((await chat.changes()).points[0].id)).rejects.toThrow();
  watcher.close();
  const cutShort = contentsOf(project.root);
  for (const file of Object.keys(old)) expect([old[file], present[file]]).toContain(cutShort[file]);

  await home.restartHub();
  await home.untilWaiting(chat.token);
  const { points } = await chat.changes();
  await chat.undo(points.find(({ kind }) => kind === 'undo').id);
  expect(contentsOf(project.root)).toEqual(present);
  await chat.undo(points[0].id);
  expect(contentsOf(project.root)).toEqual(old);
});
