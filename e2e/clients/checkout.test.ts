import { randomUUID } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { SUITE } from '../goals/goal.testing.ts';
import { runningHome } from '../support/fixtures.ts';
import { FAILING_PROJECT, FIXED_SUM, Project } from '../support/project.ts';

/** A Claude Code chat in a project with a package, whose hooks are fired from wherever its shell is. */
async function chatIn({ opened = undefined, isRepository = true, files = {} } = {}) {
  const home = await runningHome();
  const project = new Project(home.makeFolder('app'), {
    ...FAILING_PROJECT,
    'packages/api/a.js': '',
    ...files,
  });
  if (isRepository) project.commit();
  const env = opened === undefined ? {} : { CLAUDE_PROJECT_DIR: project.path(opened) };
  const session_id = randomUUID();
  const fire = (hook_event_name, cwd, fields = {}) =>
    home.run(['hook', 'claude'], {
      env,
      input: JSON.stringify({ session_id, hook_event_name, cwd, ...fields }),
    });
  const agent = await home.connect({ client: 'claude-code' });
  const chat = {
    home,
    project,
    fire,
    worksIn: (cwd) => fire('PostToolUse', cwd, { tool_name: 'Bash' }),
    workspace: async () => (await home.session(chat.token)).workspace,
    done: () => agent.wait(chat.token, { prompt: randomUUID(), status: 'done' }),
    async select(cwd) {
      const call = {
        tool_name: 'mcp__persistent-chat__select_conversation',
        tool_input: { cursorTitle: 'A' },
      };
      await fire('PreToolUse', cwd, call);
      chat.token = await agent.select('A');
    },
    addWorktree() {
      project.git('worktree', 'add', '--quiet', '.claude/worktrees/fix');
      return new Project(project.path('.claude/worktrees/fix'));
    },
  };
  return chat;
}

test.each([
  ['the checkout', {}, '.'],
  ['the package that the chat was opened in', { opened: 'packages' }, 'packages'],
  ['a plain folder', { opened: '.', isRepository: false }, '.'],
])('after a cd, the workspace is still %s', async (_, options, expected) => {
  const chat = await chatIn(options);
  await chat.select(chat.project.path('packages/api'));
  expect(await chat.workspace()).toBe(chat.project.path(expected));

  new Project(chat.project.path('vendor'), { 'b.js': '' }).commit();
  for (const cwd of [chat.project.path('vendor'), chat.home.root]) {
    await chat.worksIn(cwd);
    expect(await chat.workspace()).toBe(chat.project.path(expected));
  }
});

test('the workspace follows the agent into a worktree and back, and not its subagent', async () => {
  const chat = await chatIn({ opened: '.' });
  const worktree = chat.addWorktree();
  await chat.select(chat.project.root);
  await chat.fire('PostToolUse', worktree.root, { tool_name: 'Bash', agent_id: 'a1' });
  expect(await chat.workspace()).toBe(chat.project.root);

  await chat.worksIn(worktree.path('src'));
  expect(await chat.workspace()).toBe(worktree.root);
  await chat.home.restartHub();
  await chat.worksIn(chat.project.path('src'));
  expect(await chat.workspace()).toBe(chat.project.root);
});

describe('when the agent enters a worktree under a goal', () => {
  async function movedChat() {
    const chat = await chatIn({ opened: '.' });
    await chat.select(chat.project.root);
    const { home, token } = chat;
    const setGoal = (fields) => home.post('/api/goal', { token, text: 'Pass', verify: [SUITE], ...fields });
    await setGoal();
    const worktree = chat.addWorktree();
    await chat.worksIn(worktree.root);
    const goal = async () => (await home.get('/api/goal', { token })).goal;
    const resume = () => home.post('/api/session/pause', { token, paused: false });
    return { ...chat, worktree, goal, setGoal, resume };
  }

  test('the person is asked, and Resume verifies the worktree and not the first checkout', async () => {
    const { project, worktree, goal, resume, done } = await movedChat();
    project.write({ 'src/sum.js': FIXED_SUM });
    const verdict = done();
    expect(await goal()).toMatchObject({ state: 'blocked', reason: expect.stringContaining(worktree.root) });

    await resume();
    expect((await verdict).text).toMatch(/\[VERIFIER\]|\[AUTO_CONTINUE\]/);
    done();
    await expect.poll(goal).toMatchObject({ state: 'retrying', workspace: worktree.root });
    worktree.write({ 'src/sum.js': FIXED_SUM });
    done();
    await expect.poll(goal).toMatchObject({ state: 'completed' });
  });

  test.each(['Resume', 'a change of the goal'])('%s keeps the baseline', async (way) => {
    const { worktree, goal, setGoal, resume, done } = await movedChat();
    worktree.write({ 'test/sum.test.js': '' });
    await (way === 'Resume' ? resume() : setGoal({ maxRetries: 9 }));
    done().then(done, () => {});
    await expect
      .poll(goal)
      .toMatchObject({ state: 'blocked', reason: expect.stringContaining('sum.test.js') });
  });

  test('going back settles it', async () => {
    const { project, worksIn, goal } = await movedChat();
    await worksIn(project.root);
    expect(await goal()).toMatchObject({ state: 'triggered', workspace: project.root });
  });
});

test('a checklist is followed into the worktree', async () => {
  const chat = await chatIn({ opened: '.', files: { 'TODO.md': '- [ ] Add\n' } });
  await chat.select(chat.project.root);
  const { home, token } = chat;
  await home.run(['goal', token, '--checklist', chat.project.path('TODO.md')]);
  const worktree = chat.addWorktree().write({ 'TODO.md': '- [x] Add\n' });
  await chat.worksIn(worktree.root);
  const { checklist } = await home.get('/api/checklist', { token });
  expect(checklist).toMatchObject({ path: worktree.path('TODO.md'), done: 1 });
});
