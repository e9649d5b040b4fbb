import { expect, test } from 'vitest';
import { measure } from './commands.ts';

test('a floor whose pattern would run for hours finds no number, and holds up nothing for long', async () => {
  const floors = [{ pattern: '^(?:\\w+\\s?)+: (\\d+)$' }, { pattern: '(\\d+) passed' }];
  const { values } = await measure({ floors }, [{ tail: `${'a'.repeat(60)}!\n7 passed` }], {});
  expect(values).toEqual([null, 7]);
});
