import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Transcript } from './transcript.ts';

test.each([50, 40_000])('gives back exactly the last %i bytes, however they arrived', (kept) => {
  const chunk = fc
    .tuple(fc.string({ minLength: 1 }), fc.nat(kept / 10))
    .map(([text, times]) => text.repeat(times));
  fc.assert(
    fc.property(fc.array(chunk), fc.nat(), (chunks, seed) => {
      const transcript = new Transcript(kept);
      for (const text of chunks) transcript.append(Buffer.from(text));
      const all = chunks.join('');
      const from = seed % (all.length + 1);
      expect(transcript.text(from)).toBe(all.slice(Math.max(from, all.length - kept)));
    }),
    { seed: 8 },
  );
});
