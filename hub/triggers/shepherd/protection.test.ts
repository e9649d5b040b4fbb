import { expect, test } from 'vitest';
import { sensitiveFiles } from './protection.ts';

const changed = (path, modes = '100644 100644') => `:${modes} aaa bbb M\0${path}\0`;

test.each([
  'db/migrate/001.rb',
  'app/Migrations/Add Users.cs',
  'src/permissions.ts',
  'infra/iam/roles.tf',
  'docs/CODEOWNERS',
  '.github/workflows/ci.yml',
  '.gitlab-ci.yml',
  'Jenkinsfile',
  'test/固定.test.ts',
])('%s is only for a person to push', (path) => {
  expect(sensitiveFiles(changed('src/oracle.ts') + changed(path), ['test/**'])).toEqual([path]);
});

test('a change of mode and a new link are too, and a new or deleted file is not', () => {
  const modes = {
    mode: '100644 100755',
    link: '000000 120000',
    added: '000000 100755',
    gone: '100644 000000',
  };
  const diff = Object.entries(modes).map(([path, pair]) => changed(path, pair));
  expect(sensitiveFiles(diff.join(''), [])).toEqual(['mode', 'link']);
});
