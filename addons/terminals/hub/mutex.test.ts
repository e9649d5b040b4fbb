import { expect, test } from 'vitest';
import { Mutex } from './mutex.ts';

const later = () => performance.now() + 60_000;

test('a caller who gave up holds nobody back, and a full line refuses at once', async () => {
  const mutex = new Mutex();
  const release = await mutex.acquire(later());
  expect(await mutex.acquire(performance.now())).toBeUndefined();
  const order = [];
  const waiting = Array.from({ length: 99 }, async (_, place) => {
    const end = await mutex.acquire(later());
    order.push(place);
    end();
  });
  expect(await mutex.acquire(later())).toBeUndefined();

  release();
  await Promise.all(waiting);
  expect(order).toEqual([...waiting.keys()]);
});
