// What a run made and git ignores. No commit holds it, so it is moved aside before the worktree goes.
import { existsSync } from 'node:fs';
import { lstat, mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { parseRecord } from '../../core/json.ts';
import { Git } from '../../host/git.ts';
import { moveFile, writeFileAtomically } from '../../host/write-file.ts';

/** Dependencies and caches, which the next install or build makes again. */
const DISPOSABLE = [
  /^(node_modules|bower_components|Pods|__pycache__|\.DS_Store|\.eslintcache)$/,
  /^\.(cache|gradle|nox|parcel-cache|pnpm-store|tox|turbo|venv|(mypy|pytest|ruff)_cache)$/,
  /\.(pyc|tsbuildinfo)$/,
];
/** In the worktree's own folder inside `.git`, which goes with it. */
const SETUP_RECORD = 'pchat-setup.json';

interface Folder {
  /** The top of the worktree. */
  path: string;
  env: NodeJS.ProcessEnv;
}

type Stamps = Record<string, unknown>;

/** Runs `setUp`, and notes what it wrote. That is not the run's work, unless the run changes it. */
export async function recordSetup<Result>(folder: Folder, setUp: () => Promise<Result>): Promise<Result> {
  const before = await stampsOf(folder);
  try {
    return await setUp();
  } finally {
    const written = Object.entries(await stampsOf(folder)).filter(([name, stamp]) => before[name] !== stamp);
    const { file, stamps } = await setupRecordOf(folder);
    await writeFileAtomically(file, JSON.stringify({ ...stamps, ...Object.fromEntries(written) }));
  }
}

/** Call it once all else is committed. It overwrites nothing in `keptIn`, and says if anything moved. */
export async function moveAside(folder: Folder, keptIn: string): Promise<boolean> {
  const { stamps } = await setupRecordOf(folder);
  const isWork = (name: string, stamp: string): boolean => stamps[name] !== stamp;
  const names = await findUntracked(folder, isWork);
  for (const name of names) {
    let target = join(keptIn, name);
    for (let copy = 2; existsSync(target); copy++) target = join(keptIn, `${name}.${copy}`);
    await mkdir(dirname(target), { recursive: true, mode: 0o700 });
    await moveFile(join(folder.path, name), target);
  }
  return names.length > 0;
}

/** The run's own files take the place of what the set-up command has written anew. */
export async function moveBack(from: string, to: string): Promise<void> {
  const [source, target] = await Promise.all([from, to].map((path) => lstat(path).catch(() => undefined)));
  if (!source) return;
  if (source.isDirectory() && target?.isDirectory()) {
    for (const name of await readdir(from)) await moveBack(join(from, name), join(to, name));
    return rm(from, { recursive: true });
  }
  await rm(to, { recursive: true, force: true });
  await moveFile(from, to);
}

/** Every file in the folder, by its path from there. A repository's own files count as one. */
export async function keptFiles(keptIn: string): Promise<string[]> {
  if (!existsSync(keptIn)) return [];
  const files = new Set<string>();
  await find(keptIn, '', (name) => files.add(name.replace(/(?<=\/\.git)\/.*/s, '')).size > 0);
  const depth = (name: string): number => name.split('/').length;
  return [...files].sort((a, b) => depth(a) - depth(b));
}

async function setupRecordOf({ path, env }: Folder): Promise<{ file: string; stamps: Stamps }> {
  const file = join(await new Git({ cwd: path, env }).run('rev-parse', '--absolute-git-dir'), SETUP_RECORD);
  return { file, stamps: parseRecord(await readFile(file, 'utf8').catch(() => '')) ?? {} };
}

async function stampsOf(folder: Folder): Promise<Stamps> {
  const stamps: [string, string][] = [];
  await findUntracked(folder, (name, stamp) => stamps.push([name, stamp]) > 0);
  return Object.fromEntries(stamps);
}

type IsWanted = (name: string, stamp: string) => boolean;

async function findUntracked({ path, env }: Folder, isWanted: IsWanted): Promise<string[]> {
  const listed = await new Git({ cwd: path, env }).list(['ls-files', '--others', '--directory']);
  const found: string[] = [];
  for (const entry of listed) found.push(...(await find(path, entry.replace(/\/$/, ''), isWanted)).names);
  return found;
}

/** The wanted files under `name`. A folder that holds no others is given as one name. */
async function find(
  root: string,
  name: string,
  isWanted: IsWanted,
): Promise<{ names: string[]; isWhole: boolean }> {
  const path = join(root, name);
  const isPythonEnvironment = existsSync(join(path, 'pyvenv.cfg'));
  if (isPythonEnvironment || DISPOSABLE.some((pattern) => pattern.test(basename(name))))
    return { names: [], isWhole: false };
  const stats = await lstat(path);
  if (!stats.isDirectory()) {
    const isWhole = isWanted(name, `${stats.size} ${stats.mtimeMs}`);
    return { names: isWhole ? [name] : [], isWhole };
  }
  const inside = [];
  for (const child of await readdir(path))
    inside.push(await find(root, name ? `${name}/${child}` : child, isWanted));
  const names = inside.flatMap((each) => each.names);
  const isWhole = inside.every((each) => each.isWhole);
  return { names: isWhole && names.length > 0 ? [name] : names, isWhole };
}
