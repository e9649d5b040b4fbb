// A goal's default protection, applied to the commit of a fix.
import picomatch from 'picomatch';
import type { Lease } from '../../../core/runs/run.ts';
import type { Git } from '../../../host/git.ts';
import { matcherOf, pathWithin } from '../../goals/globs.ts';
import { reach } from '../../goals/protection/reach.ts';
import type { Tree } from '../../goals/protection/tree.ts';
import { weakening } from '../../goals/protection/weakening.ts';
import type { Change } from '../../goals/snapshot.ts';

const KINDS: Record<string, Change['kind']> = { A: 'added', D: 'deleted' };

async function commitTree(git: Git, commit: string): Promise<Tree> {
  const paths = await git.list(['ls-tree', '-r', '--name-only', '--full-tree', commit]);
  return {
    paths: async () => paths,
    read: (path) => git.ask('cat-file', 'blob', `${commit}:${path}`),
    resolve: async (path) =>
      paths.some((each) => each === path || each.startsWith(`${path}/`)) ? path : undefined,
  };
}

/** The files by which `commit` could pass `verify` without fixing anything, and the commands that run tests. */
export async function judgeFix(
  git: Git,
  { worktree, cwd }: Lease,
  verify: string[],
  tip: string,
  commit: string,
): Promise<{ weakened: string[]; testCommands: string[] }> {
  const [before, after] = [await commitTree(git, tip), await commitTree(git, commit)];
  const folder = pathWithin(worktree ?? cwd, cwd) || '.';
  const { testCommands, ...reached } = await reach(verify, before, folder);
  const diff = await git.run('diff-tree', '-r', '--name-status', '-z', '--no-renames', tip, commit);
  const changes = [...diff.matchAll(/(\w)\0([^\0]+)/g)].map(
    ([, code = '', path = '']): Change => ({ path, kind: KINDS[code] ?? 'changed' }),
  );
  // The commands also see a file that the fix has made git ignore.
  if (changes.some(({ path }) => path.endsWith('.gitignore'))) {
    const flags = ['--others', '--ignored', '--exclude-standard', '--directory'];
    for (const path of await git.list(['ls-files', ...flags])) changes.push({ path, kind: 'added' });
  }
  const weakened = await weakening(changes, { ...reached, counts: [] }, before, after);
  return { weakened: weakened.map(({ path }) => path), testCommands };
}

/** Files that only a person may push. A name that merely looks like one blocks too, which is the safe side. */
const SENSITIVE = [
  // Migrations
  '**/{migration,migrations,migrate,alembic,flyway,liquibase}/**',
  '**/*{.,-,_}migration.*',
  // Permissions
  '**/{CODEOWNERS,OWNERS}',
  '**/{permission,permissions,rbac,acl,iam,policies}/**',
  '**/{,*.,*-,*_}{permission,permissions,rbac,acl,iam}.*',
  '**/{.claude,.codex,.cursor}/**',
  // CI
  '{.github,.gitlab,.circleci,.buildkite,.ci,.woodpecker,.husky}/**',
  '**/{.gitlab-ci,.travis,.drone,.woodpecker,azure-pipelines,bitbucket-pipelines,cloudbuild,appveyor}.{yml,yaml}',
  '**/{Jenkinsfile,.gitmodules}',
];

const PLAIN_MODES = ['000000', '100644', '100755'];

/** The files in `git diff --raw -z` that are sensitive, are protected, or change mode or become links. */
export function sensitiveFiles(rawDiff: string, protect: string[]): string[] {
  const isSensitive = picomatch(SENSITIVE, { dot: true, nocase: true });
  const isProtected = matcherOf(protect);
  return [...rawDiff.matchAll(/:(\d+) (\d+) [^\0]*\0([^\0]+)\0/g)]
    .filter(([, from = '', to = '', path = '']) => {
      const changesMode = from !== to && from !== '000000' && to !== '000000';
      return changesMode || !PLAIN_MODES.includes(to) || isSensitive(path) || isProtected(path);
    })
    .map(([, , , path = '']) => path);
}
