import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { brainPaths } from '../../addons/brain/hub/paths.ts';
import { takeInventory } from '../../cli/setup/own-files.ts';
import { homePaths } from '../../host/home.ts';
import { emptyHome, runningSession } from '../support/fixtures.ts';

const THEIRS = [
  'app/index.js',
  'attachments/invoice.pdf',
  'bin/tool',
  'brain/notes.md',
  'data/customers.csv',
  'data/history/2024.jsonl',
  'install/setup.sh',
  'logs/app.log',
  'notes.txt',
  'playbooks/mine.md',
  'secrets/prod.env',
  'snapshots/monday/x',
  'terminals/layout.json',
];

function put(folder, paths, textOf = () => '{"mine": true}') {
  for (const path of paths) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), textOf(path));
  }
}

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((path) => statSync(join(folder, path)).isFile())
    .map((path) => path.replaceAll('\\', '/'))
    .sort();

test('a purge lists what goes, and changes nothing until it is confirmed', async () => {
  const { home, token } = await runningSession();
  await home.run(['install', 'gemini']);
  const settings = join(home.root, '.gemini/settings.json');

  const dryRun = await home.run(['uninstall', '--purge', '--dry-run']);
  expect(dryRun).toMatchObject({ code: 0, stdout: expect.stringMatching(/data\/.*every chat/) });
  const { purge } = JSON.parse((await home.run(['uninstall', '--purge', '--dry-run', '--json'])).stdout);
  expect(purge.deleted).toContain('hub.key');
  const unasked = await home.run(['uninstall', '--purge']);
  expect(unasked).toMatchObject({ code: 2, stderr: expect.stringMatching(/every chat[\s\S]*--yes/) });

  expect(existsSync(settings)).toBe(true);
  expect((await home.get('/api/state')).sessions).toMatchObject([{ token }]);
  expect(await home.run(['uninstall', '--purge', '--yes'])).toMatchObject({ code: 0 });
  expect([existsSync(settings), existsSync(home.folder)]).toEqual([false, false]);
});

test('naming a client that was never installed deletes no chat unasked', async () => {
  const { home, token } = await runningSession();
  expect(await home.run(['uninstall', 'cursor', '--purge'])).toMatchObject({ code: 2 });
  expect((await home.get('/api/state')).sessions).toMatchObject([{ token }]);
});

test("data goes once no client needs it, and the person's files among ours stay", async () => {
  const { home, token } = await runningSession();
  await home.run(['install', 'cursor', 'gemini']);
  await home.reply(token, 'Long. '.repeat(6000));
  await home.post('/api/triggers', {
    name: 'a',
    source: { type: 'webhook', secret: 's'.repeat(32) },
    target: { token },
  });
  await home.run(['brain', 'key']);
  await home.run(['open', '--json']);
  await home.run(['backup', join(home.root, 'saved.zip')]);
  expect(await home.run(['restore', join(home.root, 'saved.zip'), '--force'])).toMatchObject({ code: 0 });
  put(home.folder, THEIRS);

  for (const flag of ['--dry-run', '--yes'])
    expect(await home.run(['uninstall', 'cursor', '--purge', flag])).toMatchObject({ code: 1 });
  expect(await home.run(['uninstall'])).toMatchObject({ code: 0 });
  expect(filesIn(home.folder)).toContain('data/state.json');

  const { code, stdout } = await home.run(['uninstall', '--purge', '--yes']);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/Left alone there: .*data\/customers.csv/)]);
  expect(filesIn(home.folder)).toEqual(THEIRS);
});

test('a folder that we never used loses nothing, even to a name like ours', async () => {
  const home = emptyHome();
  const alike = [
    'hub.json',
    'hub.key',
    'data/state.json',
    'logs/hub.log',
    'bin/pchat',
    'brain/settings.json',
  ];
  const theirs = [
    ...THEIRS,
    ...alike,
    'locks/1',
    'app/Cache/x',
    'app/desktop.json',
    'app/Preferences',
  ].sort();
  put(home.folder, theirs, () => '{"port": 80}');
  const { code, stdout } = await home.run(['uninstall', '--purge', '--yes']);
  expect([code, stdout]).toEqual([0, expect.stringContaining('no data of ours')]);
  expect(filesIn(home.folder)).toEqual(theirs);
});

test('what an MCP server kept goes, on a machine where no hub ever ran', async () => {
  const home = emptyHome();
  put(home.folder, [`attachments/received/${'a'.repeat(24)}.txt`, 'unheard-reports/1-0000000001-a.json']);
  await home.run(['uninstall', '--purge', '--yes']);
  expect(existsSync(home.folder)).toBe(false);
});

test("the purge knows every place in the home but the agent's own workspace", async () => {
  const home = emptyHome();
  const { workspace: _, ...brain } = brainPaths(home.folder);
  const { appData, ...hub } = homePaths(home.folder);
  put(home.folder, ['bin/pchat'], () => '# Starts Persistent Chat');
  put(home.folder, ['hub.key', 'hub.json'], () => '1'.repeat(64));
  put(appData, ['desktop.json'], () => '{"bounds": {}}');
  for (const path of [...Object.values(hub), ...Object.values(brain)])
    if (!existsSync(path)) mkdirSync(path, { recursive: true });
  expect((await takeInventory(home.folder)).others).toEqual([]);
});

const FROZEN = join(import.meta.dirname, '../retention/homes');

test.each(readdirSync(FROZEN))('of the home %s, only what the person wrote is left', async (name) => {
  const home = emptyHome();
  const files = JSON.parse(readFileSync(join(FROZEN, name, 'files.json'), 'utf8'));
  const paths = Object.keys(files).flatMap((path) => /^pchat-home\/(.*)/.exec(path)?.[1] ?? []);
  put(home.folder, paths, (path) => String(files[`pchat-home/${path}`]));
  await home.run(['uninstall', '--purge', '--yes']);
  expect(filesIn(home.folder)).toEqual(paths.filter((path) => /^(modes|playbooks)\//.test(path)).sort());
});
