import { Terminal } from '@xterm/headless';
import { expect, test } from 'vitest';
import { ignoreHugeCounts } from './text.ts';

test('a character is repeated three times, but not a hundred thousand', async () => {
  const screen = new Terminal({ allowProposedApi: true });
  ignoreHugeCounts(screen);
  await new Promise((resolve) => screen.write('a\x1b[3bc\x1b[100000bd', resolve));
  expect(screen.buffer.active.getLine(0).translateToString(true)).toBe('aaaacd');
});
