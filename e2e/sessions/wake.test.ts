import { expect, test } from 'vitest';
import { runningSession } from '../support/fixtures.ts';

test('an agent that asks to be woken gets no automatic message before then, even across kill -9', async () => {
  const { home, agent, token } = await runningSession({
    settings: { sessionAutoContinue: true, autoContinueDelayMs: 0 },
  });
  const askedAt = Date.now();
  const waiting = agent.wait(token, { prompt: 'CI is running', wakeInMinutes: '0.05' });
  await expect.poll(() => home.messages(token)).not.toEqual([]);
  await home.restartHub();
  expect((await waiting).text).toMatch(/^\[EVENT\].*asked to be woken/s);
  expect(Date.now() - askedAt).toBeGreaterThanOrEqual(3000);
});

test('a wake is a round, so it stops at the budget', async () => {
  const { home, agent, token } = await runningSession({ settings: { maxRounds: 1 } });
  expect((await agent.wait(token, { prompt: 'One', wakeInMinutes: 0.001 })).text).toMatch(/^\[EVENT\]/);
  void agent.wait(token, { prompt: 'Two', wakeInMinutes: 0.001 });
  expect((await home.until(token, ({ attention }) => attention)).attention.cause).toBe('rounds');
});
