import { randomBytes } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { isAbsolute, posix, relative } from 'node:path';
import pLimit from 'p-limit';
import type { ChangedFile, ChangesView, readDiff, restorePoint, Undone } from '../../core/api/changes.ts';
import type { OutputOf, ParsedInputOf } from '../../core/api/route.ts';
import { ApiError, codeOf, fieldError, wordsOf } from '../../core/errors.ts';
import type { Localized } from '../../core/language.ts';
import { noteNoPoints, noteUndo } from '../../core/session/changes.ts';
import type { Session } from '../../core/session/session.ts';
import { isLive } from '../../core/session/state.ts';
import { CHANGE_ERRORS, NO_POINTS } from '../../core/wording/changes.ts';
import { isInside } from '../../core/workspace.ts';
import type { Hub } from '../hub.ts';
import { changePublisher } from '../lib/change-publisher.ts';
import type { FolderPoints, Point, PointList } from './folder-points.ts';
import type { Saved } from './repository.ts';
import type { Saver } from './saver.ts';
import { PointFolders } from './space.ts';
import { applyUndo, planUndo, type UndoPlan } from './undo.ts';

/** Each round leaves loose objects of a disk block or more, which packing makes far smaller. */
const PACK_EVERY = 25;
/** From a point to the packing and thinning that it makes due, so that they do not slow the round that follows. */
const UPKEEP_DELAY_MS = 5000;

const isSame = (a: Saved, b: Saved | undefined): boolean => a.tree === b?.tree && a.extras === b.extras;

/** Each session's restore points: saving, comparing and going back to them. */
export class Points {
  readonly folders: PointFolders;
  readonly #hub: Hub;
  readonly #publish: () => void;
  /** Why the session's last point was not saved. */
  readonly #problems = new Map<string, Localized>();
  readonly #upkeep = pLimit(1);
  readonly #toPack = new Set<FolderPoints>();
  #cancelUpkeep: (() => void) | undefined;

