import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { isLive } from '../../core/session/state.ts';
import { homePaths } from '../../host/home.ts';
import type { Hub } from '../hub.ts';
import { digestOf } from '../lib/digest.ts';
import { FolderPoints } from './folder-points.ts';

interface Thinnable {
  folder: FolderPoints;
  token: string;
  at: number;
  ids: string[];
}

/** All the workspaces' points, and the bound on the space that they take. */
export class PointFolders {
  /** The limit in force when nothing more could be thinned. */
  #fullAt: number | undefined;
  readonly #hub: Hub;
  readonly #byName = new Map<string, FolderPoints>();

  constructor(hub: Hub) {
    this.#hub = hub;
  }

  get isFull(): boolean {
    return this.#fullAt === this.#limit;
  }

  of(workspace: string): FolderPoints {
    return this.#named(digestOf([workspace]));
  }

  async bytes(): Promise<number> {
    let bytes = 0;
    for (const folder of await this.#all()) bytes += await folder.bytes();
    return bytes;
  }

  /** Removes the points of deleted sessions, and then thins the oldest until all are within the limit. */
  async tidy(): Promise<void> {
    const { sessions, store } = this.#hub;
    for (const folder of await this.#all()) {
      await folder.inTurn(async () => {
        const tokens = await folder.tokens();
        const deleted = tokens.filter((token) => !sessions.registry.get(token));
        if (tokens.length > 0 && deleted.length === 0) return;
        await store.saved();
        for (const token of deleted) await folder.write(token, { points: [] });
        await folder.prune();
      });
    }
    this.#fullAt = undefined;
    while ((await this.bytes()) > this.#limit) {
      const candidates = await this.#thinnable();
      if (candidates.length === 0) {
        this.#fullAt = this.#limit;
        return;
      }
      await this.#thin(candidates.slice(0, Math.ceil(candidates.length / 3)));
    }
  }

  get #limit(): number {
    return this.#hub.settings.current.maxPointMegabytes * 2 ** 20;
  }

  /** Oldest first. A session keeps its first, last and undo points, until only those of ended sessions can go. */
  async #thinnable(): Promise<Thinnable[]> {
    const [single, whole]: [Thinnable[], Thinnable[]] = [[], []];
    for (const folder of await this.#all()) {
      for (const token of await folder.tokens()) {
        const { points } = await folder.read(token);
        for (const { id, at, kind } of points.slice(1, -1))
          if (kind !== 'undo') single.push({ folder, token, at, ids: [id] });
        const session = this.#hub.sessions.registry.get(token);
        if (session && (!isLive(session) || session.archived))
          whole.push({ folder, token, at: session.lastContactAt, ids: points.map(({ id }) => id) });
      }
    }
    return (single.length > 0 ? single : whole).sort((a, b) => a.at - b.at);
  }

  async #thin(chosen: Thinnable[]): Promise<void> {
    const going = new Set(chosen.flatMap(({ ids }) => ids));
    for (const folder of new Set(chosen.map((each) => each.folder))) {
      await folder.inTurn(async () => {
        for (const token of await folder.tokens()) {
          const list = await folder.read(token);
          const points = list.points
            .map((point, at) =>
              going.has(list.points[at - 1]?.id ?? '') ? { ...point, counts: undefined } : point,
            )
            .filter(({ id }) => !going.has(id));
          // What came after the last look has to stay unseen.
          const lookedAt = list.points.findIndex(({ id }) => id === list.seen);
          const seen = list.points.slice(0, lookedAt + 1).findLast(({ id }) => !going.has(id))?.id;
          if (points.length < list.points.length) await folder.write(token, { points, seen });
        }
        await folder.prune();
      });
    }
  }

  async #all(): Promise<FolderPoints[]> {
    const names = await readdir(homePaths(this.#hub.home).points).catch(() => []);
    return names.filter((name) => /^[0-9a-f]{24}$/.test(name)).map((name) => this.#named(name));
  }

  #named(name: string): FolderPoints {
    const folder = this.#byName.get(name) ?? new FolderPoints(join(homePaths(this.#hub.home).points, name));
    this.#byName.set(name, folder);
    return folder;
  }
}
