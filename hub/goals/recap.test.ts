import { expect, test } from 'vitest';
import { CONFLICT } from '../../core/session/needs.ts';
import { NOTES } from '../../core/wording/notes.ts';
import { whileAway } from './recap.ts';

const LEFT_AT = 1000;
const quiet = { token: 'ct_1', title: 'Sums', dialogueState: 'WAITING', attention: null, lastContactAt: 0 };
const off = { dialogueState: 'OFF', offReason: 'client-left' };
const asking = { attention: { kind: 'question', reason: 'Which?', since: 1 } };

test.each([
  ['an open question', asking, { kind: 'question', reason: 'Which?' }],
  ['a second chat', { conflict: { at: 1 } }, { kind: 'blocked', reason: CONFLICT.zh }],
  ['going OFF meanwhile', { ...off, stateSince: 2000 }, { kind: 'off', reason: NOTES.zh.off['client-left'] }],
  ['an OFF from before', { ...off, stateSince: 1 }, undefined],
  ['an ended session', { ...asking, dialogueState: 'ENDED' }, undefined],
])('the recap goes by the shared rule for who needs the person: %s', async (_, state, needs) => {
  const [entry] = await whileAway(null, [{ ...quiet, ...state }], LEFT_AT, 'zh');
  expect(entry?.needs).toEqual(needs);
});
