import { expect, test } from 'vitest';
import { render } from './screen.ts';

test('a spinner leaves only its last frame', async () => {
  const frames = Array.from({ length: 3000 }, (_, index) => `\r\x1b[K${'|/-\\'[index % 4]} ${index}`);
  expect(await render(`${frames.join('')}\r\nbuilt\r\n`, 80)).toBe('\\ 2999\nbuilt');
});

test('long output with redraws keeps every line, and wrapped lines whole', async () => {
  const lines = Array.from({ length: 20_000 }, (_, index) => `${index} ${'宽a b'.repeat(index % 30)}.`);
  expect(await render(lines.map((line) => `..\r${line}\r\n`).join(''), 40)).toBe(lines.join('\n'));
});

test('tabs survive the colours of grep and tput', async () => {
  expect(await render('\x1b[31m\x1b[Ka\x1b[m\x1b[K\tb\x1b(B\x1b[m\x0f\r\n', 80)).toBe('a\tb');
  expect(await render('gone\r\x1b[K\r\nkept', 80)).toBe('\nkept');
});

test('a full-screen program that has left shows nothing of itself', async () => {
  expect(await render('before\r\n\x1b[?1049h\x1b[Hmenu\x1b[?1049lafter\r\n', 80)).toBe('before\nafter');
});
