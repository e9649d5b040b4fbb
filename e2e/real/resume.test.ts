import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { emptyHome } from '../support/fixtures.ts';
import { scriptedAgent } from './rig/agent.ts';
import { testWith } from './rig/needs.ts';
import { readFileWith } from './rig/profiles.ts';
import { inOrder } from './rig/script.ts';

for (const name of ['claude', 'codex']) {
  testWith(
    [name],
    `an OFF ${name} conversation goes on headless, with its history and its queue`,
    async () => {
      const home = emptyHome();
      let token;
      const script = inOrder(
        () => ({ call: 'select_conversation', args: { cursorTitle: 'Jam', workspace: agent.project } }),
        async ({ toolResult }) => {
          [token] = /ct_\w{8}/.exec(toolResult);
          await home.post('/api/session/pause', { token, paused: true });
          return { say: 'Leaving.' };
        },
        () => readFileWith(name, join(agent.project, 'jar.txt')),
        { say: 'Back again.\nSTATUS: done' },
      );
      const agent = await scriptedAgent(name, script, { home: home.root });
      writeFileSync(join(agent.project, 'jar.txt'), 'Empty.');
      Object.assign(home.env, agent.env);
      await home.run(['install', name]);
      await home.startHub();
      await agent.run('Remember marmalade.', { env: home.env });
      await home.until(token, ({ dialogueState }) => dialogueState === 'OFF');
      await home.reply(token, 'What was the word?');

      const unknown = await home.run(['run', 'resume', token, '--env', 'NOT_SET']);
      expect(unknown).toMatchObject({ code: 1, stderr: expect.stringContaining('without NOT_SET') });
      const grant = name === 'codex' ? ['--env', 'SCRIPTED_MODEL_KEY'] : [];
      const resumed = await home.run(['run', 'resume', token, '--wait', ...grant]);

      expect(resumed, resumed.stderr).toMatchObject({
        code: 0,
        stdout: expect.stringContaining('Back again.'),
      });
      expect(agent.turns).toHaveLength(4);
      // From its output, and not from the installed hooks as well.
      expect((await home.get('/api/session/activity', { token })).activity).toMatchObject([
        { summary: expect.stringContaining('jar.txt') },
      ]);
      expect(agent.turns[2].heard).toContain('What was the word?');
      expect(JSON.stringify(agent.turns[2].body)).toContain('marmalade');
    },
  );
}
