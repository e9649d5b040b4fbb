// An undo as the sessions in its folder see it: none may be working, their messages wait, and each is told.
import { isAbsolute, posix, relative } from 'node:path';
import type { restorePoint, Undone } from '../../core/api/changes.ts';
import type { ParsedInputOf } from '../../core/api/route.ts';
import { ApiError, fieldError, wordsOf } from '../../core/errors.ts';
import { noteUndo } from '../../core/session/changes.ts';
import { CHANGE_ERRORS } from '../../core/wording/changes.ts';
import { type Point, pointNamed } from './folder-points.ts';
import type { Points } from './points.ts';
import type { Saver } from './saver.ts';
import { applyUndo, planUndo, type UndoPlan } from './undo.ts';

export async function restore(
  points: Points,
  { token, point, paths: given, dryRun }: ParsedInputOf<typeof restorePoint>,
): Promise<Undone> {
  const { sessions, store, home } = points.hub;
  const { workspace, folder } = points.placeOf(token);
  const paths = given?.map((path) => pathIn(workspace, path));
  const sharing = dryRun ? [] : points.sessionsIn(workspace);
  const releases = sharing.map((each) => sessions.waits.holdBack(each.token));
  const requireIdle = (): void => {
    const working = !dryRun && points.sessionsIn(workspace).find((each) => each.dialogueState === 'WORKING');
    if (working) throw new ApiError(409, 'agent_working', CHANGE_ERRORS.working(working.title));
  };
  const run = async (): Promise<Undone> => {
    const target = pointNamed(await folder.read(token), point);
    requireIdle();
    const { saved: present, saver } = await folder.save(workspace, home, true);
    const plan = await planUndo(folder.repository, saver.workspace, { present, target, paths });
    const commits = await commitsSince(saver, target);
    if (dryRun || plan.steps.length === 0) return { ...shown(plan), commits, undo: null };

    const undo = await points.newPoint(present, saver, 'undo');
    await points.add(folder, token, undo);
    // A pack is synced to the disk, and a loose object is not.
    await folder.pack();
    const done = await applyUndo(folder.repository, saver, plan, async (ready) => {
      requireIdle();
      const undone = { files: shown(ready).files, commits, workspace };
      for (const each of new Set([token, ...sharing.map((other) => other.token)]))
        sessions.registry.change(each, (tx) => noteUndo(tx, undone));
      await store.saved();
    });
    // Or the next round would be shown with the undo as its own work.
    await folder
      .save(workspace, home)
      .then(async ({ saved }) => points.add(folder, token, await points.newPoint(saved, saver, 'undone')))
      .catch((error: unknown) => points.hub.log.error('restore point not saved', error));
    return { ...shown(done), commits, undo: undo.id };
  };
  try {
    return await folder.inTurn(run);
  } catch (error) {
    throw error instanceof ApiError
      ? error
      : new ApiError(409, 'undo_failed', CHANGE_ERRORS.undoFailed(wordsOf(error)));
  } finally {
    for (const release of releases) release();
  }
}

function pathIn(workspace: string, given: string): string {
  const within = isAbsolute(given) ? relative(workspace, given) : given;
  const path = posix.normalize(process.platform === 'win32' ? within.replaceAll('\\', '/') : within);
  if (path === '..' || path.startsWith('../')) throw fieldError('paths', CHANGE_ERRORS.outside(given));
  return path.replace(/\/$/, '');
}

function shown({ steps, leftAlone }: UndoPlan): Pick<Undone, 'files' | 'leftAlone'> {
  const files = steps.map(({ path, status, added, removed, binary }) => ({
    path,
    status,
    added,
    removed,
    binary,
  }));
  return { files, leftAlone };
}

/** Those that the project has now and did not have then. A commit that has been pruned since counts as one. */
async function commitsSince(saver: Saver, { head }: Point): Promise<number> {
  const now = await saver.head();
  if (!now || now === head) return 0;
  return Number((await saver.project.ask('rev-list', '--count', now, ...(head ? [`^${head}`] : []))) ?? 1);
}
