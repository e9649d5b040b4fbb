import { expect, test } from 'vitest';
import { collapseRounds } from './collapse.ts';

const KINDS = {
  u: { source: 'user' },
  a: { source: 'auto' },
  k: { source: 'keepalive' },
  r: { source: 'agent', status: 'progress' },
  q: { source: 'agent', status: 'question' },
  n: { source: 'system' },
};

/** One letter a message, with each collapsed group in brackets. */
function collapsed(letters, lastCollapsibleSeq) {
  const messages = [...letters].map((text, seq) => ({ ...KINDS[text], text, seq }));
  return collapseRounds(messages, lastCollapsibleSeq)
    .map((entry) => entry.message?.text ?? `[${entry.collapsed.map(({ text }) => text).join('')}]`)
    .join('');
}

test.each([
  ['one round stays open', 'urar', 'urar'],
  ['a run collapses up to its last report', 'urararar', 'ur[arara]r'],
  ['the round under way stays in view', 'urarara', 'ur[ara]ra'],
  ['a question is never collapsed', 'araraq', '[arara]q'],
  ['the person and notes break a run', 'ararurararnar', '[ara]rur[ara]rnar'],
  ['keep-alives collapse too', 'rkkk', 'r[kkk]'],
])('%s', (_, letters, expected) => {
  expect(collapsed(letters)).toBe(expected);
});

test('nothing new collapses while the person reads', () => {
  expect(collapsed('arararar', 3)).toBe('[ara]rarar');
});
