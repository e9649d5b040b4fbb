import { randomBytes } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import pLimit from 'p-limit';
import { ApiError, codeOf, wordsOf } from '../../core/errors.ts';
import type { Localized } from '../../core/language.ts';
import { noteNoPoints } from '../../core/session/changes.ts';
import type { Session } from '../../core/session/session.ts';
import { isLive } from '../../core/session/state.ts';
import { CHANGE_ERRORS, NO_POINTS } from '../../core/wording/changes.ts';
import { isInside } from '../../core/workspace.ts';
import type { Hub } from '../hub.ts';
import { changePublisher } from '../lib/change-publisher.ts';
import type { FolderPoints, Point } from './folder-points.ts';
import type { Saved } from './repository.ts';
import type { Saver } from './saver.ts';
import { PointFolders } from './space.ts';

/** Each round leaves loose objects of a disk block or more, which packing makes far smaller. */
const PACK_EVERY = 25;
/** From a point to the packing and thinning that it makes due, so that they do not slow the round that follows. */
const UPKEEP_DELAY_MS = 5000;

const isSame = (a: Saved, b: Saved | undefined): boolean => a.tree === b?.tree && a.extras === b.extras;

/** Saves each session's restore points. */
export class Points {
  readonly folders: PointFolders;
  readonly hub: Hub;
  readonly publish: () => void;
  /** Why the session's last point was not saved. */
  readonly #problems = new Map<string, Localized>();
  readonly #upkeep = pLimit(1);
  readonly #toPack = new Set<FolderPoints>();
  #cancelUpkeep: (() => void) | undefined;

  constructor(hub: Hub) {
    this.hub = hub;
    this.folders = new PointFolders(hub);
    this.publish = changePublisher(hub, 'changes');
    hub.sessions.registry.left.subscribe((token) => this.#problems.delete(token));
    hub.onStop(() => this.#cancelUpkeep?.());
  }

  /** Adds a point if the files differ from the last. `onRead` is called once the agent may change them again. */
  async save(session: Session, message: string | undefined, onRead: () => void): Promise<void> {
    const { token } = session;
    const { registry } = this.hub.sessions;
    try {
      const { workspace, folder } = this.placeOf(token);
      // A chat may have ended since, whose points can go.
      if (this.folders.isFull) await this.tidy();
      if (this.folders.isFull) throw new ApiError(409, 'no_points_full', NO_POINTS.full);
      await folder.inTurn(async () => {
        const list = await folder.read(token);
        const isFirst = list.points.length === 0;
        const { saved, saver } = await folder.save(
          workspace,
          this.hub.home,
          isFirst && !this.#problems.has(token),
        );
        const isNew = !isSame(saved, list.points.at(-1));
        const point = isNew && (await this.newPoint(saved, saver, isFirst ? 'start' : 'report'));
        onRead();
        const report = message && !isFirst ? { message, summary: session.report?.summary } : {};
        if (point) await this.add(folder, token, { ...point, ...report });
      });
      if (this.#problems.delete(token)) this.publish();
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
      this.publish();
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
      this.publish();
    }).catch((error: unknown) => this.hub.log.error('restore points not tidied', error));
  }

  async newPoint(saved: Saved, saver: Saver, kind: Point['kind']): Promise<Point> {
    const id = `p_${randomBytes(6).toString('hex')}`;
    return { id, at: this.hub.clock.now(), kind, ...saved, head: await saver.head() };
  }

  async add(folder: FolderPoints, token: string, point: Point): Promise<void> {
    const list = await folder.read(token);
    await folder.write(token, { ...list, points: [...list.points, point] });
    this.publish();
    if (list.points.length % PACK_EVERY === 0) this.#toPack.add(folder);
    this.#cancelUpkeep ??= this.hub.clock.after(UPKEEP_DELAY_MS, () => {
      this.#cancelUpkeep = undefined;
      void this.tidy();
    });
  }

  placeOf(token: string): { workspace: string; folder: FolderPoints } {
    const session = this.hub.sessions.registry.require(token);
    const { workspace } = session;
    const problem = unfit(session);
    if (problem || !workspace) throw new ApiError(409, 'no_points', problem ?? NO_POINTS.noFolder);
    return { workspace, folder: this.folders.of(workspace) };
  }

  problemOf(token: string): Localized | undefined {
    return this.#problems.get(token);
  }

  /** The live sessions whose workspace is this folder, a part of it, or a project around it. */
  sessionsIn(workspace: string): Session[] {
    const here = realPathOf(workspace);
    return this.hub.sessions.registry.all().filter((each) => {
      if (!isLive(each) || each.archived || !each.workspace || each.isRemote) return false;
      const there = realPathOf(each.workspace);
      return isInside(there, here) || isInside(here, there);
    });
  }
}

/** Why it can have no points at all. */
export function unfit({ workspace, isRemote }: Session): Localized | undefined {
  if (!workspace) return NO_POINTS.noFolder;
  return isRemote ? NO_POINTS.remote : undefined;
}

function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : path;
}
