import { existsSync } from 'node:fs';
import { mkdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import {
  type ChangedFile,
  type Counts,
  countsOf,
  type FileDiff,
  type LeftOut,
} from '../../core/api/changes.ts';
import { LIMITS } from '../../core/limits.ts';
import { Git } from '../../host/git.ts';
import { writeFileAtomically } from '../../host/write-file.ts';
import { GIT_LIMIT_MS } from '../lib/workspace-copy.ts';

/** A workspace at one moment, by the ids of its objects. */
export interface Saved {
  tree: string;
  extras?: string;
}

/** What a tree cannot say: which files it lacks, and the permissions that are out of the ordinary. */
export interface Extras {
  unsaved: LeftOut[];
  modes: Record<string, number>;
}

/** A changed file, with git's mode and object for what it has become. */
export interface Entry extends ChangedFile {
  mode: string;
  id: string;
}

const STATUSES: Record<string, ChangedFile['status']> = { A: 'added', D: 'removed', R: 'renamed' };
/** Git runs in the background of a person's machine, which other agents are using. */
const SETTINGS = { 'pack.threads': '1', 'core.looseCompression': '1', 'repack.updateServerInfo': 'false' };

/** The git objects of one workspace's restore points. They are all its own, so the project's history may go. */
export class Repository {
  readonly folder: string;
  readonly git: Git;
  /** The files that had only just been written when they were last saved. */
  recent: string[] = [];
  #prefix: Promise<string> | undefined;

  constructor(folder: string) {
    this.folder = folder;
    const settings = Object.entries(SETTINGS).map(([key, value]) => `'${key}=${value}'`);
    const variables = { GIT_LITERAL_PATHSPECS: '1', GIT_CONFIG_PARAMETERS: settings.join(' ') };
    this.git = new Git({
      cwd: folder,
      gitDir: folder,
      variables,
      timeoutMs: GIT_LIMIT_MS,
      inBackground: true,
    });
  }

  exists(): boolean {
    return existsSync(join(this.folder, 'prefix'));
  }

  /** Where the workspace is in each tree. Empty, or ends with a slash. */
  prefix(): Promise<string> {
    this.#prefix ??= readFile(join(this.folder, 'prefix'), 'utf8');
    return this.#prefix;
  }

  setPrefix(prefix: string): Promise<void> {
    this.#prefix = undefined;
    return writeFileAtomically(join(this.folder, 'prefix'), prefix);
  }

  async extrasOf({ extras }: Saved): Promise<Extras> {
    return extras
      ? JSON.parse(await this.git.output(['cat-file', 'blob', extras]))
      : { unsaved: [], modes: {} };
  }

  /** The files that differ. It reads both sides of each, so it fails rather than vouch for a damaged copy. */
  async compare(from: Saved, to: Saved, ...flags: string[]): Promise<Entry[]> {
    const fields = await this.git.list([
      ...(await this.#diffTree()),
      '--raw',
      '--numstat',
      ...flags,
      from.tree,
      to.tree,
    ]);
    const entries: Entry[] = [];
    let at = 0;
    const next = (): string => fields[at++] ?? '';
    while (fields[at]?.startsWith(':')) {
      const [, mode = '', , id = '', letter = ''] = next().split(' ');
      const status = STATUSES[letter.charAt(0)] ?? 'changed';
      const oldPath = status === 'renamed' ? next() : undefined;
      entries.push({ path: next(), status, oldPath, added: 0, removed: 0, mode, id });
    }
    for (const entry of entries) {
      const [added, removed] = next().split('\t');
      if (entry.oldPath) at += 2;
      Object.assign(
        entry,
        added === '-' ? { binary: true } : { added: Number(added), removed: Number(removed) },
      );
    }
    return entries;
  }

  /** What happened between two points. A file that one of them could not hold has not come or gone for that. */
  async changes(from: Saved, to: Saved): Promise<ChangedFile[]> {
    const isUnknown = await this.#unsavedIn(from, to);
    const entries = await this.compare(from, to, '-M');
    return entries.filter(({ path }) => !isUnknown(path)).map(({ mode: _, id: __, ...file }) => file);
  }

  async count(from: Saved, to: Saved): Promise<Counts> {
    return countsOf(await this.changes(from, to));
  }

  /** The changes with their patches, of all files or of one. */
  async diff(from: Saved, to: Saved, only?: string): Promise<FileDiff[]> {
    const all = await this.changes(from, to);
    const files = only === undefined ? all : all.filter(({ path }) => path === only);
    if (files.length === 0) return [];
    const prefix = await this.prefix();
    const names = files.flatMap(({ path, oldPath }) => (oldPath ? [oldPath, path] : [path]));
    const chosen = only === undefined ? [] : names.map((name) => prefix + name);
    const args = [...(await this.#diffTree()), '-p', '-M', from.tree, to.tree, '--', ...chosen];
    const text = await this.git.output(args, { clipBytes: LIMITS.diffBytes });
    const sections = text.split(/(?<=\n)(?=diff --git )/);
    if (Buffer.byteLength(text) > LIMITS.diffBytes) sections.pop();
    const patches = new Map<string, string>();
    for (const section of sections) {
      // A file that becomes a link has two sections.
      const header = section.slice(0, section.indexOf('\n'));
      patches.set(header, (patches.get(header) ?? '') + section);
    }
    return files.map((file) => {
      const patch = patches.get(
        `diff --git ${quote(`a/${file.oldPath ?? file.path}`)} ${quote(`b/${file.path}`)}`,
      );
      return patch === undefined ? { ...file, patch: '', cut: true } : { ...file, patch };
    });
  }

  /** The saved files of that name, in any folder. */
  async filesNamed({ tree }: Saved, name: string): Promise<Pick<Entry, 'path' | 'mode' | 'id'>[]> {
    const prefix = await this.prefix();
    return (await this.git.list(['ls-tree', '-r', tree])).flatMap((line) => {
      const [, mode = '', id = '', path = ''] = /^(\d+) \w+ (\w+)\t(.*)$/s.exec(line) ?? [];
      return `/${path}`.endsWith(`/${name}`) ? { path: path.slice(prefix.length), mode, id } : [];
    });
  }

  /** Writes these files under a new folder, and gives git in that folder. */
  async layOut(files: Pick<Entry, 'path' | 'mode' | 'id'>[], folder: string): Promise<Git> {
    const index = join(this.folder, 'index.layout');
    for (const path of [index, `${index}.lock`]) await rm(path, { force: true });
    await mkdir(folder, { recursive: true });
    const git = this.git.with({ GIT_INDEX_FILE: index, GIT_WORK_TREE: folder }, folder);
    const input = files.map(({ mode, id, path }) => `${mode} ${id}\t${path}\0`).join('');
    await git.output(['update-index', '-z', '--index-info'], { input });
    await git.run('checkout-index', '--all');
    return git;
  }

  /** Packs the loose objects of these points. It is safe beside a save. */
  async pack(points: Saved[]): Promise<void> {
    await this.#keep(points);
    await this.git.run('repack', '-d', '-q');
  }

  /** Removes every object that neither these points nor the index has. Nothing may be saved meanwhile. */
  async prune(points: Saved[]): Promise<void> {
    await this.#keep(points);
    await this.git.run('repack', '-a', '-d', '-q');
    await this.git.run('prune');
  }

  async bytes(): Promise<number> {
    const report = (await this.git.ask('count-objects', '-v')) ?? '';
    return [...report.matchAll(/^size.*: (\d+)$/gm)].reduce((sum, [, kib]) => sum + Number(kib) * 1024, 0);
  }

  /** A point has no ref of its own, which would cost a process each round. One tree holds them all when it matters. */
  async #keep(points: Saved[]): Promise<void> {
    const entries = points.flatMap(({ tree, extras }) => [
      `040000 tree ${tree}\t${tree}\n`,
      ...(extras ? [`100644 blob ${extras}\t${extras}\n`] : []),
    ]);
    const all = await this.git.output(['mktree'], { input: [...new Set(entries)].join('') });
    await rm(join(this.folder, 'refs/points.lock'), { force: true });
    await this.git.run('update-ref', 'refs/points', all.trim());
  }

  async #diffTree(): Promise<string[]> {
    const prefix = await this.prefix();
    return ['diff-tree', '-r', ...(prefix ? [`--relative=${prefix}`] : [])];
  }

  async #unsavedIn(from: Saved, to: Saved): Promise<(path: string) => boolean> {
    // What neither holds is in no comparison of the two.
    const both = from.extras === to.extras ? [] : await Promise.all([this.extrasOf(from), this.extrasOf(to)]);
    const paths = new Set(both.flatMap(({ unsaved }) => unsaved.map(({ path }) => path)));
    return (path) => paths.has(path);
  }
}

const ESCAPES: Record<string, string> = {
  '\x07': 'a',
  '\b': 'b',
  '\t': 't',
  '\n': 'n',
  '\v': 'v',
  '\f': 'f',
  '\r': 'r',
};

/** A path as git writes it in a patch. */
function quote(path: string): string {
  const escaped = path.replace(/[^ -~\x80-\uFFFF]|["\\]/g, (char) =>
    /["\\]/.test(char)
      ? `\\${char}`
      : `\\${ESCAPES[char] ?? char.charCodeAt(0).toString(8).padStart(3, '0')}`,
  );
  return escaped === path ? path : `"${escaped}"`;
}
