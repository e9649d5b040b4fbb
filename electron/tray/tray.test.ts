import { expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../../core/settings.ts';
import { asking, off, view } from '../state/session.testing.ts';
import { iconName, trayIconOf } from './icon.ts';
import { menuOf } from './menu.ts';

const menuWith = (sessions) =>
  menuOf({ sessions, requests: [], settings: DEFAULT_SETTINGS, language: 'zh', link: 'up' }, {});
const allIn = (items) => items.flatMap((item) => [item, ...allIn(item.submenu ?? [])]);
const longestIn = (items) => Math.max(items.length, ...items.map((item) => longestIn(item.submenu ?? [])));

test('with 100 sessions each is in the menu, no list is long, and the one that asks comes first', () => {
  const sessions = [...Array.from({ length: 99 }, () => view()), asking()];
  const menu = menuWith(sessions);
  const listed = allIn(menu).filter(({ id }) => /^ct_\w+$/.test(id));
  expect(listed).toHaveLength(100);
  expect(listed[0]).toMatchObject({ id: sessions[99].token, label: expect.stringContaining('[提问]') });
  expect(longestIn(menu)).toBeLessThanOrEqual(26);
});

test('with 5,000 sessions the menu stays the same size, and sends the person to the panel for the rest', () => {
  const items = allIn(menuWith(Array.from({ length: 5000 }, () => view())));
  expect(items.length).toBeLessThan(2500);
  expect(items.find(({ id }) => id === 'rest').label).toContain('4893');
});

test('ticks nothing for all when the sessions differ, and offers to repair only what the hub would', () => {
  const sessions = [
    view({ continueMode: 'turbo', sessionAutoContinue: false }),
    off('silent'),
    off('not-started'),
  ];
  const forAll = allIn(menuWith([...sessions, { ...off('silent'), paused: true }])).filter(({ id }) =>
    id?.startsWith('all/'),
  );
  expect(forAll.filter(({ checked }) => checked)).toEqual([]);
  expect(forAll.find(({ id }) => id === 'all/repair').label).toBe('修复 OFF 的对话（1）');
});

test('offers to resume all only when that would resume something', () => {
  const offered = (...sessions) =>
    menuWith(sessions)
      .filter(({ id, enabled }) => /pause|resume/.test(id) && enabled !== false)
      .map(({ id }) => id);
  expect(offered(view({ paused: true, pausedWithAll: true }), view())).toEqual(['all/pause', 'all/resume']);
  expect(offered(view({ paused: true }))).toEqual(['all/pause']);
  expect(offered()).toEqual(['all/pause']);
});

test('ticks a custom mode, and not the one whose place it takes', () => {
  const ticked = allIn(menuWith([view({ customMode: { name: 'TDD', steps: ['Red'] } })])).filter(
    ({ checked }) => checked,
  );
  expect(ticked.map(({ label }) => label)).toEqual(['自动续跑', 'TDD', '自动', '全部自动续跑']);
});

test.each([
  ['nothing', [], 'up', 'idle'],
  ['a session that continues by itself', [view()], 'up', 'running'],
  ['a paused one', [view({ paused: true })], 'up', 'idle'],
  ['one that is only kept alive', [view({ timedReplyIntervalMs: 30_000 })], 'up', 'idle'],
  ['a question, and a session that dropped', [view(), asking(), off('silent')], 'up', 'count-2'],
  ['one that the person stopped', [off('stopped')], 'up', 'idle'],
  ['one that dropped before the panel was last seen', [{ ...off('silent'), stateSince: 10 }], 'up', 'idle'],
  ['ten questions', Array.from({ length: 10 }, () => asking()), 'up', 'count-many'],
  ['a question with a broken link', [asking()], 'broken', 'broken'],
])('the icon for %s', (_, sessions, link, icon) => {
  expect(iconName(trayIconOf(sessions, link, 50), 'win32')).toBe(icon);
});
