import { expect, test } from 'vitest';
import { needsOf, needsPerson, trackNewNeeds } from './needs.ts';

const session = (...fields) =>
  Object.assign({ token: 'ct_1', dialogueState: 'WAITING', stateSince: 30, attention: null }, ...fields);
const says = (kind, since = 10) => ({ attention: { kind, reason: 'Its words', since } });
const off = (offReason) => ({ dialogueState: 'OFF', offReason });
const conflict = { conflict: { at: 20 } };

test.each([
  ['waits', session(), []],
  ['works', session({ dialogueState: 'WORKING' }), []],
  ['is paused', session({ paused: true }), []],
  ['asks', session(says('question')), ['question 10']],
  ['is done', session(says('done')), ['done 10']],
  ['is blocked', session(says('blocked')), ['blocked 10']],
  ['has a conflict', session(conflict), ['blocked 20']],
  ...['silent', 'client-left', 'turn-ended', 'read-only-mode', 'idle-limit', undefined].map((reason) => [
    `is OFF (${reason})`,
    session(off(reason)),
    ['off 30'],
  ]),
  ...['not-started', 'stopped', 'released'].map((reason) => [`is OFF (${reason})`, session(off(reason)), []]),
  ['asked and was stopped', session(says('question'), off('stopped')), ['question 10']],
  ['has all three', session(says('done'), off('silent'), conflict), ['blocked 20', 'done 10', 'off 30']],
  ['has ended', session(says('question'), conflict, { dialogueState: 'ENDED' }), []],
  ['is archived', session(says('question'), off('silent'), { archived: true }), []],
])('what a session needs that %s', (_, given, expected) => {
  expect(needsOf(given).map(({ kind, since }) => `${kind} ${since}`)).toEqual(expected);
});

test("the reason is in the person's language, unless it is the agent's own words", () => {
  const needs = needsOf(session(conflict, says('question'), off('client-left')));
  expect(needs.map(({ reason }) => reason.zh)).toEqual([
    '另一个对话正在使用这个 token',
    'Its words',
    '客户端已关闭。',
  ]);
});

test('OFF counts until the person has looked, and a question until it is answered', () => {
  expect([29, 31].map((seenAt) => needsPerson(session(off('silent')), seenAt))).toEqual([true, false]);
  expect(needsPerson(session(says('question'), off('silent')), 31)).toBe(true);
});

test('each need is new once, and one from before the start never is', () => {
  const newNeed = trackNewNeeds();
  const story = [
    [session(says('done', 1)), undefined],
    [session(says('question')), 'question'],
    [session(says('question'), off('silent')), 'off'],
    [session(says('question')), undefined],
    [session(says('question', 40)), 'question'],
    [session(says('done'), { token: 'ct_2' }), 'done'],
  ];
  expect(story.map(([given]) => newNeed(given, 5)?.kind)).toEqual(story.map(([, kind]) => kind));
});
