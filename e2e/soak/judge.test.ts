import { expect, test } from 'vitest';
import { countAbandonedReports, judge } from './judge.ts';

const sent = (id, fields) => ({ id, text: id, images: '', steer: false, acknowledgedAt: 1, ...fields });
const read = (id, fields) => ({ id, text: id, images: '', repeat: false, calledAt: 2, ...fields });
const stored = (id, fields) => ({ id, source: 'user', text: id, state: 'delivered', ...fields });
const report = (text, fields) => ({ text, times: 1, acknowledged: true, ...fields });
const kept = (text) => stored(text, { source: 'agent' });

const [A, B] = [sent('a'), sent('b')];
const READ = [read('a'), read('b')];
const STORED = [stored('a'), stored('b')];
const REFUSED = sent('c', { acknowledgedAt: undefined });
const STEER = sent('b', { steer: true });

/** The kinds of violation in a session where two messages went well, but for `change`. */
function verdict(change) {
  const ledger = { name: 's', sent: [A, B], read: READ, stored: STORED, reports: [] };
  return judge([{ ...ledger, ...change }]).map(({ kind }) => kind);
}

test.each([
  ['a clean run', {}],
  ['a marked repeat', { read: [read('a'), read('a', { repeat: true }), read('b')] }],
  ['a refused message that never shows', { sent: [A, REFUSED, B] }],
  ['steering that overtakes', { sent: [A, STEER], read: READ.toReversed(), stored: STORED.toReversed() }],
  ['steering that came after the call', { sent: [A, { ...STEER, acknowledgedAt: 3 }] }],
  ['a report whose call failed', { reports: [report('r', { acknowledged: false })] }],
  [
    'a report made twice',
    { reports: [report('r', { times: 2 })], stored: [...STORED, kept('r'), kept('r')] },
  ],
])('passes %s', (_, change) => expect(verdict(change)).toEqual([]));

test.each([
  ['lost', { read: [read('b')] }],
  ['misrouted', { read: [...READ, read('x')] }],
  ['doubled', { read: [...READ, read('b')] }],
  ['altered', { read: [read('a', { text: 'other' }), read('b')] }],
  ['altered', { read: [read('a', { images: 'other' }), read('b')] }],
  ['reordered', { read: READ.toReversed() }],
  ['reordered', { sent: [A, STEER] }],
  ['reordered', { sent: [sent('a', { steer: true }), B], read: READ.toReversed() }],
  ['reordered', { sent: [sent('a', { steer: true }), STEER], read: READ.toReversed() }],
  ['refused but read', { sent: [A, B, REFUSED], read: [...READ, read('c')] }],
  ['refused but stored', { sent: [A, B, REFUSED], stored: [...STORED, stored('c')] }],
  ['history', { stored: [stored('a')] }],
  ['history', { stored: [...STORED, stored('b')] }],
  ['history', { stored: [...STORED, stored('x')] }],
  ['history', { stored: STORED.toReversed() }],
  ['history', { stored: [stored('a'), stored('b', { text: 'other' })] }],
  ['history', { stored: [stored('a'), stored('b', { state: 'queued' })] }],
  ['report lost', { reports: [report('r')] }],
  ['report doubled', { reports: [report('r')], stored: [...STORED, kept('r'), kept('r')] }],
  ['report reordered', { reports: [report('r'), report('s')], stored: [...STORED, kept('s'), kept('r')] }],
  ['report misrouted', { stored: [...STORED, kept('r')] }],
])('finds %s (case %#)', (kind, change) => expect(verdict(change)).toEqual([kind]));

test('counts what it excuses', () => {
  const reports = [report('r', { acknowledged: false }), report('s')];
  const ledger = { reports, stored: [kept('s')] };
  expect(countAbandonedReports([ledger])).toBe(1);
});
