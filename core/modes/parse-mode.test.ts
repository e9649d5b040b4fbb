import { expect, test } from 'vitest';
import { parseMode } from './parse-mode.ts';

const read = (file) => parseMode(file, '/a.md', 'a');

test.each([
  '## Red\nFail.\n## Green\nPass.',
  '# TDD\n##Red ##\nFail.\n<!--\n## Old\n-->\n## Green\nPass.',
  '# TDD\n### Red\nFail.\n### Green\nPass.',
  'Red\n---\nFail.\n\nGreen\n---\nPass.',
  '  1. Fail.\n  2. Pass.',
  ' 9) Fail.\n10) Pass.',
  '一、Fail.\n二、Pass.',
  '• Fail.\n• Pass.',
])('%j has two steps', (file) => {
  expect(read(file).steps.map(({ text }) => text)).toEqual(['Fail.', 'Pass.']);
});

test('a fence hides a heading only if it is closed', () => {
  expect(read('## A\n```\n## code\n```\n## B\n```\n## C').steps.map(({ label }) => label)).toEqual([
    'A',
    'B',
    'C',
  ]);
});

test.each(['on_done: cycle', 'On-Done：Cycle', '  onDone: cycle', '"onDone": "cycle"'])(
  '%j is read',
  (field) => {
    expect(read(`---\n${field}\n----\n- a`).onDone).toBe('cycle');
  },
);

test.each([
  ['---\nonDone: cycle\n## a', 'between two lines'],
  ['+++\nonDone = "cycle"\n+++\n## a', 'front matter must be'],
  ['### Red\n- a\n- b\n### Green\n- c', 'both headings and lists'],
])('%j is refused', (file, cause) => {
  expect(() => read(file)).toThrow(cause);
});

test('front matter is read under a comment, and rules around a step are none', () => {
  expect(read('<!-- MIT -->\n---\nonDone: cycle\n---\n## a').onDone).toBe('cycle');
  expect(read('---\n## a\nOne.\n\n---\n## b').steps).toHaveLength(2);
});

test.each(['---\n# why\nonDone: cycle\n## a', '---\n{onDone: cycle}\n---\n## a'])(
  'the front matter of %j is not passed over',
  (text) => expect(() => read(text)).toThrow('front matter must be'),
);
