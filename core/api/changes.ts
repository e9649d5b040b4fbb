import * as z from 'zod';
import type { Localized } from '../language.ts';
import { route } from './route.ts';
import { byToken, token } from './sessions.ts';

/** Files, and lines. */
export interface Counts {
  files: number;
  added: number;
  removed: number;
}

/** The counts are those since the point before. */
export interface PointView extends Counts {
  id: string;
  at: number;
  /** Saved when the session joined, at a report, just before an undo, or just after it. */
  kind: 'start' | 'report' | 'undo' | 'undone';
  /** The id of the report that it was saved at, and its first line. */
  message?: string;
  summary?: string;
}

export interface ChangedFile {
  path: string;
  status: 'added' | 'changed' | 'removed' | 'renamed';
  /** Where a renamed file was. */
  oldPath?: string;
  added: number;
  removed: number;
  binary?: boolean;
}

export interface FileDiff extends ChangedFile {
  /** As `git diff` prints it. */
  patch: string;
  /** The patch is left out for its size. Asked for alone, by `path`, a file has more room. */
  cut?: boolean;
}

/** A file that a point does not hold, or that an undo leaves as it is. `blocked`: such a file is in its way. */
export interface LeftOut {
  path: string;
  why: 'large' | 'secret' | 'unreadable' | 'ignored' | 'blocked';
}

export interface ChangesView {
  points: PointView[];
  /** Why no points are being saved. */
  problem: Localized | null;
  /** What the last point could not hold. */
  unsaved: LeftOut[];
  /** The other live chats in this folder, whose changes are in the points too. */
  sharedWith: { token: string; title: string }[];
  /** The last point that the person has looked at. */
  seen: string | null;
}

export interface Undone {
  /** What happens to each file, as a change from the present. */
  files: ChangedFile[];
  leftAlone: LeftOut[];
  /** The project's commits since that point, which stay. */
  commits: number;
  /** The point that was saved just before. Null in a dry run, and when no file differed. */
  undo: string | null;
}

const point = z.string().min(1).max(100);
const path = z.string().min(1).max(4096);

/** The chat's restore `points`, oldest first, each with the `files` and lines changed since the one before. */
export const listPoints = route<ChangesView>('GET /api/changes')({ input: byToken });

/**
 * What changed from one point (by default the first) to another (by default the files as they are). Each file has
 * its `path`, `status`, `added`, `removed` and `patch`.
 */
export const readDiff = route<{ files: FileDiff[] }>('GET /api/changes/diff')({
  input: z.object({ token, from: point.optional(), to: point.optional(), path: path.optional() }),
});

/** Notes that the changes up to this point have been looked at. */
export const markSeen = route('POST /api/changes/seen')({ input: z.object({ token, point }) });

/**
 * Puts `files` back as they were at a point. `undo` is the point that is saved just before. 409 while an agent is
 * working in that folder.
 */
export const restorePoint = route<Undone>('POST /api/changes/restore')({
  input: z.object({ token, point, paths: z.array(path).min(1).optional(), dryRun: z.boolean().optional() }),
});

/** The space that all restore points take. */
export const pointsSpace = route<{ bytes: number }>('GET /api/changes/space')({ input: z.object({}) });

export function countsOf(files: ChangedFile[]): Counts {
  const sum = (side: 'added' | 'removed'): number => files.reduce((total, file) => total + file[side], 0);
  return { files: files.length, added: sum('added'), removed: sum('removed') };
}
