import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { runningHome } from '../support/fixtures.ts';
import { scriptedAgent } from './rig/agent.ts';
import { testWith } from './rig/needs.ts';

const [FIRST, LAST] = ['The first of our own instructions.', 'The last of our own instructions.'];
const own = (bytes = 0) => `${FIRST}\n${'Keep it short.\n'.repeat(bytes / 15)}${LAST}\n`;
const FALLBACK = 'project_doc_fallback_filenames = ["CLAUDE.md"]\n';

/** Each is a client, what the project holds, and any more to do before the install. */
const PROJECTS = {
  'a 41 KB AGENTS.md': ['codex', { 'AGENTS.md': own(41_000) }],
  'an AGENTS.md that only just fits': ['codex', { 'AGENTS.md': own(32_600) }],
  'an override': ['codex', { 'AGENTS.md': 'Hidden.\n', 'AGENTS.override.md': own(41_000) }],
  'a fallback file': ['codex', { 'CLAUDE.md': own() }, { codexConfig: FALLBACK }],
  'a long AGENTS.md above the project': ['codex', { '../AGENTS.md': own(33_000), '../.git/HEAD': '' }],
  'a GEMINI.md that is a link': ['gemini', { 'AGENTS.md': own() }, { link: 'GEMINI.md' }],
  'a context file of another name': [
    'gemini',
    { 'AGENTS.md': own(), '.gemini/settings.json': '{"context": {"fileName": "AGENTS.md"}}' },
  ],
  'a context file that is missing': [
    'gemini',
    { 'B.md': own(), 'GEMINI.md': '@./B.md\n', '.gemini/settings.json': '{"context": {"fileName": "A.md"}}' },
  ],
  'a CLAUDE.md alone': ['opencode', { 'CLAUDE.md': own() }],
  'an AGENTS.md alone': ['claude', { 'AGENTS.md': own() }],
};

for (const [name, [client, files, { codexConfig, link } = {}]] of Object.entries(PROJECTS)) {
  testWith(
    [client],
    `${client} reads the rule and the project's own instructions, given ${name}`,
    async () => {
      const home = await runningHome();
      const agent = await scriptedAgent(client, () => undefined, { home: home.root });
      for (const [path, text] of Object.entries(files)) {
        mkdirSync(dirname(join(agent.project, path)), { recursive: true });
        writeFileSync(join(agent.project, path), text);
      }
      if (link) symlinkSync('AGENTS.md', join(agent.project, link));
      if (codexConfig) {
        const path = join(home.root, '.codex/config.toml');
        writeFileSync(path, codexConfig + readFileSync(path, 'utf8'));
      }

      expect(await home.run(['install', client, '--project', agent.project])).toMatchObject({ code: 0 });
      expect(await agent.run('Hello.')).toMatchObject({ code: 0 });

      const request = JSON.stringify(agent.turns[0].body);
      const wanted = [FIRST, LAST, 'I follow this chat', 'answer as usual without them'];
      expect(wanted.filter((words) => !request.includes(words))).toEqual([]);
    },
  );
}
