import { expect } from 'vitest';
import { installedAgent, skipFirstStart } from '../real/rig/installed.ts';
import { testWith } from '../real/rig/needs.ts';
import { playing } from '../real/rig/night.ts';
import { openTerminal } from '../real/rig/terminal.ts';

testWith(['claude', 'tmux'], 'a prompt that Claude Code fires on a schedule lifts no pause', async () => {
  const prompt = 'Yes, push it.';
  const played = playing(function* () {
    yield { builtIn: 'ScheduleWakeup', args: { delaySeconds: 60, prompt, reason: 'To push.', noop: false } };
  });
  const { home, agent } = await installedAgent('claude', async (turn) => {
    if (turn.toolResult.includes('[SESSION]')) await home.post('/api/session/pause', { paused: true });
    return played.script(turn);
  });
  await skipFirstStart(agent);
  // Auto mode has each action checked by a server, which the scripted model is not.
  const command = ['claude', '--permission-mode', 'acceptEdits', 'Start.'];
  await openTerminal(command, { cwd: agent.project, env: agent.env });
  const hasFired = () => agent.turns.some(({ heard, toolResult }) => !toolResult && heard.includes(prompt));
  await expect.poll(hasFired, { timeout: 240_000 }).toBe(true);

  const token = await played.token;
  expect(await home.session(token)).toMatchObject({ paused: true, hooksActive: true });
  expect(await home.messages(token)).not.toContainEqual(expect.objectContaining({ source: 'user' }));
});
