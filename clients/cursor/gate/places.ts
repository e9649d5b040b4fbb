import { lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { isInside } from '../../../core/workspace.ts';
import { expandTilde, homePaths } from '../../../host/home.ts';

/** What is in these is run with no tool call: hooks, MCP servers, tasks. */
const RUNS_BY_ITSELF = /(^|[\\/])\.(cursor|claude|vscode|git)($|[\\/])/i;

/** Where the system would take a path, whether or not it exists yet. */
export function realPlace(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPlace(dirname(path)), basename(path));
  }
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}

/** Tells where the paths of one gated project lead. */
export class Places {
  readonly root: string;
  readonly #home: string;
  readonly #program: string;

  /** `home` has the allowlists and the hub's key, and `program` is the folder of the gate's own code. */
  constructor(root: string, home: string, program: string) {
    this.root = realPlace(root);
    this.#home = realPlace(home);
    this.#program = realPlace(program);
  }

  resolve(given: string, from = this.root): string {
    const path = expandTilde(given);
    // Not by `join`, which would take `link/..` for the folder that the link is in.
    return realPlace(isAbsolute(path) ? path : from + sep + path);
  }

  /** `guarded` is where a change could loosen the gate, so no rule reaches there. */
  of(given: string, from = this.root): 'project' | 'outside' | 'guarded' {
    const path = this.resolve(given, from);
    const isInProject = isInside(path, this.root) && !/^~[^\\/]/.test(given);
    const ours = [this.#home, this.#program].filter(
      (folder) => !(isInProject && isInside(this.root, folder)),
    );
    // What is still a link has no target yet.
    if (isLink(path) || ours.some((folder) => isInside(path, folder))) return 'guarded';
    if (RUNS_BY_ITSELF.test(isInProject ? relative(this.root, path) : path)) return 'guarded';
    return isInProject && !isInside(this.#home, path) ? 'project' : 'outside';
  }

  /** Reading or searching there could show the hub's key. A message's files are there for the agent to read. */
  showsKey(given: string): boolean {
    const path = this.resolve(given);
    if (isInside(path, homePaths(this.#home).attachments)) return false;
    // A headless run's worktree is in the home too.
    if (isInside(path, this.root) && isInside(this.root, this.#home)) return false;
    return isInside(path, this.#home) || isInside(this.#home, path);
  }
}
