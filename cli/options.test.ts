import { expect, test } from 'vitest';
import { count } from './options.ts';

test.each(['12', '      12', '12\r', '12.0'])('%j, as a script may compute it, is a count', (text) => {
  expect(count(text)).toBe(12);
});

test.each(['', '1.5', '-1', 'many'])('%j is no count', (text) => {
  expect(() => count(text)).toThrow('whole number');
});
