import fc from 'fast-check';
import { expect, test } from 'vitest';
import { finishes, fuzz, SEARCH } from '../../../../core/fuzz.testing.ts';
import { png } from '../../../../e2e/support/images.ts';
import { imageAt } from './images.ts';

/** The starts of formats whose readers follow lengths that the file itself gives. */
const HEADS = [
  png(2, 2).toString('latin1'),
  '\xff\xd8\xff\xe0\0\x10JFIF\0\x01\x01\0\0\x01\0\x01\0\0\xff\xc0\0\x11\x08\0\x02\0\x02',
  'icns\0\0\0\x40ic07\0\0\0\x08ic08\0\0\0\0',
  '\0\0\0\x0cJXL \r\n\x87\n\0\0\0\x14ftypjxl \0\0\0\0jxl \0\0\0\0jxlp\0\0\0\0',
  '\0\0\0\x10ftypavif\0\0\0\0\0\0\0\x30meta\0\0\0\0\0\0\0\x24iprp\0\0\0\x1cipco\0\0\0\0ispe\0\0\0\0\0\0\0\x02\0\0\0\x02',
];

test('any bytes are an image of a kind that models take, or are none', SEARCH, () => {
  const edits = fc.array(fc.tuple(fc.noBias(fc.nat()), fc.constantFrom(0, 1, 8, 255)), { maxLength: 3 });
  return fuzz(fc.tuple(fc.constantFrom(...HEADS), edits), ([head, changes]) => {
    const bytes = Buffer.from(head.padEnd(100, '\0'), 'latin1');
    for (const [at, byte] of changes) bytes[at % head.length] = byte;
    const image = finishes(() => imageAt(`data:image/png;base64,${bytes.toString('base64')}`));
    expect(image?.extension ?? 'png').toMatch(/^(png|jpg)$/);
  });
});
