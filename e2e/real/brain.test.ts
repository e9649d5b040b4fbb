import { execFileSync } from 'node:child_process';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { isAlive, piecesOf } from '../brain/brain.ts';
import { runningBrain } from '../brain/fixtures.ts';
import { emptyHome } from '../support/fixtures.ts';
import { png } from '../support/images.ts';
import { scriptedAgent } from './rig/agent.ts';
import { testWith } from './rig/needs.ts';
import { readFileWith } from './rig/profiles.ts';
import { inOrder } from './rig/script.ts';

function descendantsOf(root) {
  const rows = String(execFileSync('ps', ['-A', '-o', 'pid=,ppid=']))
    .trim()
    .split('\n');
  const pairs = rows.map((row) => row.trim().split(/\s+/).map(Number));
  const below = (parent) => pairs.flatMap(([pid, ppid]) => (ppid === parent ? [pid, ...below(pid)] : []));
  return below(root);
}

for (const name of ['claude', 'codex']) {
  testWith(
    [name],
    `the openai client streams, resumes and cancels through the brain, over ${name}`,
    async () => {
      const home = emptyHome();
      const note = join(home.makeFolder('project'), 'note.txt');
      writeFileSync(note, 'marmalade');
      const script = inOrder(
        readFileWith(name, note),
        { say: 'Read.' },
        { say: 'Again.' },
        () => new Promise(() => {}),
        { say: 'Back.' },
      );
      const agent = await scriptedAgent(name, script, { home: home.root });
      const settings = { agent: name, workspace: agent.project, passEnv: ['SCRIPTED_MODEL_KEY'] };
      const brain = await runningBrain({ home, settings, env: agent.env });
      const chat = { prompt_cache_key: 'one chat' };

      expect((await brain.openai.models.list()).data.length).toBeGreaterThan(2);
      expect((await piecesOf(brain.stream('Read the note.', chat))).join('')).toBe('Read.');
      expect((await home.run(['brain', 'log'])).stdout).toContain('tool:done');

      // Only the CLI's own record of the first turn holds what the tool read.
      expect(await brain.create('And now?', chat)).toMatchObject({
        choices: [{ message: { content: 'Again.' } }],
        usage: { prompt_tokens: 100, completion_tokens: 10 },
      });
      expect(JSON.stringify(agent.turns[2].body)).toContain('marmalade');

      const leave = new AbortController();
      const cancelled = piecesOf(brain.stream('Think for ever.', chat, { signal: leave.signal })).catch(
        () => [],
      );
      await expect.poll(() => agent.turns.length).toBe(4);
      const [, ...agentProcesses] = descendantsOf(brain.server.pid);
      expect(agentProcesses).not.toEqual([]);
      leave.abort();
      expect(await cancelled).toEqual([]);
      await expect.poll(() => agentProcesses.filter(isAlive)).toEqual([]);

      expect(await brain.ask('Still there?', chat)).toBe('Back.');
      expect(JSON.stringify(agent.turns[4].body)).toContain('marmalade');
    },
  );

  testWith([name], `an image reaches the model through the brain and ${name}, also on a resume`, async () => {
    const home = emptyHome();
    // Codex attaches an image by itself, and Claude Code's model opens the file.
    const script = ({ heard }) => {
      const path = name === 'claude' && /^\/\S+image-1\.png$/m.exec(heard)?.[0];
      return path ? readFileWith(name, path) : { say: 'Seen.' };
    };
    const agent = await scriptedAgent(name, script, { home: home.root });
    const settings = { agent: name, workspace: agent.project, passEnv: ['SCRIPTED_MODEL_KEY'] };
    const brain = await runningBrain({ home, settings, env: agent.env });

    for (const count of [1, 2]) {
      const url = `data:image/png;base64,${png(40 * count, 30).toString('base64')}`;
      const content = [{ type: 'image_url', image_url: { url } }];
      expect(await brain.ask([{ role: 'user', content }], { prompt_cache_key: 'one chat' })).toBe('Seen.');
      expect(JSON.stringify(agent.turns.at(-1).body).match(/iVBORw0KGgo/g)).toHaveLength(count);
    }
    await expect.poll(() => readdirSync(join(home.folder, 'brain', 'images'))).toEqual([]);
  });
}
