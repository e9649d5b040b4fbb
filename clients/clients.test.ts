import { expect, test } from 'vitest';
import { RUN_AGENTS } from '../core/runs/run.ts';
import { CLIENTS } from './clients.ts';

test('the agents that a run can name are those that the clients describe, each by its command', async () => {
  const headless = CLIENTS.flatMap((client) => client.headless ?? []);
  expect(headless.map(({ agent }) => agent)).toEqual(RUN_AGENTS);
  for (const { agent, loadRunner } of headless) expect((await loadRunner()).commands[0]).toBe(agent);
});
