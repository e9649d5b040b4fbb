// The stated limits on what the hub reads from the person's files and commands, each at its very edge.
import { mkdirSync, rmdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openConversations } from '../../addons/brain/hub/worker/conversations.ts';
import { MIB } from '../../core/fuzz.testing.ts';
import { parseMode } from '../../core/modes/parse-mode.ts';
import { readTextFile } from '../../host/text.ts';
import { runCommand } from '../../hub/goals/verifier.ts';
import { foldersIn } from '../../hub/panel/folders.ts';
import { plan } from '../retention/support.ts';
import { emptyHome, runningHome } from '../support/fixtures.ts';
import { Project } from '../support/project.ts';

const numbers = (count) => Array.from({ length: count }, (_, index) => 1000 + index);
const scratch = (files) => new Project(emptyHome().makeFolder('project'), files);

test('a mode has up to 20 steps of 4,000 characters', () => {
  const mode = (steps, chars) => parseMode(`## Step\n${'字'.repeat(chars)}\n`.repeat(steps), 'a.md', 'a');
  expect(mode(20, 4000).steps).toHaveLength(20);
  expect(() => mode(21, 1)).toThrow('over 20 steps');
  expect(() => mode(1, 4001)).toThrow('over 4000 characters');
});

test('a checklist, mode or playbook has up to 1 MiB', async () => {
  const project = scratch({ 'full.md': 'x'.repeat(MIB), 'over.md': 'x'.repeat(MIB + 1) });
  expect((await readTextFile(project.path('full.md'))).length).toBe(MIB);
  await expect(readTextFile(project.path('over.md'))).rejects.toThrow('1 MiB');
});

test("300 playbooks are read, the project's first", async () => {
  const home = await runningHome();
  const rules = numbers(300).map((name) => [`.cursor/rules/${name}.mdc`, `Rule ${name}`]);
  const { root } = new Project(home.makeFolder('project'), Object.fromEntries(rules));
  new Project(home.folder, { 'playbooks/mine.md': 'One too many' });
  const token = await plan(home, 'Many', { workspace: root });
  const { playbooks } = await home.get('/api/context', { token });
  expect(playbooks.map(({ name }) => Number(name)).sort()).toEqual(numbers(300));
});

test('500 folders are listed, and the answer says when there are more', async () => {
  const { root } = scratch();
  const listed = () => foldersIn(root).then(({ folders, hasMore }) => [folders.length, hasMore]);
  for (const name of numbers(501)) mkdirSync(join(root, `${name}`));
  expect(await listed()).toEqual([500, true]);
  rmdirSync(join(root, '1000'));
  expect(await listed()).toEqual([500, false]);
});

test("the last 256 KiB of a verifier's output are kept", async () => {
  const { root } = scratch({ 'print.js': `process.stdout.write('x'.repeat(${MIB}) + 'end')` });
  const place = { workspace: root, env: process.env, signal: new AbortController().signal };
  const { tail } = await runCommand(`"${process.execPath}" print.js`, 60_000, place);
  expect([tail.length, tail.slice(-4)]).toEqual([256 * 1024, 'xend']);
});

test('the brain keeps the 1,000 conversations that were used last', async () => {
  const chat = { agent: 'a', id: 'b', cwd: 'c', sendsHistory: true };
  const stored = JSON.stringify(numbers(1000).map((key) => [`${key}`, chat]));
  const path = scratch({ 'conversations.json': stored }).path('conversations.json');
  const before = await openConversations(path, console);
  for (const key of ['1000', 'new']) await before.remember(key, chat);
  const after = await openConversations(path, console);
  expect([after.size, ...['1000', '1001', 'new'].map((key) => after.get(key))]).toEqual([
    1000,
    chat,
    undefined,
    chat,
  ]);
});
