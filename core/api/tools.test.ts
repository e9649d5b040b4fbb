import { expect, test } from 'vitest';
import { parseInput } from './parse.ts';
import { toolArguments } from './tools.ts';

test.each([
  [
    { 'pchat-token': ' ct_1 ', cursorTitle: 7 },
    { token: 'ct_1', title: '7' },
  ],
  [
    { token: 'ct_1', title: 'T', prompt: null, composerId: '' },
    { token: 'ct_1', title: 'T' },
  ],
  [
    { renewalOnly: 'True', newPlan: 0, renewal: '3' },
    { renewalOnly: true, newPlan: false },
  ],
  [
    { status: ' Completed', choice: 'MOVE' },
    { status: 'done', choice: 'move' },
  ],
  [{ options: '["Yes", "No"]' }, { options: ['Yes', 'No'] }],
  [{ options: [{ label: 'Yes' }, 2] }, { options: ['Yes', '2'] }],
  [{ checkpoint: '{"goal": "Ship", "files": "a.ts"}' }, { checkpoint: { goal: 'Ship', files: ['a.ts'] } }],
])('loose arguments %j are understood', (given, meant) => {
  expect(parseInput(toolArguments, given)).toEqual(meant);
});

test.each([
  [{ status: 'maybe' }, /^status must be one of .*"progress"/],
  [{ status: 'constructor' }, /^status must be one of /],
  [{ prompt: { text: 'x' } }, /^prompt must be text/],
  [{ renewalOnly: 'perhaps' }, /^renewalOnly must be true or false/],
])('arguments %j, whose meaning is not plain, are refused by name', (given, message) => {
  expect(() => parseInput(toolArguments, given)).toThrow(message);
});
