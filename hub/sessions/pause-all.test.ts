import { expect, test } from 'vitest';
import { Loop } from './loop.testing.ts';

/** Whether Resume all would take each session, after a restart with these fields stored. */
async function resumable(...stored) {
  const loop = await Loop.start();
  for (const fields of stored) {
    const row = loop.sessions.registry.create({ title: 'A chat' });
    loop.store.uncheckedTable('sessions').set(row.token, { ...row, ...fields });
  }
  await loop.store.saved();
  loop.crash();
  await loop.boot();
  return loop.sessions.registry.all().map(({ pausedWithAll }) => !!pausedWithAll);
}

test("stored pauses that do not say whose they are count as Pause all's, if every session has one", async () => {
  const [unmarked, single] = [{ paused: true }, { paused: true, pausedWithAll: false }];
  expect(await resumable(unmarked, unmarked)).toEqual([true, true]);
  expect(await resumable(unmarked, unmarked, {})).toEqual([false, false, false]);
  expect(await resumable(unmarked, single)).toEqual([false, false]);
  expect(await resumable(unmarked)).toEqual([false]);
});

test('sessions that were all paused singly stay so across a restart', async () => {
  const loop = await Loop.start();
  const { registry } = loop.sessions;
  for (const title of ['One', 'Two']) registry.create({ title, paused: true });
  const { token } = registry.create({ title: 'Three' });
  registry.change(token, ({ session }) => Object.assign(session, { paused: true }));
  await loop.store.saved();
  loop.crash();
  await loop.boot();
  expect(loop.sessions.registry.all().map(({ pausedWithAll }) => pausedWithAll)).toEqual([
    false,
    false,
    false,
  ]);
});
