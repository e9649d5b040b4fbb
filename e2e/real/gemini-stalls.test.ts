import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { installedAgent } from './rig/installed.ts';
import { testWith } from './rig/needs.ts';
import { PATIENCE, personAtHub, playing, report, requestNotes } from './rig/night.ts';
import { openTerminal } from './rig/terminal.ts';

const QUESTION = {
  ...{ question: 'Which database?', header: 'Database', type: 'choice' },
  options: ['SQLite', 'Postgres'].map((label) => ({ label, description: label })),
};

testWith(['gemini', 'tmux'], 'Gemini CLI reports each of its stalls', async () => {
  const night = playing(function* (token) {
    yield { builtIn: 'run_shell_command', args: { command: 'touch made.txt' } };
    yield { builtIn: 'ask_user', args: { questions: [QUESTION] } };
    yield { say: 'That is all.' };
    yield report(token, 'Called back.');
    for (;;) yield { fail: 400 };
  });
  const { home, agent } = await installedAgent('gemini', night.script);
  const terminal = await openTerminal(['gemini', '-i', 'Start.'], { cwd: agent.project, env: agent.env });
  const [person, token] = [personAtHub(home), await night.token];
  const session = () => home.session(token);
  const told = { token, canAnswer: false, clientLabel: 'Gemini CLI', workspace: agent.project };

  expect(await person.sees('touch made.txt')).toMatchObject({ ...told, kind: 'permission' });
  expect(await session()).toMatchObject({ attention: { kind: 'request' } });
  await terminal.shows('Allow once');
  expect(existsSync(join(agent.project, 'made.txt'))).toBe(false);
  await terminal.press('Enter');

  expect(await person.sees('Which database?')).toMatchObject({ ...told, kind: 'question' });
  expect((await home.get('/api/requests')).requests).toHaveLength(1);
  await terminal.shows('Postgres');
  await terminal.press('Enter');

  await expect.poll(session, PATIENCE).toMatchObject({ pendingWait: true, attention: null });
  expect(agent.turns.at(-1).heard).toContain('wait_for_user_input');
  expect(await requestNotes(home, token)).toEqual([
    expect.stringMatching(/^Answered in the client.*touch made.txt/),
    expect.stringMatching(/^Answered in the client.*Which database/),
  ]);

  await home.reply(token, 'Go on.');
  await expect.poll(session, PATIENCE).toMatchObject({
    failure: { text: expect.stringContaining('The script made this request fail') },
  });
});
