// Git's part in merging a task. The merge is made in the task's worktree, and the target only moves forward to it.
import { FALLBACK_IDENTITY, type Git } from '../../host/git.ts';
import { commitWork } from './worktree.ts';

/** As git writes them when a commit is merged by its id, so that a file about markers is not taken for a conflict. */
const MARKER = '^(<{7,} HEAD|>{7,} [0-9a-f]{40,})';

export async function contains(git: Git, commit: string, ancestor: string): Promise<boolean> {
  return (await git.ask('merge-base', '--is-ancestor', ancestor, commit)) !== undefined;
}

/** Merges `tip` into the worktree and commits that. Gives the files that conflict, which it leaves marked. */
export async function mergeIn(git: Git, tip: string, message: string): Promise<string[]> {
  const [ours, theirs] = await Promise.all([markedFiles(git, 'HEAD'), markedFiles(git, tip)]);
  const unresolved = ours.filter((path) => !theirs.includes(path));
  if (unresolved.length > 0 || (await contains(git, 'HEAD', tip))) return unresolved;
  try {
    // It asks who the committer is even when it is to make no commit.
    const flags = ['--no-ff', '--no-commit', '--strategy=recursive', '--no-rerere-autoupdate'];
    await git.with(FALLBACK_IDENTITY).run('merge', ...flags, '--no-verify-signatures', tip);
  } catch (error) {
    const conflicts = await git.list(['diff', '--name-only', '--no-relative', '--diff-filter=U']);
    if (conflicts.length === 0) throw error;
    return conflicts;
  }
  await commitWork(git, message);
  return [];
}

async function markedFiles(git: Git, commit: string): Promise<string[]> {
  // Finding nothing is a failure to it.
  const found = await git.list(['grep', '-lIE', '--no-recurse-submodules', MARKER, commit]).catch(() => []);
  return found.map((entry) => entry.slice(commit.length + 1));
}

type Advance = 'done' | 'moved' | 'detached' | { folder: string; uncommitted: string[] };

/** Moves `branch` from `tip` to `commit`, and with it the files where it is checked out. Or says why not. */
export async function advance(
  project: Git,
  branch: string,
  tip: string,
  commit: string,
  signal: AbortSignal,
): Promise<Advance> {
  const ref = `refs/heads/${branch}`;
  const hasMoved = async (): Promise<boolean> => (await project.ask('rev-parse', '--verify', ref)) !== tip;
  const folder = await project.run('for-each-ref', '--format=%(worktreepath)', ref);
  if (!folder) {
    // A rebase of the branch would fail at its end.
    if (!(await project.ask('symbolic-ref', 'HEAD'))) return 'detached';
    if (await hasMoved()) return 'moved';
    signal.throwIfAborted();
    await project.run('update-ref', '-m', 'merge a task', ref, commit, tip);
    return 'done';
  }
  const git = project.with({ GIT_OPTIONAL_LOCKS: '0' }, folder);
  const changed = new Set(await git.list(['diff-tree', '-r', '--name-only', tip, commit]));
  const status = await git.list(['status', '--porcelain', '--no-renames', '--untracked-files=all']);
  const uncommitted = status.map((entry) => entry.slice(3)).filter((path) => changed.has(path));
  await git.requireFilters([...changed]);
  if (await hasMoved()) return 'moved';
  if (uncommitted.length > 0) return { folder, uncommitted };
  signal.throwIfAborted();
  try {
    const careful = ['--no-autostash', '--no-overwrite-ignore', '--no-verify-signatures'];
    await git.run('merge', '--ff-only', '--strategy=recursive', ...careful, commit);
  } catch (error) {
    if (await hasMoved()) return 'moved';
    throw error;
  }
  return 'done';
}
