import { expect, test } from 'vitest';
import { nextTime, timesAsOf } from './timer.ts';

const at = Date.parse;

test('a schedule follows its time zone across a change of the clocks', () => {
  const daily = { type: 'timer', cron: '0 9 * * *', timeZone: 'America/New_York' };
  expect(nextTime(daily, { since: at('2030-03-09T00:00Z') })).toBe(at('2030-03-09T14:00Z'));
  expect(nextTime(daily, { since: 0, firedAt: at('2030-03-09T14:00Z') })).toBe(at('2030-03-10T13:00Z'));
});

test('after a late firing an interval skips what it missed, and keeps its beat', () => {
  expect(nextTime({ type: 'timer', everyMs: 1000 }, { since: 500, firedAt: 9700 })).toBe(10_500);
});

const HOUR = 3_600_000;
const NOW = at('2030-01-01T08:59:58Z');
const NINE = at('2030-01-01T09:00Z');
const DAILY = { cron: '0 9 * * *', timeZone: 'UTC' };

test.each([
  ['an hourly timer, by a year', { everyMs: HOUR }, { since: 0, firedAt: NOW + 8760 * HOUR }, NOW + HOUR],
  ['an hourly timer that was made then', { everyMs: HOUR }, { since: NOW + 8760 * HOUR }, NOW + HOUR],
  ['a daily one, by a year', DAILY, { since: 0, firedAt: NOW + 8760 * HOUR }, NINE],
  ['a daily one, by a day', DAILY, { since: 0, firedAt: NOW + 24 * HOUR }, NINE],
  ['a daily one, just after it fired', DAILY, { since: 0, firedAt: NINE }, NINE + 24 * HOUR],
  ['one for each minute, by an hour', { cron: '* * * * *' }, { since: 0, firedAt: NOW + HOUR }, NINE],
  ['a single one that fired too soon', { at: NINE }, { since: 0, firedAt: NOW + 8760 * HOUR }, NINE],
  ['a single one, just after it fired', { at: NINE }, { since: 0, firedAt: NINE }, undefined],
  ['a single one that was due', { at: NOW - HOUR }, { since: 0, firedAt: NOW + 8760 * HOUR }, undefined],
])('a clock set back neither silences nor repeats %s', (_, config, times, next) => {
  expect(nextTime(config, timesAsOf(NOW, config, times))).toBe(next);
});
