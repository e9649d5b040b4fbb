import fc from 'fast-check';
import { expect, test } from 'vitest';
import { visibleCommand, visibleText } from './visible.ts';

test('what would act on a terminal is spelled out, and ordinary text is left alone', () => {
  expect(visibleText('\x1b]0;x\x07 \x9b2J a\rb \u202e')).toBe(
    '\\u001b]0;x\\u0007 \\u009b2J a\\u000db \\u202e',
  );
  const text = '好\tשלום\u200f 👩\u200d💻\r\n\n';
  expect(visibleText(text)).toBe(text);
});

test('in a command, so is all that cannot be seen', () => {
  expect(visibleCommand('npm\u00a0test\u200b \u200f\u2066#\u{e0041}\r\n测试')).toBe(
    'npm\\u00a0test\\u200b \\u200f\\u2066#\\udb40\\udc41\\u000d\n测试',
  );
});

test('JSON reads the same afterwards', () => {
  const text = fc.string({ unit: fc.constantFrom('\\', '"', 'u', '\x7f', '\x9b', '\u202e', '\r', '\n') });
  const property = fc.property(text, (value) => JSON.parse(visibleText(JSON.stringify(value))) === value);
  fc.assert(property, { seed: 1 });
});
