import { expect, test } from 'vitest';
import { sessionIn } from '../goals/goal.testing.ts';

test('an export has a message before the notes that came later, confirmed or not, and the queue last', async () => {
  const { home, token, report, setGoal } = await sessionIn();
  const exported = async () => {
    const { messages } = await home.get('/api/session/export', { token, format: 'json' });
    return messages.map(({ note, text, state }) => note ?? `${text}: ${state}`);
  };
  await home.reply(token, 'First');
  await home.reply(token, 'Second');
  await report();
  await setGoal();
  expect(await exported()).toEqual(['Report 1: delivered', 'First: sent', 'goal', 'Second: queued']);
  await report();
  expect((await exported()).slice(0, 4)).toEqual([
    'Report 1: delivered',
    'First: delivered',
    'goal',
    'Report 2: delivered',
  ]);
});
