import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import pLimit from 'p-limit';
import * as z from 'zod';
import { ApiError, codeOf } from '../../core/errors.ts';
import { CHANGE_ERRORS } from '../../core/wording/changes.ts';
import { writeFileAtomically } from '../../host/write-file.ts';
import { Repository, type Saved } from './repository.ts';
import { Saver } from './saver.ts';

const point = z.object({
  id: z.string(),
  at: z.number(),
  kind: z.enum(['start', 'report', 'undo', 'undone']),
  message: z.string().optional(),
  summary: z.string().optional(),
  tree: z.string(),
  extras: z.string().optional(),
  /** The project's commit. */
  head: z.string().optional(),
  /** Since the point before. They are worked out when first asked for, and again when that one is thinned. */
  counts: z.object({ files: z.number(), added: z.number(), removed: z.number() }).optional(),
});
const pointList = z.object({ points: z.array(point), seen: z.string().optional() });

export type Point = z.infer<typeof point>;
export type PointList = z.infer<typeof pointList>;

export function pointNamed({ points }: PointList, id: string): Point {
  const found = points.find((point) => point.id === id);
  if (found) return found;
  throw new ApiError(404, 'point_unknown', CHANGE_ERRORS.unknownPoint(id));
}

/** Listing a huge folder is slow, so one that was found too large is not listed at each report. */
const RETRY_LARGE_MS = 10 * 60_000;

/** One workspace's restore points: a repository that its sessions share, and in it a list for each session. */
export class FolderPoints {
  readonly repository: Repository;
  /** Whatever saves, prunes or changes a list takes its turn here. */
  readonly inTurn = pLimit(1);
  readonly #packing = pLimit(1);
  #bytes: Promise<number> | undefined;
  #saver: Saver | undefined;
  #tooLarge: { at: number; error: unknown } | undefined;

  constructor(folder: string) {
    this.repository = new Repository(folder);
  }

  /** `afresh` reads the project's ignore rules again. */
  async save(workspace: string, home: string, afresh = false): Promise<{ saved: Saved; saver: Saver }> {
    if (!afresh && this.#tooLarge && Date.now() - this.#tooLarge.at < RETRY_LARGE_MS)
      throw this.#tooLarge.error;
    const saver = (!afresh && this.#saver) || (await Saver.open(this.repository, workspace, home));
    this.#saver = undefined;
    try {
      const saved = await saver.save();
      [this.#saver, this.#tooLarge] = [saver, undefined];
      return { saved, saver };
    } catch (error) {
      if (codeOf(error) === 'no_points_large') this.#tooLarge = { at: Date.now(), error };
      throw error;
    } finally {
      this.#bytes = undefined;
    }
  }

  /** Git is asked only about a folder that has changed. */
  bytes(): Promise<number> {
    this.#bytes ??= this.repository.bytes();
    return this.#bytes;
  }

  async pack(): Promise<void> {
    await this.#packing(
      async () => this.repository.exists() && this.repository.pack(await this.#allPoints()),
    );
    this.#bytes = undefined;
  }

  async tokens(): Promise<string[]> {
    const names = await readdir(join(this.repository.folder, 'sessions')).catch(() => []);
    return names.flatMap((name) => /^([^.]+)\.json$/.exec(name)?.[1] ?? []);
  }

  async read(token: string): Promise<PointList> {
    const text = await readFile(this.#fileOf(token), 'utf8').catch((error: unknown) =>
      codeOf(error) === 'ENOENT' ? '{"points":[]}' : Promise.reject(error),
    );
    return pointList.parse(JSON.parse(text));
  }

  write(token: string, list: PointList): Promise<void> {
    const file = this.#fileOf(token);
    return list.points.length > 0
      ? writeFileAtomically(file, JSON.stringify(list))
      : rm(file, { force: true });
  }

  async #allPoints(): Promise<Point[]> {
    const lists = await Promise.all((await this.tokens()).map((token) => this.read(token)));
    return lists.flatMap(({ points }) => points);
  }

  /** Frees the space of the points that have left the lists. Call it in turn. */
  async prune(): Promise<void> {
    this.#saver = undefined;
    const points = await this.#allPoints();
    const { folder } = this.repository;
    await this.#packing(async () => {
      if (points.length === 0) return rm(folder, { recursive: true, force: true, maxRetries: 3 });
      // The index may be all that still has a deleted session's files.
      const newest = points.reduce((a, b) => (a.at > b.at ? a : b));
      await this.repository.git.run('read-tree', '--reset', '-i', newest.tree);
      await this.repository.prune(points);
    });
    this.#bytes = undefined;
  }

  #fileOf(token: string): string {
    return join(this.repository.folder, 'sessions', `${token}.json`);
  }
}
