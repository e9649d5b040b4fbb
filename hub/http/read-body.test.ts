import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzz, SEARCH } from '../../core/fuzz.testing.ts';
import { JsonBody } from './read-body.ts';

test('a body with images reads as JSON.parse reads it, wherever its chunks end', SEARCH, () => {
  const long = fc
    .constantFrom('QUJD', 'a/\n', '"\\', '\\', '字', '\u0001')
    .map((piece) => piece.repeat(70_000));
  const values = fc.array(fc.oneof(fc.jsonValue({ maxDepth: 2 }), long), { maxLength: 5 });
  return fuzz(fc.tuple(values, fc.integer({ min: 500, max: 200_000 })), ([value, size]) => {
    const bytes = Buffer.from(JSON.stringify(value));
    const body = new JsonBody({ hasImages: true });
    for (let at = 0; at < bytes.length; at += size) body.add(bytes.subarray(at, at + size));
    expect(JSON.stringify(body.value())).toBe(bytes.toString());
  });
});
