// Takes a workspace from the present, which has just been saved, to an earlier point. It overwrites or removes only
// what the present holds, and each file is whole at every moment, so an undo that is cut short loses nothing.
import { lstatSync, readdirSync } from 'node:fs';
import { chmod, mkdir, rm, rmdir, writeFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { LeftOut } from '../../core/api/changes.ts';
import { isInside } from '../../core/workspace.ts';
import { moveFile } from '../../host/write-file.ts';
import { periodicYield } from '../lib/yield.ts';
import type { Entry, Repository, Saved } from './repository.ts';
import { type Saver, STAGING } from './saver.ts';

/** A file to write or remove. With no `id`, only its permissions change. */
type Step = Entry & { permissions?: number };

export interface UndoPlan {
  steps: Step[];
  leftAlone: LeftOut[];
}

/** `paths` are files or folders. Without them, it is everything. */
export async function planUndo(
  repository: Repository,
  workspace: string,
  { present, target, paths }: { present: Saved; target: Saved; paths?: string[] },
): Promise<UndoPlan> {
  const [now, then] = [await repository.extrasOf(present), await repository.extrasOf(target)];
  const [modesNow, modesThen] = [new Map(Object.entries(now.modes)), new Map(Object.entries(then.modes))];
  const unsaved = new Map([...then.unsaved, ...now.unsaved].map(({ path, why }) => [path, why]));
  const all = await repository.compare(present, target);
  const differing = new Set(all.map(({ path }) => path));
  for (const path of new Set([...modesNow.keys(), ...modesThen.keys()]))
    if (!differing.has(path) && modesNow.get(path) !== modesThen.get(path))
      all.push({ path, status: 'changed', added: 0, removed: 0, mode: '', id: '' });

  const isChosen = (path: string): boolean =>
    !paths || paths.some((each) => each === '.' || isInside(path, each));
  const chosen = all.filter(({ path }) => isChosen(path));
  const removals = chosen.filter(({ status, path }) => status === 'removed' && !unsaved.has(path));
  const hasOtherRules = [...differing].some((path) => posix.basename(path) === '.gitignore');
  const ignored = hasOtherRules ? await ignoredAt(repository, target, removals) : new Set<string>();
  const going = new Set(removals.flatMap(({ path }) => (ignored.has(path) ? [] : asOnDisk(path))));

  const plan: UndoPlan = { steps: [], leftAlone: [] };
  const yieldIfDue = periodicYield();
  for (const entry of chosen) {
    await yieldIfDue();
    const { path, status } = entry;
    const isBlocked = status === 'added' && !isFree(workspace, path, going);
    const why = unsaved.get(path) ?? (ignored.has(path) ? 'ignored' : isBlocked ? 'blocked' : undefined);
    if (why) plan.leftAlone.push({ path, why });
    else plan.steps.push({ ...entry, permissions: modesThen.get(path) });
  }
  for (const path of paths ?? []) {
    const why = unsaved.get(path);
    if (why && !differing.has(path)) plan.leftAlone.push({ path, why });
  }
  return plan;
}

/** `beforeChange` runs once everything is ready, and nothing has been touched. */
export async function applyUndo(
  repository: Repository,
  saver: Saver,
  planned: UndoPlan,
  beforeChange: (plan: UndoPlan) => Promise<void>,
): Promise<UndoPlan> {
  const { workspace } = saver;
  const staging = join(workspace, STAGING);
  try {
    await mkdir(staging, { recursive: true });
    await writeFile(join(staging, '.gitignore'), '*\n');
    const written = planned.steps.filter(({ status, id }) => status !== 'removed' && id);
    await repository.layOut(written, join(staging, 'files'));

    const plan = withoutLate(planned, workspace, new Set(await saver.touched()));
    await beforeChange(plan);
    for (const { path, status } of plan.steps) if (status === 'removed') await removeFile(workspace, path);
    for (const step of plan.steps) if (step.status !== 'removed') await putInPlace(workspace, step);
    return plan;
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

/** An editor may have saved a file since the plan was made, or made one where another is to come back. */
function withoutLate({ steps, leftAlone }: UndoPlan, workspace: string, touched: Set<string>): UndoPlan {
  const removals = steps.filter(({ status, path }) => status === 'removed' && !touched.has(path));
  const going = new Set(removals.map(({ path }) => asOnDisk(path)));
  const plan: UndoPlan = { steps: [], leftAlone: [...leftAlone] };
  for (const step of steps) {
    const { path, status } = step;
    const isLate = touched.has(path) || (status === 'added' && !isFree(workspace, path, going));
    if (isLate) plan.leftAlone.push({ path, why: 'blocked' });
    else plan.steps.push(step);
  }
  return plan;
}

/** Those of `files` that the target's rules ignore. It lacks them for that reason, and not because they are new. */
async function ignoredAt(repository: Repository, target: Saved, files: Entry[]): Promise<Set<string>> {
  const folder = join(repository.folder, 'rules');
  await rm(folder, { recursive: true, force: true });
  const git = await repository.layOut(await repository.filesNamed(target, '.gitignore'), folder);
  const input = files.map(({ path }) => `./${path}\0`).join('');
  const args = ['check-ignore', '--no-index', '--stdin'];
  // It fails when none is ignored, and then says nothing.
  const ignored = await git
    .with({ GIT_LITERAL_PATHSPECS: '0' })
    .list(args, { input })
    .catch((error: Error) => (error.message.endsWith('ended with 1') ? [] : Promise.reject(error)));
  return new Set(ignored.map((path) => path.slice(2)));
}

/** The usual disks of macOS and Windows tell no letter case apart. */
function asOnDisk(path: string): string {
  return process.platform === 'linux' ? path : path.toLowerCase();
}

/** Whether a new file fits at `path`, once the files that are `going` have gone. It never goes through a link. */
function isFree(workspace: string, path: string, going: Set<string>): boolean {
  const parts = path.split('/');
  for (let depth = 1; depth <= parts.length; depth++) {
    const here = parts.slice(0, depth).join('/');
    const found = lstatSync(join(workspace, here), { throwIfNoEntry: false });
    if (!found?.isDirectory()) return !found || going.has(asOnDisk(here));
  }
  return readdirSync(join(workspace, path)).every((name) => isFree(workspace, `${path}/${name}`, going));
}

/** The folders that it leaves empty go too. */
async function removeFile(workspace: string, path: string): Promise<void> {
  await rm(join(workspace, path), { force: true });
  try {
    for (let folder = posix.dirname(path); folder !== '.'; folder = posix.dirname(folder))
      await rmdir(join(workspace, folder));
  } catch {
    // It has other files.
  }
}

async function putInPlace(workspace: string, { path, id, permissions }: Step): Promise<void> {
  const [staged, place] = [join(workspace, STAGING, 'files', path), join(workspace, path)];
  if (!id) return chmod(place, permissions ?? (lstatSync(place).mode & 0o100 ? 0o755 : 0o644));
  if (permissions !== undefined) await chmod(staged, permissions);
  await mkdir(join(place, '..'), { recursive: true });
  if (lstatSync(place, { throwIfNoEntry: false })?.isDirectory()) await removeEmptyFolders(place);
  await moveFile(staged, place);
}

/** Fails if there is a file after all. */
async function removeEmptyFolders(folder: string): Promise<void> {
  for (const entry of readdirSync(folder, { withFileTypes: true }))
    if (entry.isDirectory()) await removeEmptyFolders(join(folder, entry.name));
  await rmdir(folder);
}
