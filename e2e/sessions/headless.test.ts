import { expect, test } from 'vitest';
import { runningSession } from '../support/fixtures.ts';

const HEADLESS = { PCHAT_HEADLESS: '1' };

test('in a headless run the wait lets the agent go at once, and the stop hook does not call it back', async () => {
  const { home, agent } = await runningSession({ client: 'codex-mcp-client' });
  const chat = crypto.randomUUID();
  const token = await agent.select('Bound', {}, { threadId: chat });
  const input = JSON.stringify({ hook_event_name: 'Stop', session_id: chat, cwd: home.root });
  const onStop = async (env) => JSON.parse((await home.run(['hook', 'codex'], { input, env })).stdout);

  expect(await onStop(HEADLESS)).toEqual({});
  expect(await onStop({})).toMatchObject({ decision: 'block' });
  const headless = await home.connect({ env: HEADLESS });
  expect((await headless.wait(token, 'A report')).text).toMatch(/^\[RELEASED\] This is a headless run/);
});
