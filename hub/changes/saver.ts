import { accessSync, constants, existsSync, lstatSync, type Stats } from 'node:fs';
import { readFile, realpath, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, posix, relative, resolve } from 'node:path';
import type { LeftOut } from '../../core/api/changes.ts';
import { ApiError, codeOf } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import { NO_POINTS } from '../../core/wording/changes.ts';
import { isInside } from '../../core/workspace.ts';
import { Git } from '../../host/git.ts';
import { expandTilde } from '../../host/home.ts';
import { writeFileAtomically } from '../../host/write-file.ts';
import { isFolder } from '../lib/folders.ts';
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
import type { Extras, Repository, Saved } from './repository.ts';

/** Where an undo lays out its files, inside the workspace so that each is put in place by a rename. */
export const STAGING = '.pchat-undo';

const LISTING_BYTES = 64 * 1024 * 1024;
/** Git holds only whether a file can be run, which is all there is to these. */
const USUAL_MODES = [0o644, 0o755, 0o664, 0o775, 0o666, 0o777];
/** Git tells times apart by the second, so it misses a `chmod` that follows a write so closely. */
const RECENT_MS = 2000;

const refusal = (why: keyof typeof NO_POINTS): ApiError =>
  new ApiError(409, `no_points_${why}`, NO_POINTS[why]);

/** Saves a workspace into its repository, whose index remembers what has been read. One call at a time. */
export class Saver {
  readonly workspace: string;
  readonly project: Git;
  readonly #repository: Repository;
  readonly #git: Git;
  #extras: Extras = { unsaved: [], modes: {} };
  #last: Saved | undefined;
  #headLog: string | undefined;
  #head: { stamp?: string; id?: string } | undefined;

  private constructor(repository: Repository, workspace: string, prefix: string) {
    this.workspace = workspace;
    this.project = new Git({ cwd: workspace, timeoutMs: GIT_LIMIT_MS });
    this.#repository = repository;
    // From the top of the project, so that its `.gitignore` files apply to a workspace inside it.
    this.#git = repository.git.with({ GIT_WORK_TREE: topOf(workspace, prefix) }, workspace);
  }