  constructor(hub: Hub) {
    this.#hub = hub;
    this.folders = new PointFolders(hub);
    this.#publish = changePublisher(hub, 'changes');
    hub.sessions.registry.left.subscribe((token) => this.#problems.delete(token));
    hub.onStop(() => this.#cancelUpkeep?.());
  }

  /** Adds a point if the files differ from the last. `onRead` is called once the agent may change them again. */
  async save(session: Session, message: string | undefined, onRead: () => void): Promise<void> {
    const { token } = session;
    const { registry } = this.#hub.sessions;
    try {
      const { workspace, folder } = this.#placeOf(session);
      if (this.folders.isFull) throw new ApiError(409, 'no_points_full', NO_POINTS.full);
      await folder.inTurn(async () => {
        const list = await folder.read(token);
        const isFirst = list.points.length === 0;
        const { saved, saver } = await folder.save(
          workspace,
          this.#hub.home,
          isFirst && !this.#problems.has(token),
        );
        const isNew = !isSame(saved, list.points.at(-1));
        const point = isNew && (await this.#newPoint(saved, saver, isFirst ? 'start' : 'report'));
        onRead();
        const report = message && !isFirst ? { message, summary: session.report?.summary } : {};
        if (point) await this.#add(folder, token, { ...point, ...report });
      });
      if (this.#problems.delete(token)) this.#publish();
    } catch (error) {
      // A run has its worktree only once it begins.
      if (registry.get(token)?.run && codeOf(error) === 'no_points_missing') return;
      const problem = codeOf(error)?.startsWith('no_points')
        ? wordsOf(error)
        : CHANGE_ERRORS.notSaved(wordsOf(error));
      this.#problems.set(token, problem);
      // The preflight tells of a missing folder already.
      if (registry.get(token) && codeOf(error) !== 'no_points_missing')
        registry.change(token, (tx) => noteNoPoints(tx, codeOf(error) ?? 'failed', problem));
      this.#publish();
    }
  }

  async list(token: string): Promise<ChangesView> {
    const session = this.#hub.sessions.registry.require(token);
    const isOff = !this.#hub.settings.current.restorePoints;
    const problem = unfit(session) ?? (isOff ? NO_POINTS.off : (this.#problems.get(token) ?? null));
    if (unfit(session)) return { points: [], problem, unsaved: [], sharedWith: [], seen: null };
    const { workspace, folder } = this.#placeOf(session);
    const { points, seen } = await this.#counted(folder, token);
    const last = points.at(-1);
    const unsaved = last ? (await folder.repository.extrasOf(last)).unsaved : [];
    const others = this.#sessionsIn(workspace).filter((other) => other.token !== token);
    return {
      points: points.map(({ id, at, kind, message, summary, counts }) => ({
        ...{ id, at, kind, message, summary },
        ...NO_COUNTS,
        ...counts,
      })),
      problem,
      unsaved,
      sharedWith: others.map(({ token, title }) => ({ token, title })),
      seen: seen ?? null,
    };
  }

  async diff({ token, from, to, path }: ParsedInputOf<typeof readDiff>): Promise<OutputOf<typeof readDiff>> {
    return this.#between(token, { from, to }, async ({ repository }, ...ends) => ({
      files: await repository.diff(...ends, path),
    }));
  }

  /** The files that a session has changed since its start, or since `since`, with no patches. */
  changedFiles(token: string, since?: number): Promise<ChangedFile[]> {
    return this.#between(token, { since }, ({ repository }, from, to) => repository.changes(from, to));
  }

  async markSeen(token: string, id: string): Promise<void> {
    const { folder } = this.#placeOf(this.#hub.sessions.registry.require(token));
    await folder.inTurn(async () => {
      const list = await folder.read(token);
      await folder.write(token, { ...list, seen: pointNamed(list, id).id });
    });
    this.#publish();
  }

  async undo({ token, point, paths: given, dryRun }: ParsedInputOf<typeof restorePoint>): Promise<Undone> {
    const { sessions, store, home } = this.#hub;
    const { workspace, folder } = this.#placeOf(sessions.registry.require(token));
    const paths = given?.map((path) => pathIn(workspace, path));
    const sharing = dryRun ? [] : this.#sessionsIn(workspace);
    const releases = sharing.map((each) => sessions.waits.holdBack(each.token));
    const requireIdle = (): void => {
      const working = !dryRun && this.#sessionsIn(workspace).find((each) => each.dialogueState === 'WORKING');
      if (working) throw new ApiError(409, 'agent_working', CHANGE_ERRORS.working(working.title));
    };
    const run = async (): Promise<Undone> => {
      const target = pointNamed(await folder.read(token), point);
      requireIdle();
      const { saved: present, saver } = await folder.save(workspace, home, true);
      const plan = await planUndo(folder.repository, saver.workspace, { present, target, paths });
      const commits = await commitsSince(saver, target);
      if (dryRun || plan.steps.length === 0) return { ...shown(plan), commits, undo: null };

      const undo = await this.#newPoint(present, saver, 'undo');
      await this.#add(folder, token, undo);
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
        .then(async ({ saved }) => this.#add(folder, token, await this.#newPoint(saved, saver, 'undone')))
        .catch((error: unknown) => this.#hub.log.error('restore point not saved', error));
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

  /** Packs, removes and thins what is due. It never rejects. */
  tidy(): Promise<void> {
    return this.#upkeep(async () => {
      for (const folder of this.#toPack) {
        this.#toPack.delete(folder);
        await folder.pack();
      }
      await this.folders.tidy();
      this.#publish();
    }).catch((error: unknown) => this.#hub.log.error('restore points not tidied', error));
  }

  /** Runs `read` on two points. `to` is the files as they are, or the last point of a folder that has gone. */
  #between<Result>(
    token: string,
    { from, to, since = 0 }: { from?: string; to?: string; since?: number },
    read: (folder: FolderPoints, from: Saved, to: Saved) => Promise<Result>,
  ): Promise<Result> {
    const { workspace, folder } = this.#placeOf(this.#hub.sessions.registry.require(token));
    const ends = folder.inTurn(async (): Promise<[Saved, Saved]> => {
      const list = await folder.read(token);
      const [first, last] = [
        list.points.findLast(({ at }) => at <= since) ?? list.points[0],
        list.points.at(-1),
      ];
      if (!first || !last) throw new ApiError(409, 'no_points', this.#problems.get(token) ?? NO_POINTS.none);
      const start = from ? pointNamed(list, from) : first;
      if (to) return [start, pointNamed(list, to)];
      const isSaving = existsSync(workspace) && this.#hub.settings.current.restorePoints;
      return [start, isSaving ? (await folder.save(workspace, this.#hub.home)).saved : last];
    });
    // Out of turn, so that a long diff holds no message back.
    return ends.then((both) => read(folder, ...both));
  }

  /** The list, with the counts that it lacked. */
  async #counted(folder: FolderPoints, token: string): Promise<PointList> {
    const list = await folder.inTurn(() => folder.read(token));
    const counted = new Map<string, Point['counts']>();
    const keyAt = ({ points }: PointList, at: number): string => `${points[at - 1]?.id} ${points[at]?.id}`;
    for (const [at, point] of list.points.entries()) {
      const before = list.points[at - 1];
      if (before && !point.counts) counted.set(keyAt(list, at), await folder.repository.count(before, point));
    }
    if (counted.size === 0) return list;
    return folder.inTurn(async () => {
      const latest = await folder.read(token);
      for (const [at, point] of latest.points.entries()) {
        const before = latest.points[at - 1];
        point.counts ??=
          before && (counted.get(keyAt(latest, at)) ?? (await folder.repository.count(before, point)));
      }
      // On a full disk they are only worked out again.
      await folder.write(token, latest).catch(() => {});
      return latest;
    });
  }

  async #newPoint(saved: Saved, saver: Saver, kind: Point['kind']): Promise<Point> {
    const id = `p_${randomBytes(6).toString('hex')}`;
    return { id, at: this.#hub.clock.now(), kind, ...saved, head: await saver.head() };
  }

  async #add(folder: FolderPoints, token: string, point: Point): Promise<void> {
    const list = await folder.read(token);
    await folder.write(token, { ...list, points: [...list.points, point] });
    this.#publish();
    if (list.points.length % PACK_EVERY === 0) this.#toPack.add(folder);
    this.#cancelUpkeep ??= this.#hub.clock.after(UPKEEP_DELAY_MS, () => {
      this.#cancelUpkeep = undefined;
      void this.tidy();
    });
  }

  #placeOf(session: Session): { workspace: string; folder: FolderPoints } {
    const { workspace } = session;
    const problem = unfit(session);
    if (problem || !workspace) throw new ApiError(409, 'no_points', problem ?? NO_POINTS.noFolder);
    return { workspace, folder: this.folders.of(workspace) };
  }

  /** The live sessions whose workspace is this folder, a part of it, or a project around it. */
  #sessionsIn(workspace: string): Session[] {
    const here = realPathOf(workspace);
    return this.#hub.sessions.registry.all().filter((each) => {
      if (!isLive(each) || each.archived || !each.workspace || each.isRemote) return false;
      const there = realPathOf(each.workspace);
      return isInside(there, here) || isInside(here, there);
    });
  }
}

const NO_COUNTS = { files: 0, added: 0, removed: 0 };

function unfit({ workspace, isRemote }: Session): Localized | undefined {
  if (!workspace) return NO_POINTS.noFolder;
  return isRemote ? NO_POINTS.remote : undefined;
}

function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : path;
}

function pointNamed({ points }: PointList, id: string): Point {
  const found = points.find((point) => point.id === id);
  if (found) return found;
  throw new ApiError(404, 'point_unknown', CHANGE_ERRORS.unknownPoint(id));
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
