import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratchMachine } from './machine.testing.ts';

const CONFIG = '.cursor/mcp.json';
const version = (number) => `{ "mcpServers": {}, "version": ${number} }\n`;

test.each([
  ['runs on', 1000],
  ['stands still', 0],
  ['is set back', -1000],
])("of a config's copies, the first and the latest 10 are kept, when the clock %s", async (_, stepMs) => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const machine = scratchMachine();
  let folder;
  for (let number = 0; number < 13; number++) {
    machine.write(CONFIG, version(number));
    const { backup } = (await machine.install(['cursor'])).changes.find(({ path }) =>
      path.endsWith('mcp.json'),
    );
    expect(readFileSync(backup, 'utf8')).toBe(version(number));
    folder = dirname(backup);
    if (number === 0) writeFileSync(join(folder, 'mine.bak'), 'mine');
    vi.setSystemTime(Date.now() + stepMs);
  }
  const copies = readdirSync(folder).filter((name) => name.endsWith('.bak'));
  expect(copies.sort().map((name) => readFileSync(join(folder, name), 'utf8'))).toEqual([
    ...[0, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12].map(version),
    'mine',
  ]);
  await machine.uninstall();
  expect(machine.read(CONFIG)).toBe(version(12));
});
