import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { isInside } from '../../../core/workspace.ts';
import { expandTilde, homePaths } from '../../../host/home.ts';

/** What is in these is run with no tool call: hooks, MCP servers, tasks. A workspace file also names the projects. */
const RUNS_BY_ITSELF = /(^|[\\/])\.(cursor|claude|vscode|git)($|[\\/])|\.code-workspace$/i;
/** People keep these as links, whose target may be in the project under any name. */
const MAY_BE_LINKS = [
  '.cursor',
  '.cursor/hooks.json',
  '.cursor/mcp.json',
  '.claude',
  '.claude/settings.json',
  '.vscode',
];

type Place = 'project' | 'outside' | 'guarded';

/** Where the system would take a path, whether or not it exists yet. */
export function realPlace(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    if (dirname(path) === path) return path;
    // After `new/..`, what follows may exist, and be a link.
    const place = join(realPlace(dirname(path)), basename(path));
    return existsSync(place) ? realpathSync.native(place) : place;
  }
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}

/** Git takes a folder of any name for a repository by what is in it, and runs what the config there names. */
function isInGitData(path: string, root: string): boolean {
  if (!isInside(path, root)) return false;
  const has = (name: string): boolean => existsSync(join(path, name));
  if (has('HEAD') && (has('objects') || has('commondir'))) return true;
  return dirname(path) !== path && isInGitData(dirname(path), root);
}

/** Tells where the paths of one gated project lead. */
export class Places {
  readonly root: string;
  readonly #home: string;
  readonly #guarded: string[];

  /** `home` has the allowlists and the hub's key, and `program` is the folder of the gate's own code. */
  constructor(root: string, home: string, program: string) {
    this.root = realPlace(root);
    this.#home = realPlace(home);
    const settings = [this.root, expandTilde('~')].flatMap((folder) =>
      MAY_BE_LINKS.map((name) => join(folder, name)),
    );
    this.#guarded = [home, program, ...settings].map(realPlace);
  }

  resolve(given: string, from = this.root): string {
    const path = expandTilde(given);
    // Not by `join`, which would take `link/..` for the folder that the link is in.
    return realPlace(isAbsolute(path) ? path : from + sep + path);
  }

  /** The system follows the link in `link/..`, while many programs strike both out. */
  #readings(given: string, from: string): string[] {
    const struckOut = given.includes('..') ? [realPlace(resolve(from, expandTilde(given)))] : [];
    return [this.resolve(given, from), ...struckOut];
  }

  /** `guarded` is where a change could loosen the gate, so no rule reaches there. */
  of(given: string, from = this.root): Place {
    const places = this.#readings(given, from).map((path) => this.#placeOf(path, given));
    return (
      places.find((place) => place === 'guarded') ?? places.find((place) => place === 'outside') ?? 'project'
    );
  }

  #placeOf(path: string, given: string): Place {
    const isInProject = isInside(path, this.root) && !/^~[^\\/]/.test(given);
    const ours = this.#guarded.filter((folder) => !(isInProject && isInside(this.root, folder)));
    // What is still a link has no target yet.
    if (isLink(path) || ours.some((folder) => isInside(path, folder))) return 'guarded';
    if (isInGitData(path, this.root)) return 'guarded';
    if (RUNS_BY_ITSELF.test(isInProject ? relative(this.root, path) : path)) return 'guarded';
    return isInProject && !isInside(this.#home, path) ? 'project' : 'outside';
  }

  /** Reading or searching there could show the hub's key. A message's files are there for the agent to read. */
  showsKey(given: string): boolean {
    return this.#readings(given, this.root).some((path) => {
      if (isInside(path, homePaths(this.#home).attachments)) return false;
      // A headless run's worktree is in the home too.
      if (isInside(path, this.root) && isInside(this.root, this.#home)) return false;
      return isInside(path, this.#home) || isInside(this.#home, path);
    });
  }
}
