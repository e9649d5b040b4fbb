import { expect, test } from 'vitest';
import { followWorkspace, normalizeWorkspace } from './workspace.ts';

test.each([
  ['/c%3A/code/我的%20项目', 'C:\\code\\我的 项目'],
  ['file:///c%3A/code/%E6%88%91%E7%9A%84%20%E9%A1%B9%E7%9B%AE', 'C:\\code\\我的 项目'],
  ['/c:/code/我的 项目/', 'C:\\code\\我的 项目'],
  ['C:\\code\\我的 项目', 'C:\\code\\我的 项目'],
  ['file://server/share/app', '\\\\server\\share\\app'],
  ['file:///srv/my%20app', '/srv/my app'],
  ['/srv/100%20done//./app/', '/srv/100%20done/app'],
  ['app', null],
  ['~/app', null],
  ['', null],
])('the workspace %j is %j', (given, expected) => {
  expect(normalizeWorkspace(given)).toBe(expected);
});

const WORKTREE = { now: '/app/.wt/fix', checkout: { main: '/app' } };

test.each([
  ['takes the first folder', null, { now: '/app' }, '/app'],
  ['enters a worktree', '/app', { last: '/app', ...WORKTREE }, '/app/.wt/fix'],
  ['stays in its package there', '/app/api', { last: '/app', ...WORKTREE }, '/app/.wt/fix/api'],
  ['comes back', '/app/.wt/fix/api', { last: '/app/.wt/fix', now: '/app' }, '/app/api'],
  ['is there already', '/app/.wt/fix', { last: '/app', ...WORKTREE }, '/app/.wt/fix'],
  ['is not led back by a stale name', '/app', { last: '/app/.wt/fix', ...WORKTREE }, '/app/.wt/fix'],
  ['goes to another repository', '/app/api', { last: '/app', now: '/lib' }, '/lib'],
  ['keeps a package that was named', '/app/api', { last: '/app', now: '/app' }, '/app/api'],
  ['keeps the root that was named', '/app', { last: '/app/api', now: '/app/api' }, '/app'],
  ['keeps a folder apart', '/application', { last: '/app', ...WORKTREE }, '/application'],
])('a workspace %s', (_, current, hooks, expected) => {
  expect(followWorkspace(current, hooks)).toBe(expected);
});
