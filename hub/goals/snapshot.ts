import { lstatSync, type Stats } from 'node:fs';
import { readFile, realpath, writeFile } from 'node:fs/promises';
import { join, relative, resolve } from 'node:path';
import type { FileChange } from '../../core/goals/goal.ts';
import { Git } from '../../host/git.ts';
import { writeFileAtomically } from '../../host/write-file.ts';
import type { Restoring } from '../data.ts';
import {
  GIT_LIMIT_MS,
  initRepository,
  isSecretFile,
  listNewFiles,
  MAX_FILES,
  TOOL_OUTPUT,
  topOf,
  updateIndex,
} from '../lib/workspace-copy.ts';
import { periodicYield } from '../lib/yield.ts';

/** Of a larger file, and of a secret one, only the hash is kept, so a change to it shows without a diff. */
const MAX_COPIED_BYTES = 1024 * 1024;

interface Facts {
  /** The top of the repository, so that its `.gitignore` files apply to a workspace inside it. */
  top: string;
  /** The workspace, from `top`. Empty, or ends with a slash. */
  prefix: string;
  /** New files that are not the agent's doing. A path that ends with a slash stands for its folder. */
  excused: string[];
  /** Files that were there, and that the commands write anew. */
  reports?: string[];
  /** The project's object store. What it has committed need not be copied, and is read only for a diff. */
  objects?: string;
  /** The last claim whose commands were started, and the new files that there were by then. */
  run?: { claim: string; added: string[] };
}

export type Change = Pick<FileChange, 'path' | 'kind'>;

export interface Status {
  changes: Change[];
  /** The new files that are ignored or excused. A folder that is ignored as a whole ends with a slash. */
  hidden: string[];
}

/**
 * A workspace as it once was, in a git repository of our own. The project's repository plays no part in the
 * comparison: its commits, index flags and filters can neither hide a change nor run a command.
 */
export class Snapshot {
  readonly #folder: string;
  readonly #facts: Facts;
  readonly #git: Git;

  private constructor(folder: string, facts: Facts) {
    this.#folder = folder;
    this.#facts = facts;
    const { top, prefix, objects } = facts;
    const variables = {
      GIT_WORK_TREE: top,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: objects && JSON.stringify(objects),
      GIT_LITERAL_PATHSPECS: '1',
    };
    this.#git = new Git({ cwd: join(top, prefix), gitDir: folder, variables, timeoutMs: GIT_LIMIT_MS });
  }

  static async open(folder: string): Promise<Snapshot> {
    return new Snapshot(folder, JSON.parse(await readFile(join(folder, 'facts.json'), 'utf8')));
  }

