import { expect } from 'vitest';
import { AT_ONCE } from '../goals/goal.testing.ts';
import { FAILING_PROJECT, Project } from '../support/project.ts';
import { installedAgent, SELECT } from './rig/installed.ts';
import { testWith } from './rig/needs.ts';

const WAIT = { call: 'wait_for_user_input', args: { prompt: 'Ready.' } };
const costing = (input, reply) => ({ ...reply, usage: { input, output: 0 } });

/** A chat that joins, takes `steps` at 100 tokens each, and ends its turn for free. A subagent costs 7,000. */
async function meteredChat(name, steps) {
  const replies = [SELECT, ...steps];
  const script = async ({ heard }) => {
    if (heard.includes('EARLIER CHAT')) return costing(25_000, { say: 'That took long.' });
    if (/SUBTASK|Message Type: NEW_TASK/.test(heard)) {
      // Codex would sit out its time limit, waiting for a subagent that had answered already.
      await expect.poll(() => replies).toEqual([]);
      return costing(7000, { say: 'Found it.' });
    }
    return replies.length > 0 ? costing(100, replies.shift()) : costing(0, { say: 'Bye.' });
  };
  const { home, agent } = await installedAgent(name, script, AT_ONCE);
  const spent = async () => (await home.get('/api/state')).sessions[0].spent.tokens;
  return { agent, spent };
}

testWith(['codex'], "a forked Codex chat pays for its subagent, and not for its parent's past", async () => {
  const collaborate = (builtIn, args) => ({ builtIn, namespace: 'collaboration', args });
  const { agent, spent } = await meteredChat('codex', [
    collaborate('spawn_agent', { task_name: 'look', message: 'SUBTASK' }),
    collaborate('wait_agent', {}),
  ]);
  const [{ thread_id }] = (await agent.run('EARLIER CHAT')).events;

  await agent.run('Start.', { flags: ['fork', thread_id] });

  await expect.poll(spent).toBe(7300);
});

testWith(
  ['claude'],
  "Claude Code pays for a workflow's agents, and only once across a worktree",
  async () => {
    const script = "export const meta = { name: 'look', description: 'Look' }\nawait agent('SUB' + 'TASK')";
    const { agent, spent } = await meteredChat('claude', [
      WAIT,
      { builtIn: 'EnterWorktree', args: { name: 'fix' } },
      { builtIn: 'Workflow', args: { script } },
    ]);
    new Project(agent.project, FAILING_PROJECT).commit();

    await agent.run('Start.', { flags: ['--allowedTools=Workflow,EnterWorktree'] });

    await expect.poll(spent).toBe(7400);
  },
);
