import { expect, test } from 'vitest';
import { HOUR, MINUTE, started } from './loop.testing.ts';

const YEAR = 365 * 24 * HOUR;

async function restartAYearEarlier(loop) {
  loop.crash();
  loop.clock.jump(-YEAR);
  await loop.boot();
}

test('a wake comes after its minutes, though the clock was a year ahead when it was asked for', async () => {
  const { loop, token } = await started();
  await loop.next(token, { prompt: 'Later', wakeInMinutes: 30 }, 0);
  await restartAYearEarlier(loop);
  const wait = loop.wait(token, { renewalOnly: true });
  await loop.clock.advance(30 * MINUTE - 1);
  expect(wait.text).toBeUndefined();
  await loop.clock.advance(1);
  expect(wait.text).toMatch(/^\[EVENT\]/);
});

test('a silent agent still goes OFF, and its tokens count from the present', async () => {
  const { loop, token } = await started();
  await restartAYearEarlier(loop);
  expect(loop.view(token).spent.since).toBe(loop.clock.now());
  await loop.clock.advance(10 * MINUTE);
  expect(loop.view(token).badge).toBe('off');
});
