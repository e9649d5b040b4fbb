// What the person looks at: a session's points, and the changes between them.
import { existsSync } from 'node:fs';
import type { ChangedFile, ChangesView, readDiff } from '../../core/api/changes.ts';
import type { OutputOf, ParsedInputOf } from '../../core/api/route.ts';
import { ApiError } from '../../core/errors.ts';
import { NO_POINTS } from '../../core/wording/changes.ts';
import { type FolderPoints, type Point, type PointList, pointNamed } from './folder-points.ts';
import { type Points, unfit } from './points.ts';
import type { Saved } from './repository.ts';

const NO_COUNTS = { files: 0, added: 0, removed: 0 };

export async function viewOf(points: Points, token: string): Promise<ChangesView> {
  const session = points.hub.sessions.registry.require(token);
  const isOff = !points.hub.settings.current.restorePoints;
  const problem = unfit(session) ?? (isOff ? NO_POINTS.off : (points.problemOf(token) ?? null));
  if (unfit(session)) return { points: [], problem, unsaved: [], sharedWith: [], seen: null };
  const { workspace, folder } = points.placeOf(token);
  const list = await withCounts(folder, token);
  const last = list.points.at(-1);
  const unsaved = last ? (await folder.repository.extrasOf(last)).unsaved : [];
  const others = points.sessionsIn(workspace).filter((other) => other.token !== token);
  return {
    points: list.points.map(({ id, at, kind, message, summary, counts }) => ({
      ...{ id, at, kind, message, summary },
      ...NO_COUNTS,
      ...counts,
    })),
    problem,
    unsaved,
    sharedWith: others.map(({ token, title }) => ({ token, title })),
    seen: list.seen ?? null,
  };
}

export async function diffOf(
  points: Points,
  { token, from, to, path }: ParsedInputOf<typeof readDiff>,
): Promise<OutputOf<typeof readDiff>> {
  return between(points, token, { from, to }, async ({ repository }, ...ends) => ({
    files: await repository.diff(...ends, path),
  }));
}

/** The files that a session has changed since its start, or since `since`, with no patches. */
export function changedFiles(points: Points, token: string, since?: number): Promise<ChangedFile[]> {
  return between(points, token, { since }, ({ repository }, from, to) => repository.changes(from, to));
}

export async function setSeen(points: Points, token: string, id: string): Promise<void> {
  const { folder } = points.placeOf(token);
  await folder.inTurn(async () => {
    const list = await folder.read(token);
    await folder.write(token, { ...list, seen: pointNamed(list, id).id });
  });
  points.publish();
}

/** Runs `read` on two points. `to` is the files as they are, or the last point of a folder that has gone. */
function between<Result>(
  points: Points,
  token: string,
  { from, to, since = 0 }: { from?: string; to?: string; since?: number },
  read: (folder: FolderPoints, from: Saved, to: Saved) => Promise<Result>,
): Promise<Result> {
  const { workspace, folder } = points.placeOf(token);
  const ends = folder.inTurn(async (): Promise<[Saved, Saved]> => {
    const list = await folder.read(token);
    const [first, last] = [
      list.points.findLast(({ at }) => at <= since) ?? list.points[0],
      list.points.at(-1),
    ];
    if (!first || !last) throw new ApiError(409, 'no_points', points.problemOf(token) ?? NO_POINTS.none);
    const start = from ? pointNamed(list, from) : first;
    if (to) return [start, pointNamed(list, to)];
    const isSaving = existsSync(workspace) && points.hub.settings.current.restorePoints;
    return [start, isSaving ? (await folder.save(workspace, points.hub.home)).saved : last];
  });
  // Out of turn, so that a long diff holds no message back.
  return ends.then((both) => read(folder, ...both));
}

/** The list, with the counts that it lacked. */
async function withCounts(folder: FolderPoints, token: string): Promise<PointList> {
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
