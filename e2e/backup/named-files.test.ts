import { spawnSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runningSession } from '../support/fixtures.ts';

test('an export that cannot be written whole leaves the earlier one, and nothing beside it', async () => {
  const { home, token } = await runningSession();
  const folder = home.makeFolder('exports');
  const file = join(folder, 'chat.md');
  writeFileSync(file, 'The earlier export');
  await home.reply(token, 'long '.repeat(5000));
  const command = [process.execPath, home.program, 'export', token, '-o', file];
  const { status } = spawnSync('sh', ['-c', 'ulimit -f 8; exec "$@"', 'sh', ...command], { env: home.env });
  expect([status, readFileSync(file, 'utf8'), readdirSync(folder)]).toEqual([
    1,
    'The earlier export',
    ['chat.md'],
  ]);
});

test('an export follows a link, keeps the mode of the file that it replaces, and can go to a device', async () => {
  const { home, token } = await runningSession();
  const [file, link] = ['chat.md', 'latest.md'].map((name) => join(home.root, name));
  writeFileSync(file, 'Earlier', { mode: 0o640 });
  symlinkSync(file, link);
  await home.reply(token, 'A walrus');
  for (const target of [link, '/dev/null'])
    expect((await home.run(['export', token, '-o', target])).code).toBe(0);
  expect([lstatSync(link).isSymbolicLink(), statSync(file).mode & 0o777]).toEqual([true, 0o640]);
  expect(readFileSync(file, 'utf8')).toContain('A walrus');
});
