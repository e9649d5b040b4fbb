import { expect, test } from 'vitest';
import { Turns } from './turns.ts';

const later = () => performance.now() + 60_000;

test('a caller who gave up holds nobody back, and a full line refuses at once', async () => {
  const turns = new Turns();
  const release = await turns.take(later());
  expect(await turns.take(performance.now())).toBeUndefined();
  const order = [];
  const waiting = Array.from({ length: 99 }, async (_, place) => {
    const end = await turns.take(later());
    order.push(place);
    end();
  });
  expect(await turns.take(later())).toBeUndefined();

  release();
  await Promise.all(waiting);
  expect(order).toEqual([...waiting.keys()]);
});
