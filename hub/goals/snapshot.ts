import { lstatSync } from 'node:fs';
import { mkdir, readFile, realpath, writeFile } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import type { FileChange } from '../../core/goals/goal.ts';
import { writeFileAtomically } from '../../host/write-file.ts';
import { askProject, type GitOptions, git, splitPaths } from './git.ts';
import { baseOf, matcherOf } from './globs.ts';
import { commitIndex, initRepository, repositoryEnv } from './repository.ts';

const MAX_FILES = 200_000;
/** Of a larger file only the hash is kept, so a change to it shows without a diff. */
const MAX_COPIED_BYTES = 1024 * 1024;
const FILES_PER_SLICE = 200;

/** What tools leave behind, even in a folder with no `.gitignore`. */
const LITTER =
  'node_modules/ __pycache__/ .venv/ .*_cache/ .nyc_output/ /coverage/ .coverage .DS_Store Thumbs.db .idea/ *.swp';

interface Facts {
  /** The top of the repository, so that its `.gitignore` files apply to a workspace inside it. */
  top: string;
  /** The workspace, from `top`. Empty, or ends with a slash. */
  prefix: string;
  /** New files that are not the agent's doing. A path that ends with a slash stands for its folder. */
  excused: string[];
  /** The project's object store. What it has committed need not be copied, and is read only for a diff. */
  objects?: string;
  /** The last claim whose commands were started, and the new files that there were by then. */
  run?: { claim: string; added: string[] };
}

export type Change = Pick<FileChange, 'path' | 'kind'>;

/**
 * A workspace as it once was, in a git repository of our own. The project's repository plays no part in the
 * comparison: its commits, index flags and filters can neither hide a change nor run a command.
 */
export class Snapshot {
  readonly #folder: string;
  readonly #facts: Facts;

  private constructor(folder: string, facts: Facts) {
    this.#folder = folder;
    this.#facts = facts;
  }

  static async open(folder: string): Promise<Snapshot> {
    return new Snapshot(folder, JSON.parse(await readFile(join(folder, 'facts.json'), 'utf8')));
  }