  /** `home` is ours, and is left out if it lies inside the workspace. */
  static async open(repository: Repository, given: string, home: string): Promise<Saver> {
    if (!(await isFolder(given))) throw refusal('missing');
    const workspace = await realpath(given);
    if (isInside(await realpath(homedir()).catch(() => homedir()), workspace)) throw refusal('home');

    const { folder } = repository;
    const project = new Git({ cwd: workspace, timeoutMs: GIT_LIMIT_MS });
    const asked = ['rev-parse', '--show-prefix', '--git-path', 'info/exclude', '--git-path', 'logs/HEAD'];
    const [prefix = '', exclude, headLog] = (await project.output(asked).catch(() => '')).split('\n');
    if (!repository.exists()) {
      await initRepository(folder, repository.git);
      // A folder of which the repository around it has nothing is a plain folder.
      await repository.setPrefix(prefix && (await project.list(['ls-files'])).length > 0 ? prefix : '');
    }
    const saver = new Saver(repository, workspace, await repository.prefix());
    saver.#headLog = headLog && resolve(workspace, headLog);

    const config = await project.list(['config', '--list']).catch(() => []);
    const global = config.findLast((entry) => entry.startsWith('core.excludesfile\n'))?.split('\n')[1];
    const ruleFiles = [global && expandTilde(global), exclude].filter((file) => file !== undefined);
    const rules = await Promise.all(
      ruleFiles.map((file) => readFile(resolve(workspace, file), 'utf8').catch(() => '')),
    );
    const ours = relative(topOf(workspace, await repository.prefix()), await realpath(home));
    const ourRule = `/${ours.replaceAll('\\', '/').replace(/[*?[\s]/g, '\\$&')}/`;
    const lines = [...TOOL_OUTPUT, ...rules.map((text) => text.replace(/^\uFEFF/, '')), ourRule];
    await writeFile(join(folder, 'info/exclude'), lines.join('\n'));

    // What a killed hub left.
    await rm(join(folder, 'index.lock'), { force: true });
    await rm(join(workspace, STAGING), { recursive: true, force: true });
    saver.#extras =
      JSON.parse(await readFile(saver.#extrasFile, 'utf8').catch(() => 'null')) ?? saver.#extras;
    return saver;
  }

  get #extrasFile(): string {
    return join(this.#repository.folder, 'extras.json');
  }

  /** The project's commit. Git is asked only when its log of HEAD has moved, as a process is much of a point's cost. */
  async head(): Promise<string | undefined> {
    const log = this.#headLog && lstatSync(this.#headLog, { throwIfNoEntry: false });
    const stamp = log ? `${log.size} ${log.mtimeMs}` : undefined;
    if (!stamp || stamp !== this.#head?.stamp)
      this.#head = { stamp, id: await this.project.ask('rev-parse', '--verify', '--quiet', 'HEAD') };
    return this.#head.id;
  }

  /** The saved files that may have changed since. */
  touched(): Promise<string[]> {
    return this.#git.list(['diff-files', '--name-only', '--relative', '--ignore-submodules']);
  }

  async save(): Promise<Saved> {
    if (!existsSync(this.workspace)) throw refusal('missing');
    const [touched, fresh] = await Promise.all([
      this.touched(),
      listNewFiles(this.#git, this.workspace, LISTING_BYTES),
    ]);
    if (fresh.length > MAX_FILES) throw refusal('large');
    const paths = new Set([...touched, ...fresh]);
    const hasNewRules = !this.#last || [...paths].some((path) => /(^|\/)\.gitignore$/.test(path));
    const ignored = hasNewRules ? await this.#followIgnoreRules(paths) : [];
    const { copied, dropped, extras } = await this.#sort(paths, ignored);

    const isSameExtras = this.#last && JSON.stringify(extras) === JSON.stringify(this.#extras);
    const extrasId = isSameExtras ? this.#last?.extras : await this.#saveExtras(extras);
    const wasSaved = new Set([...touched, ...ignored]);
    const removed = dropped.filter((path) => wasSaved.has(path));
    let tree = copied.length + removed.length === 0 ? this.#last?.tree : undefined;
    // Until the tree is written, the index is ahead of the last one.
    this.#last = undefined;
    if (removed.length > 0) await updateIndex(this.#git, removed, '--force-remove');
    if (copied.length > 0) await updateIndex(this.#git, copied, '--add', '--remove', '--replace');
    tree ??= await this.#git.run('write-tree');
    this.#last = { tree, extras: extrasId };
    return this.#last;
  }

  /** Adds to `paths` what the project tracks in spite of its rules. Gives the saved files that are ignored by now. */
  async #followIgnoreRules(paths: Set<string>): Promise<string[]> {
    const ignoredIn = ['ls-files', '--cached', '--ignored', '--exclude-standard'];
    const ourRules = `--exclude-from=${join(this.#repository.folder, 'info/exclude')}`;
    const tracked = new Set(await this.project.list([...ignoredIn, ourRules]).catch(() => []));
    for (const path of tracked) paths.add(path);
    const ignored = (await this.#git.list(ignoredIn)).filter((path) => !tracked.has(path));
    for (const path of ignored) paths.delete(path);
    return ignored;
  }

  /** Looks at each file that may have changed, to tell whether it is copied. */
  async #sort(paths: Set<string>, ignored: string[]) {
    const [copied, dropped, unsaved]: [string[], string[], LeftOut[]] = [[], [...ignored], []];
    const modes = new Map(Object.entries(this.#extras.modes));
    const [yieldIfDue, recent, now] = [periodicYield(), [] as string[], Date.now()];
    let bytes = 0;
    const isRealFolder = realFolders(this.workspace);
    const toExamine = new Set([...paths, ...this.#repository.recent]);
    for (const path of ignored) {
      modes.delete(path);
      toExamine.delete(path);
    }
    for (const path of toExamine) {
      await yieldIfDue();
      const found = this.#examine(path, isRealFolder);
      modes.delete(path);
      if (typeof found === 'object') {
        const mode = found.mode & 0o777;
        if (found.isFile() && !USUAL_MODES.includes(mode)) modes.set(path, mode);
        if (now - found.ctimeMs < RECENT_MS) recent.push(path);
        if (paths.has(path)) copied.push(path);
        bytes += found.size;
      } else if (paths.has(path)) {
        dropped.push(path);
        if (found) unsaved.push({ path, why: found });
      }
    }
    if (bytes > LIMITS.pointBytes) throw refusal('large');
    this.#repository.recent = recent;
    const byPath = (a: string, b: string): number => (a < b ? -1 : 1);
    const extras: Extras = {
      unsaved: unsaved.sort((a, b) => byPath(a.path, b.path)),
      modes: Object.fromEntries([...modes].sort(([a], [b]) => byPath(a, b))),
    };
    return { copied, dropped, extras };
  }

  /** The file, or why it is not copied. Undefined where there is none: nothing, a folder or a socket. */
  #examine(path: string, isRealFolder: (path: string) => boolean): Stats | LeftOut['why'] | undefined {
    const fullPath = join(this.workspace, path);
    try {
      const found = lstatSync(fullPath);
      if (!isRealFolder(posix.dirname(path))) return undefined;
      if (!found.isFile() && !found.isSymbolicLink()) return undefined;
      if (found.isFile()) accessSync(fullPath, constants.R_OK);
      if (isSecretFile(this.workspace, path, found)) return 'secret';
      return found.size > LIMITS.pointFileBytes ? 'large' : found;
    } catch (error) {
      // A name that is not UTF-8 has lost some of its bytes on the way from git.
      const isGone = /^ENO(ENT|TDIR)$/.test(codeOf(error) ?? '') && !path.includes('\uFFFD');
      return isGone ? undefined : 'unreadable';
    }
  }

  async #saveExtras(extras: Extras): Promise<string | undefined> {
    const text = JSON.stringify(extras);
    if (text !== JSON.stringify(this.#extras)) await writeFileAtomically(this.#extrasFile, text);
    this.#extras = extras;
    if (extras.unsaved.length + Object.keys(extras.modes).length === 0) return undefined;
    return (await this.#git.output(['hash-object', '-w', '--stdin'], { input: text })).trim();
  }
}

/** Gives a test of whether a path is a folder of the workspace, with no link on the way to it. */
function realFolders(workspace: string): (path: string) => boolean {
  const known = new Map([['.', true]]);
  return function isReal(path): boolean {
    const answer =
      known.get(path) ??
      (isReal(posix.dirname(path)) &&
        !!lstatSync(join(workspace, path), { throwIfNoEntry: false })?.isDirectory());
    known.set(path, answer);
    return answer;
  };
}
