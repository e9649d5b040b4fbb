import { expect, test } from 'vitest';
import { parseTime } from './fields.ts';

test.each([
  ['2090-01-31T09:00', 'Asia/Shanghai', '2090-01-31T01:00Z'],
  ['2090-07-01 09:00:30', 'America/New_York', '2090-07-01T13:00:30Z'],
  ['2090-01-31T09:00+02:00', 'Asia/Shanghai', '2090-01-31T07:00Z'],
  ['2090-01-31 09:00:00 +0800', undefined, '2090-01-31T01:00Z'],
  ['2090-01-31 09:00 GMT+8', 'America/New_York', '2090-01-31T01:00Z'],
  ['2090-01-31 09:00:00 UTC', undefined, '2090-01-31T09:00Z'],
  ['2090-01-31 09:00 PM', undefined, '2090-01-31T21:00'],
  ['2090-01-31 09:00 PM', 'Asia/Shanghai', '2090-01-31T13:00Z'],
  ['2090-01-31 12:30 am', 'Asia/Shanghai', '2090-01-30T16:30Z'],
  ['2090-01-31T09:00', undefined, '2090-01-31T09:00'],
])('%s in %s is %s', (text, zone, wanted) => {
  expect(parseTime(text, zone)).toBe(Date.parse(wanted));
});

test.each([
  ['2090-02-31T09:00', undefined, '2090-02-31'],
  ['2090-01-31T25:00', undefined, '25:00'],
  ['2020-01-31T09:00', 'Asia/Shanghai', 'future'],
  ['2090-01-31 09:00 sharp', undefined, 'such as'],
  ['2090-01-31 13:00 PM', 'Asia/Shanghai', 'such as'],
  ['tomorrow', undefined, 'such as'],
  ['2090-01-31T09:00', 'Mars/Olympus', 'Mars/Olympus'],
])('%s in %s is refused', (text, zone, cause) => {
  expect(() => parseTime(text, zone)).toThrow(cause);
});
