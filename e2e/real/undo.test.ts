import { existsSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { Project } from '../support/project.ts';
import { installedAgent, SELECT, tokenIn } from './rig/installed.ts';
import { testWith } from './rig/needs.ts';
import { MAY_EDIT, shellOf, writing } from './rig/profiles.ts';
import { inOrder } from './rig/script.ts';

testWith(
  ['claude'],
  'a folder that a shell command deletes in round 3 is shown, brought back, and told of',
  async () => {
    let token;
    const report = (prompt) => () => ({
      call: 'wait_for_user_input',
      args: { 'pchat-token': token, prompt },
    });
    const script = inOrder(
      SELECT,
      ({ toolResult }) => {
        token = tokenIn(toolResult);
        return report('Ready.')();
      },
      shellOf('claude', writing('one.txt', '1')),
      report('Round 1.'),
      shellOf('claude', writing('two.txt', '2')),
      report('Round 2.'),
      shellOf('claude', 'rm -r notes'),
      report('Round 3.'),
    );
    const { home, agent } = await installedAgent('claude', script);
    const project = new Project(agent.project, { 'notes/计划.md': 'Never committed.\n' });
    const run = agent.run('Start.', { flags: MAY_EDIT.claude });
    const untilReported = async (summary) => {
      for await (const { name, data } of home.events()) {
        const sessions = name === 'state' ? data.sessions : name === 'session' ? [data] : [];
        if (sessions.some((each) => each.summary === summary && each.pendingWait)) return;
      }
    };
    for (const summary of ['Ready.', 'Round 1.', 'Round 2.']) {
      await untilReported(summary);
      await home.reply(token, 'Go on.');
    }
    await untilReported('Round 3.');
    expect(existsSync(project.path('notes'))).toBe(false);

    const [second, third] = (await home.get('/api/changes', { token })).points.slice(-2);
    expect(
      (await home.get('/api/changes/diff', { token, from: second.id, to: third.id })).files,
    ).toMatchObject([
      { path: 'notes/计划.md', status: 'removed', patch: expect.stringContaining('-Never committed.') },
    ]);
    expect((await home.run(['undo', token])).stdout).toContain('notes/计划.md: brought back');
    expect(readFileSync(project.path('notes/计划.md'), 'utf8')).toBe('Never committed.\n');
    expect(existsSync(project.path('two.txt'))).toBe(true);

    await home.reply(token, 'Please keep my notes.');
    await home.until(token, ({ pendingWait }) => !pendingWait);
    await home.post('/api/session/end', { token });
    await run;
    expect(agent.turns[8].toolResult).toMatch(/notes\/计划.md: brought back.*keep my notes/s);
  },
);
