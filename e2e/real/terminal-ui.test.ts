import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { installedAgent, SELECT, skipFirstStart, tokenIn } from './rig/installed.ts';
import { testWith } from './rig/needs.ts';
import { openTerminal } from './rig/terminal.ts';

/** A terminal UI sends its first request without waiting for the MCP server, so this tries until it is there. */
async function selectAndWait({ toolResult, body }) {
  const isNamingTheChat = body.text?.format !== undefined;
  if (isNamingTheChat) return undefined;
  if (toolResult.includes('[USER_MESSAGE]')) return { fail: 429 };
  if (toolResult.includes('[SESSION]')) {
    return { call: 'wait_for_user_input', args: { 'pchat-token': tokenIn(toolResult), prompt: 'Ready.' } };
  }
  if (toolResult) await sleep(1000);
  return { ...SELECT, args: { cursorTitle: `Try ${Date.now()}` } };
}

async function untilWaiting(home) {
  const waiting = async () => (await home.get('/api/state')).sessions.find(({ pendingWait }) => pendingWait);
  await expect.poll(waiting, { timeout: 90_000 }).toBeDefined();
  return (await waiting()).token;
}

testWith(['claude', 'tmux'], "Claude Code's terminal UI gets a reply, and shows a rate limit", async () => {
  const { home, agent } = await installedAgent('claude', selectAndWait);
  await skipFirstStart(agent);
  await openTerminal(['claude', 'Start.'], { cwd: agent.project, env: agent.env });
  const token = await untilWaiting(home);
  const requests = agent.turns.length;

  await home.reply(token, 'Worth the wait');
  await expect.poll(() => agent.turns[requests]?.toolResult).toMatch(/^\[USER_MESSAGE\].*Worth the wait/s);
  // Only here can this be seen: a headless run exits without waiting for the hook that tells of it.
  await expect.poll(() => home.session(token)).toMatchObject({ failure: { kind: 'limit' } });
});

testWith(
  ['codex', 'tmux'],
  'Codex runs the hooks once they are trusted, and its Esc pauses the session',
  async () => {
    const { home, agent } = await installedAgent('codex', selectAndWait);
    const trust = async () => {
      const { checks } = JSON.parse((await home.run(['doctor', '--json'])).stdout);
      return checks.find(({ id }) => id === 'codex-trust').result;
    };
    const terminal = await openTerminal(['codex', '--no-daemon', 'Start.'], {
      cwd: agent.project,
      env: agent.env,
    });
    await terminal.shows('Trust all and continue');
    expect(await trust()).toBe('fail');

    await terminal.pressUntil('Down', '› 2. Trust all');
    await terminal.press('Enter');
    const token = await untilWaiting(home);
    expect(await trust()).toBe('pass');

    await terminal.press('Escape');
    await expect.poll(() => home.session(token)).toMatchObject({ paused: true, offReason: 'stopped' });
  },
);

testWith(
  ['gemini', 'tmux'],
  'Esc in Gemini CLI pauses the session, and a later message stays queued',
  async () => {
    const { home, agent } = await installedAgent('gemini', selectAndWait);
    const terminal = await openTerminal(['gemini', '-i', 'Start.'], { cwd: agent.project, env: agent.env });
    const token = await untilWaiting(home);
    const requests = agent.turns.length;

    await terminal.press('Escape');

    await expect.poll(() => home.session(token)).toMatchObject({ paused: true, offReason: 'stopped' });
    expect(await home.reply(token, 'Later')).toMatchObject({ queued: true });
    expect(agent.turns).toHaveLength(requests);
  },
);
