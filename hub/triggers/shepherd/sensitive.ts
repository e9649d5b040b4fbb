import picomatch from 'picomatch';
import { matcherOf } from '../../goals/globs.ts';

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