  /** The same snapshot, to be compared with `given`, which may be another checkout than it was taken of. */
  async comparedWith(given: string): Promise<Snapshot> {
    const workspace = await realpath(given);
    const { prefix } = this.#facts;
    const top = topOf(workspace, prefix);
    if (resolve(top, prefix) !== workspace)
      throw new Error(`${given} is not the folder ${prefix} of a checkout`);
    return new Snapshot(this.#folder, { ...this.#facts, top });
  }

  /** Whether `workspace` is in the repository that it was taken of, in any of its worktrees. */
  async isOfRepository(workspace: string): Promise<boolean> {
    const objects = await new Git({ cwd: workspace }).ask('rev-parse', '--git-path', 'objects');
    return !!objects && resolve(await realpath(workspace), objects) === this.#facts.objects;
  }

  /** `home` is ours, and is left out if it lies inside the workspace. */
  static async take(folder: string, given: string, home: string): Promise<Snapshot> {
    const workspace = await realpath(given);
    const project = new Git({ cwd: workspace, timeoutMs: GIT_LIMIT_MS });
    const tracked = await project.list(['ls-files']).catch(() => []);
    const asked = ['--show-prefix', '--git-path', 'objects', '--git-path', 'info/exclude'];
    const [prefix = '', objects, exclude] = tracked.length
      ? (await project.output(['rev-parse', ...asked])).split('\n')
      : [];
    const top = topOf(workspace, prefix);
    const ours = `${relative(workspace, await realpath(home)).replace(/\\/g, '/')}/`;
    const facts = { top, prefix, excused: [ours], objects: objects && resolve(workspace, objects) };
    const snapshot = new Snapshot(folder, facts);

    const ownRules = exclude ? await readFile(resolve(workspace, exclude), 'utf8').catch(() => '') : '';
    await initRepository(folder, snapshot.#git);
    await writeFile(join(folder, 'info/exclude'), `${TOOL_OUTPUT.join('\n')}\n${ownRules}`);
    const listed = new Set([...tracked, ...(await listNewFiles(snapshot.#git, workspace))]);
    if (listed.size > MAX_FILES)
      throw new Error(`the workspace has over ${MAX_FILES} files that git does not ignore`);
    await snapshot.store([...listed].filter((path) => !path.startsWith(ours)));
    await snapshot.excuseNewFiles();
    return snapshot;
  }

  /** The paths that it holds. */
  paths(): Promise<string[]> {
    return this.#git.list(['ls-files']);
  }

  async links(): Promise<string[]> {
    const entries = await this.#git.list(['ls-files', '--stage']);
    return entries.filter((entry) => entry.startsWith('120000')).map((entry) => entry.replace(/^.*?\t/, ''));
  }

  /** A file as it was. Undefined where only its hash was kept. */
  read(path: string): Promise<string | undefined> {
    return this.#git.output(['cat-file', 'blob', `:./${path}`]).then(
      (text) => text.replace(/^\uFEFF/, ''),
      () => undefined,
    );
  }

  async status(): Promise<Status> {
    const { prefix, excused, reports = [] } = this.#facts;
    const flags = ['--porcelain', '--no-renames', '-uall', '--ignored=matching', '--ignore-submodules'];
    const [files, folders] = [new Set(excused), excused.filter((path) => path.endsWith('/'))];
    const status: Status = { changes: [], hidden: [] };
    for (const entry of await this.#git.list(['status', ...flags, ...(prefix ? ['.'] : [])])) {
      const [code, path] = [entry.charAt(1), entry.slice(3 + prefix.length)];
      if (code === ' ' || reports.includes(path) || folders.some((each) => path.startsWith(each))) continue;
      if (code !== '?' && code !== '!')
        status.changes.push({ path, kind: code === 'D' ? 'deleted' : 'changed' });
      // A new `.gitignore` can ignore itself, along with whatever was put beside it.
      else if ((code === '?' || /(^|\/)\.gitignore$/.test(path)) && !files.has(path))
        status.changes.push({ path, kind: 'added' });
      else status.hidden.push(path);
    }
    return status;
  }

  /** Takes the new files, other than `known`, for a tool's output from now on. */
  async excuseNewFiles(known: string[] = []): Promise<Status> {
    const [{ changes, hidden }, kept] = [await this.status(), new Set(known)];
    const isOutput = ({ path, kind }: Change): boolean => kind === 'added' && !kept.has(path);
    const output = addedPaths(changes.filter(isOutput));
    await this.#record({ excused: [...this.#facts.excused, ...output] });
    return { changes: changes.filter((change) => !isOutput(change)), hidden: [...hidden, ...output] };
  }

  /** Gives a function to call after a run. Those of `candidates` that the run wrote to never count as changed. */
  watchReports(candidates: string[]): () => Promise<void> {
    const timeOf = (path: string): number | undefined => statOf(this.#fullPath(path))?.mtimeMs;
    const before = candidates.map(timeOf);
    return () => {
      const written = candidates.filter((path, at) => timeOf(path) !== before[at]);
      return this.#record({ reports: [...new Set([...(this.#facts.reports ?? []), ...written])] });
    };
  }

  /** What `claim` answers for. If a run for it was cut short, what that left behind is not among the changes. */
  statusFor(claim: string): Promise<Status> {
    const { run } = this.#facts;
    return run?.claim === claim ? this.excuseNewFiles(run.added) : this.status();
  }

  noteRun(claim: string, changes: Change[]): Promise<void> {
    return this.#record({ run: { claim, added: addedPaths(changes) } });
  }

  /** Lines added and removed, for the changed text files among `paths`. */
  async lineCounts(paths: string[]): Promise<Map<string, { added: number; removed: number }>> {
    const listing = paths.length ? await diff(this.#git, ['--numstat', '-z'], paths) : '';
    const rows = [...listing.matchAll(/(?<=^|\0)(\d+)\t(\d+)\t([^\0]*)/g)];
    return new Map(
      rows.map(([, added, removed, path = '']) => [path, { added: Number(added), removed: Number(removed) }]),
    );
  }

  /** Empty where the earlier content was not kept, and for a secret. */
  async patch({ path, kind }: Change, clipBytes: number): Promise<string> {
    if (this.#isSecret(path)) return '';
    if (kind !== 'added') return diff(this.#git, ['-p'], [path], clipBytes);
    const git = this.#git.with({ GIT_INDEX_FILE: join(this.#folder, 'index.new') });
    await git.ask('add', '--intent-to-add', '--force', '--', path);
    return diff(git, ['-p'], [path], clipBytes);
  }

  #record(facts: Partial<Facts>): Promise<void> {
    const text = JSON.stringify(Object.assign(this.#facts, facts));
    return writeFileAtomically(join(this.#folder, 'facts.json'), text);
  }

  /** The ignored files that are at one of `bases`, or below it. */
  async ignoredAt(bases: string[]): Promise<string[]> {
    if (bases.length === 0) return [];
    return this.#git.list(['ls-files', '--others', '--ignored', '--exclude-standard', '--', ...bases]);
  }

  /** Makes these files, as they are now, part of the snapshot. One that is gone is taken out. */
  async store(paths: string[], { copy = true } = {}): Promise<void> {
    if (paths.length === 0 && !copy) return;
    const [copied, hashed, gone]: [string[], string[], string[]] = [[], [], []];
    const yieldIfDue = periodicYield();
    for (const path of paths) {
      await yieldIfDue();
      const found = statOf(this.#fullPath(path));
      if (!found) gone.push(path);
      // Git compares a link with its object, and not with its hash.
      else if (found.isSymbolicLink()) copied.push(path);
      else
        (copy && found.size <= MAX_COPIED_BYTES && !this.#isSecret(path, found) ? copied : hashed).push(path);
    }
    if (gone.length > 0) await updateIndex(this.#git, gone, '--force-remove');
    await updateIndex(this.#git, copied, '--add', '--remove', '--replace');
    await updateIndex(this.#git, hashed, '--add', '--remove', '--replace', '--info-only');
    // The trees are our own, so the comparison outlives a rewritten and pruned history.
    await commitIndex(this.#git.with({ GIT_ALTERNATE_OBJECT_DIRECTORIES: '' }));
  }

  #isSecret(path: string, found = statOf(this.#fullPath(path))): boolean {
    return isSecretFile(this.#fullPath(''), path, found);
  }

  #fullPath(path: string): string {
    return join(this.#facts.top, this.#facts.prefix, path);
  }
}

/**
 * Makes a repository of a restored snapshot again, from its index. Every change since the goal was set still
 * shows, and one to a file that the project had not committed shows without a diff. If this fails, the goal blocks
 * at its next verification, and can be set again.
 */
export async function rebuildSnapshot(folder: string, { relocate }: Restoring): Promise<void> {
  const facts = join(folder, 'facts.json');
  await writeFileAtomically(facts, JSON.stringify(relocate(JSON.parse(await readFile(facts, 'utf8')))));
  const git = new Git({ cwd: folder, gitDir: folder });
  await initRepository(folder, git);
  await commitIndex(git);
}

/** The files' own objects may be absent. */
async function commitIndex(git: Git): Promise<void> {
  const tree = await git.run('write-tree', '--missing-ok');
  await git.run('update-ref', 'HEAD', await git.commitTree(tree, 'Snapshot'));
}

function diff(git: Git, flags: string[], paths: string[], clipBytes?: number): Promise<string> {
  const args = ['diff-files', '--relative', '--ignore-submodules', ...flags, '--', ...paths];
  return git.output(args, { clipBytes }).catch(() => '');
}

export function addedPaths(changes: Change[]): string[] {
  return changes.filter(({ kind }) => kind === 'added').map(({ path }) => path);
}

/** Undefined for what git cannot hold as a file: a submodule's folder, a socket, or nothing at all. */
function statOf(path: string): Stats | undefined {
  try {
    const found = lstatSync(path);
    return found.isFile() || found.isSymbolicLink() ? found : undefined;
  } catch {
    return undefined;
  }
}