  /** Gives the paths that it holds. `home` is ours, and is left out if it lies inside the workspace. */
  static async take(
    folder: string,
    given: string,
    { protect, home }: { protect: string[]; home: string },
  ): Promise<string[]> {
    const workspace = await realpath(given);
    const tracked = splitPaths(await askProject(workspace, 'ls-files', '-z'));
    const asked = ['--show-prefix', '--git-path', 'objects', '--git-path', 'info/exclude'];
    const [prefix = '', objects, exclude] = tracked.length
      ? (await askProject(workspace, 'rev-parse', ...asked)).split('\n')
      : [];
    const top = resolve(workspace, prefix.replace(/[^/]+/g, '..'));
    const ours = `${relative(workspace, await realpath(home)).replace(/\\/g, '/')}/`;
    const snapshot = new Snapshot(folder, {
      top,
      prefix,
      excused: [ours],
      objects: objects && resolve(workspace, objects),
    });

    const ownRules = exclude ? await readFile(resolve(workspace, exclude), 'utf8').catch(() => '') : '';
    await snapshot.#create(ownRules);
    const listed = new Set([...tracked, ...(await snapshot.#list(workspace))]);
    for (const path of await snapshot.#ignoredButNamed(protect, [...listed])) listed.add(path);
    if (listed.size > MAX_FILES)
      throw new Error(`the workspace has over ${MAX_FILES} files that git does not ignore`);
    const files = await snapshot.#store([...listed].filter((path) => !path.startsWith(ours)));
    await snapshot.excuseNewFiles();
    return files;
  }

  async changes(): Promise<Change[]> {
    const { prefix, excused } = this.#facts;
    const flags = ['--porcelain', '-z', '--no-renames', '-uall', '--ignored=matching', '--ignore-submodules'];
    const [files, folders] = [new Set(excused), excused.filter((path) => path.endsWith('/'))];
    return splitPaths(await this.#git(['status', ...flags, ...(prefix ? ['.'] : [])])).flatMap(
      (entry): Change[] => {
        const [code, path] = [entry.charAt(1), entry.slice(3 + prefix.length)];
        if (code !== '?' && code !== '!') return [{ path, kind: code === 'D' ? 'deleted' : 'changed' }];
        // A new `.gitignore` can ignore itself, along with whatever was put beside it.
        const counts = code === '?' || /(^|\/)\.gitignore$/.test(path);
        return counts && !files.has(path) && !folders.some((each) => path.startsWith(each))
          ? [{ path, kind: 'added' }]
          : [];
      },
    );
  }

  /** Takes the new files, other than `known`, for a tool's output from now on. Gives the changes that remain. */
  async excuseNewFiles(known: string[] = []): Promise<Change[]> {
    const [changes, kept] = [await this.changes(), new Set(known)];
    const isOutput = ({ path, kind }: Change): boolean => kind === 'added' && !kept.has(path);
    await this.#record({ excused: [...this.#facts.excused, ...addedPaths(changes.filter(isOutput))] });
    return changes.filter((change) => !isOutput(change));
  }

  /** The changes that `claim` answers for. If a run for it was cut short, what that left behind is not among them. */
  changesFor(claim: string): Promise<Change[]> {
    const { run } = this.#facts;
    return run?.claim === claim ? this.excuseNewFiles(run.added) : this.changes();
  }

  noteRun(claim: string, changes: Change[]): Promise<void> {
    return this.#record({ run: { claim, added: addedPaths(changes) } });
  }

  /** Lines added and removed, for the changed text files among `paths`. */
  async lineCounts(paths: string[]): Promise<Map<string, { added: number; removed: number }>> {
    const listing = paths.length ? await this.#diff(['--numstat', '-z'], paths) : '';
    const rows = splitPaths(listing).flatMap((row) => [...row.matchAll(/^(\d+)\t(\d+)\t(.*)$/gs)]);
    return new Map(
      rows.map(([, added, removed, path = '']) => [path, { added: Number(added), removed: Number(removed) }]),
    );
  }

  /** Empty where the earlier content was not kept. */
  async patch({ path, kind }: Change, clipBytes: number): Promise<string> {
    if (kind !== 'added') return this.#diff(['-p'], [path], clipBytes);
    const env = { GIT_INDEX_FILE: join(this.#folder, 'index.new') };
    await this.#git(['add', '--intent-to-add', '--force', '--', path], { env }).catch(() => {});
    return this.#diff(['-p'], [path], clipBytes, env);
  }

  #record(facts: Partial<Facts>): Promise<void> {
    const text = JSON.stringify(Object.assign(this.#facts, facts));
    return writeFileAtomically(join(this.#folder, 'facts.json'), text);
  }

  #diff(flags: string[], paths: string[], clipBytes?: number, env?: NodeJS.ProcessEnv): Promise<string> {
    const args = ['diff-files', '--relative', '--ignore-submodules', ...flags, '--', ...paths];
    return this.#git(args, { clipBytes, env }).catch(() => '');
  }

  async #create(ownRules: string): Promise<void> {
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    await initRepository(this.#folder, (args) => this.#git(args));
    await writeFile(join(this.#folder, 'info/exclude'), `${LITTER.replaceAll(' ', '\n')}\n${ownRules}`);
  }

  /** Git lists a repository within the workspace as one folder, so each is listed in its turn. */
  async #list(folder: string, env?: NodeJS.ProcessEnv): Promise<string[]> {
    const paths = splitPaths(
      await this.#git(['ls-files', '-z', '--others', '--exclude-standard'], { cwd: folder, env }),
    );
    const files = paths.filter((path) => !path.endsWith('/'));
    for (const inner of paths.filter((path) => path.endsWith('/'))) {
      const root = join(folder, inner);
      for (const path of await this.#list(root, { GIT_WORK_TREE: root })) files.push(inner + path);
    }
    return files;
  }

  /** An ignored file is protected when a pattern names it, or an ignored folder that holds it. */
  async #ignoredButNamed(protect: string[], listed: string[]): Promise<string[]> {
    const isListed = (base: string): boolean =>
      listed.some((path) => path === base || path.startsWith(`${base}/`));
    const bases = protect.map(baseOf).filter((base) => base && !isListed(base));
    if (bases.length === 0) return [];
    return splitPaths(await this.#git(['ls-files', '-z', '--others', '--', ...bases])).filter(
      matcherOf(protect),
    );
  }

  async #store(paths: string[]): Promise<string[]> {
    const [small, large]: [string[], string[]] = [[], []];
    for (const [place, path] of paths.entries()) {
      if (place % FILES_PER_SLICE === 0) await breathe();
      const bytes = sizeOf(join(this.#facts.top, this.#facts.prefix, path));
      if (bytes !== undefined) (bytes > MAX_COPIED_BYTES ? large : small).push(path);
    }
    const add = (files: string[], ...flags: string[]): Promise<string> =>
      this.#git(['update-index', '--add', '--remove', ...flags, '-z', '--stdin'], {
        input: files.map((path) => `${path}\0`).join(''),
      });
    await add(small);
    await add(large, '--info-only');
    // The trees are our own, so the comparison outlives a rewritten and pruned history.
    const env = { GIT_ALTERNATE_OBJECT_DIRECTORIES: '' };
    await commitIndex((args) => this.#git(args, { env }));
    return [...small, ...large];
  }

  #git(args: string[], options: Partial<GitOptions> = {}): Promise<string> {
    const { top, prefix, objects } = this.#facts;
    const borrowed = { GIT_ALTERNATE_OBJECT_DIRECTORIES: objects && JSON.stringify(objects) };
    const env = { ...repositoryEnv(this.#folder), GIT_WORK_TREE: top, ...borrowed, ...options.env };
    return git(['-c', 'core.quotePath=false', ...args], { cwd: join(top, prefix), ...options, env });
  }
}

export function addedPaths(changes: Change[]): string[] {
  return changes.filter(({ kind }) => kind === 'added').map(({ path }) => path);
}

/** Undefined for what git cannot hold as a file: a submodule's folder, a socket, or nothing at all. */
function sizeOf(path: string): number | undefined {
  try {
    const found = lstatSync(path);
    return found.isFile() || found.isSymbolicLink() ? found.size : undefined;
  } catch {
    return undefined;
  }
}
