import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { readText } from './text.ts';

const TEXT = '- [ ] 修复 ✅\r\n';
const read = (bytes) => readText(Readable.from([...bytes].map((byte) => Buffer.of(byte))));

test.each([
  ['UTF-8', Buffer.from(TEXT)],
  ['UTF-8 with a mark', Buffer.from(`\uFEFF${TEXT}`)],
  ['UTF-16', Buffer.from(`\uFEFF${TEXT}`, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\uFEFF${TEXT}`, 'utf16le').swap16()],
])('text in %s reads the same', async (_, bytes) => {
  expect(await read(bytes)).toBe(TEXT);
});

test.each([
  ['GBK', Buffer.from('cdcbbfee', 'hex')],
  ['Windows-1252', Buffer.from('café au lait', 'latin1')],
  ['UTF-16 with no mark', Buffer.from('- [ ] refunds', 'utf16le')],
  ['UTF-32', Buffer.from('fffe000061000000', 'hex')],
  ['UTF-8 that is cut short', Buffer.from('退款').subarray(0, 5)],
])('text in %s is refused, with the cause', async (_, bytes) => {
  await expect(read(bytes)).rejects.toThrow(/encoding is not UTF-8/);
});

test('input that never ends is refused at the limit', async () => {
  async function* endless() {
    for (;;) yield Buffer.alloc(65_536, 'y');
  }
  await expect(readText(endless())).rejects.toThrow('over the limit of 1 MiB');
});
