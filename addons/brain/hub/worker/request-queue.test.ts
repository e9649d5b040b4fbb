import { setImmediate as settle } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { RequestQueue } from './request-queue.ts';

test('no more run than the cap, a waiting chat holds no slot, and the queue has a bound', async () => {
  const queue = new RequestQueue(2);
  const running = new Map();
  const take = (key, name) => queue.run(key, () => new Promise((resolve) => running.set(name, resolve)));
  for (const name of ['a1', 'a2', 'b1', 'c1']) take(name[0], name);
  await settle();
  expect([...running.keys()]).toEqual(['a1', 'b1']);

  for (let waiting = 2; waiting < 100; waiting++) take(undefined, waiting);
  await expect(take('d', 'd1')).rejects.toMatchObject({ status: 429 });

  running.get('b1')();
  await settle();
  expect([...running.keys()]).toEqual(['a1', 'b1', 'c1']);
});
