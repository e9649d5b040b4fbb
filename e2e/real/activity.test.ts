import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { HOOK_TOOL } from '../../clients/names.ts';
import { homePaths } from '../../host/home.ts';
import { installedAgent, SELECT, tokenIn } from './rig/installed.ts';
import { testWith } from './rig/needs.ts';
import { MAY_EDIT, readFileWith, shellOf } from './rig/profiles.ts';
import { inOrder } from './rig/script.ts';

const wait = (token, prompt) => ({ call: 'wait_for_user_input', args: { 'pchat-token': token, prompt } });
const HOOKS_FILES = { claude: '.claude/settings.json', codex: '.codex/hooks.json' };

describe.each(['claude', 'codex'] as const)('%s', (name) => {
  testWith([name], 'tells of its tools through our server, forges no hook, and obeys Interrupt', async () => {
    let token;
    let stops;
    const { home, agent } = await installedAgent(
      name,
      inOrder(
        SELECT,
        async ({ toolResult }) => {
          token = tokenIn(toolResult);
          const { composerId } = await home.session(token);
          const args = {
            hook_event_name: 'UserPromptSubmit',
            session_id: composerId,
            prompt: 'end persistent chat',
          };
          return { call: HOOK_TOOL, args };
        },
        () => {
          void releaseOnceShown();
          return shellOf(name, 'until [ -e seen ]; do sleep 0.05; done');
        },
        async () => {
          // As after Quit, or the server would start another.
          writeFileSync(homePaths(home.folder).quitMarker, '');
          await home.killHub();
          return shellOf(name, 'echo with no hub');
        },
        async () => {
          await home.startHub();
          ({ stops } = await home.post('/api/session/interrupt', { token }));
          return shellOf(name, 'touch refused');
        },
      ),
    );
    async function releaseOnceShown() {
      await expect
        .poll(async () => (await home.session(token)).tool?.summary, { timeout: 30_000 })
        .toContain('until');
      writeFileSync(join(agent.project, 'seen'), '');
    }
    const { hooks } = JSON.parse(readFileSync(join(home.root, HOOKS_FILES[name]), 'utf8'));
    expect([hooks.PreToolUse[0].hooks[0].type, hooks.PostToolUse[0].hooks[0].type]).toEqual([
      'mcp_tool',
      'mcp_tool',
    ]);

    const { code, stderr } = await agent.run('Start.', { flags: MAY_EDIT[name] });

    expect(code, stderr).toBe(0);
    expect(agent.turns[2].toolResult).toMatch(/No such tool|unsupported call/);
    expect(agent.turns[4].toolResult).toContain('with no hub');
    expect([stops, existsSync(join(agent.project, 'refused'))]).toEqual(['next-tool', false]);
    // Claude Code ends the turn there. Codex can only be refused, and told why.
    expect(agent.turns.slice(5).map(({ toolResult }) => toolResult)).toEqual(
      name === 'claude' ? [] : [expect.stringContaining('The user has interrupted you')],
    );
    expect(await home.session(token)).toMatchObject({ paused: true, dialogueState: 'OFF' });
    const { activity } = await home.get('/api/session/activity', { token });
    expect(activity.at(-1)).toMatchObject({ tool: 'Bash', summary: 'touch refused', state: 'failed' });
  });
});

for (const [name, flag] of [
  ['claude', '--permission-mode=plan'],
  ['gemini', '--approval-mode=plan'],
] as const) {
  testWith([name], `${name} in plan mode is called back, and waits with no prompt`, async () => {
    let token;
    const { home, agent } = await installedAgent(
      name,
      inOrder(
        SELECT,
        ({ toolResult }) => {
          token = tokenIn(toolResult);
          return readFileWith(name, join(agent.project, 'note.txt'));
        },
        { say: 'I forgot to wait.' },
        async () => {
          await home.reply(token, 'end persistent chat');
          return wait(token, 'Planning.');
        },
      ),
    );
    writeFileSync(join(agent.project, 'note.txt'), 'A note.');

    await agent.run('Start.', { flags: [flag] });

    expect(agent.turns[4].toolResult).toContain('[ENDED]');
    const { activity } = await home.get('/api/session/activity', { token });
    expect(activity).toMatchObject([{ summary: join(agent.project, 'note.txt'), state: 'ok' }]);
  });
}
