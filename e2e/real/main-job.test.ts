// The whole job, as a person sets it up: install, reply, walk away, and come back to a verified goal.
import { expect } from 'vitest';
import { AT_ONCE } from '../goals/goal.testing.ts';
import { FAILING_PROJECT, FIXED_SUM, Project } from '../support/project.ts';
import { installedAgent, SELECT, tokenIn } from './rig/installed.ts';
import { testWith } from './rig/needs.ts';
import { MAY_EDIT, shellOf, writing } from './rig/profiles.ts';
import { inOrder } from './rig/script.ts';

const wait = (prompt, status = 'progress') => ({ call: 'wait_for_user_input', args: { prompt, status } });

/** Starts a chat whose agent asks what to do and then takes `steps`. Resolves once it has asked. */
async function askingChat(name, steps, flags = MAY_EDIT[name]) {
  let joined;
  const selected = new Promise((resolve) => {
    joined = resolve;
  });
  const ask = ({ toolResult }) => {
    joined(tokenIn(toolResult));
    return wait('What shall I do?', 'question');
  };
  const { home, agent } = await installedAgent(name, inOrder(SELECT, ask, ...steps), AT_ONCE);
  const project = new Project(agent.project, FAILING_PROJECT).commit();
  const run = agent.run('Start.', { flags });
  const token = await selected;
  await home.until(token, ({ attention }) => attention?.kind === 'question');
  const pchat = async (command, ...args) => {
    const { code, stderr } = await home.run([command, token, ...args]);
    expect(code, stderr).toBe(0);
  };
  const needs = (kind) => home.until(token, ({ attention }) => attention?.kind === kind);
  return { home, agent, project, token, run, pchat, needs };
}

for (const name of ['claude', 'codex']) {
  testWith([name], `${name} gets a reply, continues by itself and completes a goal`, async () => {
    const { home, agent, token, run, pchat, needs } = await askingChat(name, [
      wait('I have read the code.'),
      wait('I have a plan.'),
      shellOf(name, writing('src/sum.js', FIXED_SUM)),
      wait('Fixed.', 'done'),
    ]);

    await pchat('goal', 'Make the tests pass');
    await pchat('reply', 'Fix the sum');
    await needs('done');

    const results = agent.turns.map(({ toolResult }) => toolResult);
    expect(results[2]).toMatch(/\[USER_MESSAGE\].*Fix the sum/s);
    expect(results[3]).toMatch(/\[AUTO_CONTINUE\].*Make the tests pass/s);
    expect(results[4]).toContain('[AUTO_CONTINUE]');
    expect((await home.get('/api/goal', { token })).goal).toMatchObject({ state: 'completed', attempts: 1 });
    await pchat('end');
    expect((await run).code).toBe(0);
  });
}

testWith(['claude'], 'Claude Code enters a worktree under a goal, and is verified there', async () => {
  const { home, project, token, pchat, needs } = await askingChat(
    'claude',
    [
      { builtIn: 'Bash', args: { command: 'cd src' } },
      { builtIn: 'EnterWorktree', args: { name: 'fix' } },
      shellOf('claude', writing('src/sum.js', FIXED_SUM)),
      wait('Fixed.', 'done'),
      wait('It is fixed.', 'done'),
    ],
    ['--allowedTools=Bash,EnterWorktree'],
  );
  const worktree = project.path('.claude/worktrees/fix');
  await pchat('goal', 'Make the tests pass');
  await pchat('reply', 'Fix it in a worktree');

  expect((await needs('blocked')).attention.reason).toContain(worktree);
  await home.post('/api/session/pause', { token, paused: false });
  await needs('done');

  const { goal } = await home.get('/api/goal', { token });
  expect(goal).toMatchObject({ state: 'completed', workspace: worktree });
  await pchat('end');
});
