import { expect, test } from 'vitest';
import { EventBus } from '../events.ts';
import { FakeClock } from '../lib/clock.testing.ts';
import { Loop } from '../sessions/loop.testing.ts';
import { openSeenEvents } from '../triggers/seen-events.ts';
import { BOUNDS, DAY_MS } from './bounds.ts';
import { sweepAfterActivity } from './routes.ts';

test('an idle hub never sweeps, and a busy one does once an hour', async () => {
  const [clock, events] = [new FakeClock(), new EventBus()];
  let sweeps = 0;
  sweepAfterActivity({ clock, events }, () => sweeps++);
  await clock.advance(DAY_MS);
  expect(sweeps).toBe(0);
  for (let step = 0; step < 30; step++) {
    events.publish('changed', { topic: 'any' });
    await clock.advance(BOUNDS.sweepEveryMs / 10);
  }
  await clock.advance(DAY_MS);
  expect(sweeps).toBe(3);
});

test('rounds are counted for the last seven days', async () => {
  const { sessions, store, clock } = await Loop.start();
  const { token } = sessions.registry.create({ title: 'Daily' });
  for (let day = 1; day <= 10; day++) {
    clock.jump(DAY_MS);
    sessions.registry.change(token, (tx) => Object.assign(tx, { roundsToday: day }));
  }
  expect([...store.uncheckedTable('roundsByDay').values()]).toEqual([4, 5, 6, 7, 8, 9, 10]);
});

test('a reply id is free after a week, but not for good if the clock was ahead', async () => {
  const { sessions, clock } = await Loop.start();
  const { token } = sessions.registry.create({ title: 'Ids' });
  for (const id of ['a', 'b', 'c']) {
    await sessions.replies.send({ token, id, text: id, source: 'user' });
    clock.jump(4 * DAY_MS);
  }
  sessions.registry.change(token, ({ session }) => Object.assign(session, { queue: [] }));
  const known = () => ['a', 'b', 'c'].filter((id) => sessions.replies.knows({ token, id }));
  expect(known()).toEqual(['b', 'c']);
  clock.jump(-12 * DAY_MS);
  expect(known()).toEqual(['a', 'b', 'c']);
});

test("a trigger's memory is bounded by age and by count", async () => {
  const { store, clock } = await Loop.start();
  const memory = await openSeenEvents({ store, clock });
  const sizes = () =>
    ['eventKeys', 'eventTexts', 'eventSubjects'].map((name) => store.uncheckedTable(name).size);
  const see = (name) => {
    memory.remember('trigger', { key: [name], text: '' });
    memory.remember('trigger', { text: name });
    memory.setVersion('trigger', name, 'v1');
  };
  for (let index = 0; index < 10_010; index++) see(String(index));
  expect(sizes()).toEqual([10_010, 10_010, 10_000]);
  clock.jump(31 * DAY_MS);
  see('later');
  expect(sizes()).toEqual([1000, 1000, 1000]);
});
