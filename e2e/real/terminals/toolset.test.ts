import { expect } from 'vitest';
import { runningHome } from '../../support/fixtures.ts';
import { scriptedAgent } from '../rig/agent.ts';
import { testWith } from '../rig/needs.ts';
import { inOrder } from '../rig/script.ts';

const server = 'persistent-chat-terminal';
const call = (tool, args) => ({ server, call: `terminal_${tool}`, args: { name: 'dev', ...args } });

testWith(['claude'], 'Claude Code uses a terminal, and finds it again in a later chat', async () => {
  const home = await runningHome({ env: { PCHAT_TERMINAL_BACKEND: 'pty' } });
  const script = inOrder(
    call('create'),
    call('exec', { cmd: 'kept=$((6 * 7)); pwd' }),
    { say: 'Opened.' },
    call('exec', { cmd: 'echo "答案 $kept"; (exit 3)' }),
    call('close'),
  );
  const agent = await scriptedAgent('claude', script, { home: home.root });
  expect(await home.run(['install', 'claude', '--toolset', 'terminal'])).toMatchObject({ code: 0 });
  // Installing approves only the chat tools. For a shell the person is asked.
  const flags = [`--allowedTools=mcp__${server}`];

  await agent.run('Open a terminal.', { flags });
  expect(agent.turns[2].toolResult).toContain(`{"exitCode":0,"running":false}\n${agent.project}`);
  await agent.run('What did you keep?', { flags });
  expect(agent.turns[4].toolResult).toContain('{"exitCode":3,"running":false}\n答案 42');
  expect((await home.get('/api/terminals')).terminals).toEqual([]);
});
