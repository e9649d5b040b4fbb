import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Run } from '../../core/runs/run.ts';
import { Git } from '../../host/git.ts';
import { moveAside } from './kept-files.ts';

export interface Worktree {
  /** The person's own folder, which is never changed. */
  folder: string;
  path: string;
  checkout: NonNullable<Run['checkout']>;
  /** Where the files that git ignores go when the worktree does. */
  keptIn: string;
  env: NodeJS.ProcessEnv;
}

/** Safe to repeat after a crash. A branch that is there already is gone on with. */
export async function addWorktree({ folder, path, checkout, env }: Worktree): Promise<void> {
  const { branch, base } = checkout;
  if (existsSync(join(path, '.git'))) return;
  const git = new Git({ cwd: folder, env });
  const hasBranch = await git.ask('rev-parse', '--verify', `refs/heads/${branch}`);
  await git.run('worktree', 'add', '--force', ...(hasBranch ? [path, branch] : ['-b', branch, path, base]));
}

/** Commits what the worktree holds. That concludes a merge which is under way, as a merge of the work into the other side. */
export async function commitWork(git: Git, message: string): Promise<void> {
  const other = await git.ask('rev-parse', '--verify', 'MERGE_HEAD');
  await git.commitAll('HEAD', other ? `Merge: ${message}` : message, other);
  if (other) await git.run('merge', '--quit');
}

/**
 * Commits what the worktree holds, and leaves it as it is. Gives where the work is, unless there is none
 * that the branch lacked. Another branch, and a merge that is under way, are the agent's to go on with.
 */
export async function saveWorktree(
  { path, checkout, env }: Worktree,
  message: string,
): Promise<'branch' | 'worktree' | undefined> {
  if (!existsSync(join(path, '.git'))) return undefined;
  const git = new Git({ cwd: path, env });
  const isOnBranch = (await git.ask('symbolic-ref', '--short', 'HEAD')) === checkout.branch;
  if (!isOnBranch || (await git.ask('rev-parse', '--verify', 'MERGE_HEAD'))) return 'worktree';
  const before = await git.run('rev-parse', 'HEAD');
  return (await git.commitAll('HEAD', message)) === before ? undefined : 'branch';
}

/**
 * Commits what the worktree holds and removes it. Gives the branches that have work, the latest first.
 * Nothing is forced, so git itself refuses where something would be lost.
 */
export async function removeWorktree(worktree: Worktree, message: string): Promise<string[]> {
  const { folder, path, checkout, keptIn, env } = worktree;
  const git = new Git({ cwd: folder, env });
  let kept: string | undefined;
  if (existsSync(join(path, '.git'))) {
    const inside = new Git({ cwd: path, env });
    const branch = await inside.ask('symbolic-ref', '--short', 'HEAD');
    // The agent may have gone to a branch of the person's, or to none.
    if (branch !== checkout.branch) {
      kept = `${checkout.branch}-${await inside.run('rev-parse', '--short', 'HEAD')}`;
      await inside.run('switch', '--create', kept);
    }
    await commitWork(inside, message);
    await moveAside(worktree, keptIn);
    await git.run('worktree', 'remove', path);
  }
  const ahead = await git.ask('rev-list', '--count', `${checkout.base}..refs/heads/${checkout.branch}`);
  if (ahead === '0') await git.ask('branch', '-D', checkout.branch);
  return [...(kept ? [kept] : []), ...(Number(ahead) > 0 ? [checkout.branch] : [])];
}
