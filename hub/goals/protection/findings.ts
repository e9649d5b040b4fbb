import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { Protection } from '../../../core/goals/goal.ts';
import { isForeign, isTest, nameOf } from './names.ts';
import type { Tree } from './tree.ts';

const EXTENSIONS = ['', '.js', '.cjs', '.mjs', '.ts', '.py'];

export function matching(names: string[], globs: string | string[]): string[] {
  const matches = picomatch(globs);
  return names.filter((name) => matches(name));
}

/** Looks up the files that commands name, and collects those that are to be protected. */
export class Findings {
  readonly tree: Tree;
  readonly paths: string[];
  readonly tests = new Set<string>();
  readonly built = new Set<string>();
  readonly tools = new Set<string>();
  readonly #files = new Set<string>();
  readonly #absent = new Set<string>();
  readonly #parts = new Map<string, string[]>();

  constructor(tree: Tree, paths: string[]) {
    this.tree = tree;
    this.paths = paths;
  }

  all(): Omit<Protection, 'counts'> {
    const unbuilt = (paths: Set<string>): string[] => [...paths].filter((path) => !this.built.has(path));
    return {
      files: unbuilt(this.#files),
      tests: [...this.tests],
      absent: unbuilt(this.#absent),
      built: [...this.built],
      tools: [...this.tools],
      parts: Object.fromEntries(this.#parts),
    };
  }

  foldersWith(name: RegExp): string[] {
    return this.paths
      .filter((path) => name.test(nameOf(path)) && !isForeign(path) && !isTest(path))
      .map(posix.dirname);
  }

  /** The project's files that `text` quotes or imports. */
  async mentionedIn(text: string, folders: string[]): Promise<string[]> {
    const quoted = text.replaceAll('<rootDir>', '.').matchAll(/(?<=["'`]|^\s*(?:from|import)? )[\w./-]+/gm);
    const names = [...new Set([...quoted].map(([name]) => name))].slice(0, 500);
    const candidates = new Set(
      names.flatMap((name) =>
        folders.flatMap((folder) => EXTENSIONS.map((end) => posix.join(folder, name + end))),
      ),
    );
    return this.paths.filter((path) => candidates.has(path));
  }

  /** What a word stands for. Of `$DIR/x`, only `x` is known. */
  async locate(word: string, folders: string[]): Promise<string[]> {
    const known = word.replace(/^\*\//, '');
    if (!/\w/.test(known) || /^\/|\n/.test(known) || known.length > 500) return [];
    const named = [...new Set(folders.map((folder) => posix.join(folder, known).replace(/\/$/, '')))];
    if (/[*{]/.test(known)) return matching(this.paths, named);
    const found: string[] = [];
    for (const path of named) {
      for (const end of ['', '.js'])
        if ((await this.tree.resolve(path + end)) !== undefined) found.push(path + end);
    }
    return found;
  }

  /** The file must stay as it is, and so must what it links to. */
  async keep(path: string): Promise<void> {
    const real = await this.tree.resolve(path);
    if (real) this.#files.add(path).add(real);
  }

  async keepParts(path: string, names: string[]): Promise<void> {
    if (path.startsWith('..')) return;
    this.#parts.set(path, [...new Set([...(this.#parts.get(path) ?? []), ...names])]);
    const real = await this.tree.resolve(path);
    if (real && real !== path) await this.keep(path);
  }

  /** If nothing is at `path`, nothing may appear there. */
  async forbid(path: string): Promise<void> {
    if (!path.startsWith('..') && (await this.tree.resolve(path)) === undefined) this.#absent.add(path);
  }

  async keepOrForbid(path: string): Promise<void> {
    await this.keep(path);
    await this.forbid(path);
  }
}
