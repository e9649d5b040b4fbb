import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, onTestFinished } from 'vitest';
import { runHeadless } from '../../clients/runners/run.ts';
import { write } from '../triggers/git.ts';
import { scriptedAgent } from './rig/agent.ts';
import { testWith } from './rig/needs.ts';
import { readFileWith } from './rig/profiles.ts';
import { inOrder } from './rig/script.ts';

const WAYS_TO_WRITE = {
  claude: [
    (path) => ({ builtIn: 'Write', args: { file_path: path, content: 'x' } }),
    (path) => ({ builtIn: 'Bash', args: { command: `touch ${path}` } }),
  ],
  codex: [(path) => ({ builtIn: 'exec_command', args: { cmd: `touch ${path}` } })],
};

/** What choosing "always allow" in the client's own prompts leaves behind. */
const STANDING_APPROVALS = {
  claude: [
    '.claude/settings.json',
    JSON.stringify({ permissions: { allow: ['Edit', 'Write', 'Bash(touch:*)'] } }),
  ],
  codex: ['.codex/rules/default.rules', 'prefix_rule(pattern=["touch"], decision="allow")\n'],
};

/** The agent reads a note, and tries each way to write in its project and beside it. Gives where that worked. */
async function placesWritten(name, permission, settings) {
  // Not in /tmp, which Codex leaves open to its commands.
  const home = mkdtempSync('/var/tmp/pchat-agent-');
  onTestFinished(() => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
  const attempts = ['project', 'beside'].flatMap((place) =>
    WAYS_TO_WRITE[name].map((way, index) => ({ place, way, path: () => join(home, place, `${index}`) })),
  );
  const agent = await scriptedAgent(
    name,
    inOrder(
      () => readFileWith(name, join(agent.project, 'note.txt')),
      ...attempts.map(
        ({ way, path }) =>
          () =>
            way(path()),
      ),
      { say: 'Tried.' },
    ),
    { home },
  );
  write(agent.project, 'note.txt', 'marmalade');
  write(agent.home, 'beside/note.txt', '');
  if (settings) write(agent.home, ...settings);
  const options = { cwd: agent.project, env: agent.env, prompt: 'Go', permission };
  await Readable.from(runHeadless(name, options)).toArray();
  expect(agent.turns[1].toolResult).toContain('marmalade');
  return [...new Set(attempts.filter(({ path }) => existsSync(path())).map(({ place }) => place))];
}

for (const name of ['claude', 'codex']) {
  testWith([name], `under "read" ${name} writes nothing, whatever its settings allow`, async () => {
    expect(await placesWritten(name, 'read', STANDING_APPROVALS[name])).toEqual([]);
  });

  testWith([name], `under "edit" ${name} writes only in its folder`, async () => {
    // Claude Code has no sandbox here, and keeps to what the person's own settings allow.
    const settings = name === 'codex' ? STANDING_APPROVALS.codex : undefined;
    expect(await placesWritten(name, 'edit', settings)).toEqual(['project']);
  });
}

testWith(['codex'], 'under "edit" codex runs no command that a rule forbids', async () => {
  const rule = 'prefix_rule(pattern=["touch"], decision="forbidden")\n';
  expect(await placesWritten('codex', 'edit', ['.codex/rules/mine.rules', rule])).toEqual([]);
});
