import { expect, test } from 'vitest';
import { readStatus } from './turn.ts';

test.each([
  ['Fixed.', { prompt: 'Fixed.', status: 'done' }],
  ['Which?\r\n\r\n**Status:** Question.\r\n', { prompt: 'Which?', status: 'question' }],
  ['等 CI。\nSTATUS：wake 60', { prompt: '等 CI。', status: 'progress', wakeInMinutes: 60 }],
  ['STATUS: progress\nwas in the log', { prompt: 'STATUS: progress\nwas in the log', status: 'done' }],
])('%j is read by its last line alone', (said, report) => {
  expect(readStatus(said)).toEqual(report);
});
