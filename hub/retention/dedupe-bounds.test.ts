import { expect, test } from 'vitest';
import { Loop } from '../sessions/loop.testing.ts';
import { openSeenEvents } from '../triggers/seen-events.ts';
import { DAY_MS } from './bounds.ts';

function fill(table, count, at) {
  for (let index = 0; index < count; index++) table.set(`old ${index}`, at);
}
const oldest = (table) => table.entries().next().value[0];

test('past 20,000 reply ids the oldest is forgotten', async () => {
  const { sessions, store, clock } = await Loop.start();
  const { token } = sessions.registry.create({ title: 'Ids' });
  const ids = store.uncheckedTable('replyIds');
  fill(ids, 19_999, clock.now());
  for (const id of ['a', 'b']) await sessions.replies.send({ token, id, text: id, source: 'script' });
  expect([ids.size, oldest(ids)]).toEqual([20_000, 'old 1']);
});

test.each([
  ['eventKeys', (name) => ({ key: [name], text: '' })],
  ['eventTexts', (name) => ({ text: name })],
])('past 100,000 %s the oldest is forgotten', async (name, eventOf) => {
  const { store, clock, disk } = await Loop.start();
  const memory = await openSeenEvents({ store, clock });
  const table = store.uncheckedTable(name);
  disk.manual = true;
  fill(table, 99_999, clock.now());
  for (const each of ['a', 'b']) memory.remember('trigger', eventOf(each));
  expect([table.size, oldest(table), memory.hasSeen('trigger', eventOf('a'))]).toEqual([
    100_000,
    'old 1',
    true,
  ]);
});

test('after the clock is set back a year, a key is still a duplicate and a text is not', async () => {
  const { store, clock } = await Loop.start();
  const memory = await openSeenEvents({ store, clock });
  const events = [{ key: ['delivery 1'], text: '' }, { text: 'deploy' }];
  for (const event of events) memory.remember('trigger', event);
  clock.jump(-365 * DAY_MS);
  expect(events.map((event) => memory.hasSeen('trigger', event))).toEqual([true, false]);
});
