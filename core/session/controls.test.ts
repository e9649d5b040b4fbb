import { expect, test } from 'vitest';
import { projectLink } from './controls.ts';

test.each([
  ['/code/shop', 'vscode://file/code/shop/'],
  ['/code/C# 100%?/店/', 'vscode://file/code/C%23%20100%25%3F/%E5%BA%97/'],
  ['c:\\code\\shop', 'vscode://file/c:/code/shop/'],
  ['\\\\server\\share', undefined],
  ['//server/share', undefined],
  ['/code/../etc', undefined],
  ['/code/\ud800', undefined],
  ['shop', undefined],
  [null, undefined],
])('VS Code opens %j with %s', (workspace, link) => {
  expect(projectLink({ client: 'vscode', workspace })).toBe(link);
});

test('a client that documents no such link gets none', () => {
  expect(projectLink({ client: 'cursor', workspace: '/code/shop' })).toBeUndefined();
});
