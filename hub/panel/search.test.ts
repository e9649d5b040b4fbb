import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hasEveryWord, wordsOf } from '../../core/text/search.ts';
import { prefilterFor } from './search.ts';

const passes = (message, query) =>
  prefilterFor(wordsOf(query)).test(Buffer.from(JSON.stringify(message)).toString('latin1'));

test('lets through every message that a search would find', () => {
  const unit = fc.constantFrom(...'aAkKiI\u0130\u212aÉéЖж报价𠀀😀"\\/.(|\n\t\u0001 ', '\ud800');
  const texts = fc.array(fc.string({ unit, maxLength: 4 }), { minLength: 3, maxLength: 3 });
  const holds = ([before, query, after]) => {
    const text = before + query + after;
    fc.pre(hasEveryWord(text, wordsOf(query)));
    expect(passes({ text }, query)).toBe(true);
  };
  fc.assert(fc.property(texts, holds), { seed: 1, numRuns: 2000 });
});

test.each(['refund', '退款', 'the refund', 'a.d'])('holds back a message without %s', (query) => {
  expect(passes({ text: 'The quote and 报价' }, query)).toBe(false);
});

test('lets through a message whose text goes on in a file', () => {
  expect(passes({ text: 'The start', overflow: { file: 'all.txt', bytes: 40_000 } }, 'refund')).toBe(true);
});
