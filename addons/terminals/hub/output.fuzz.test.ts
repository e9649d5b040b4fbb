// A terminal's output, on its way from tmux or a pty to the text that an agent reads.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { chunksOf, cuts, fuzz, mutated, neverHangs, SEARCH } from '../../../core/fuzz.testing.ts';
import { TERMINAL_LIMITS } from '../core/api.ts';
import { withoutDecoration } from '../core/text.ts';
import { MarkScanner } from './marks.ts';
import { render } from './screen.ts';
import { TmuxReplies } from './tmux-control.ts';
import { Transcript } from './transcript.ts';

const OUTPUTS = [
  '\x1b]7770;start;ab;\x07\x1b[1;31m你好\x1b[0m\r\n\x1b]7770;end;ab;130\x1b\\\x1b]7770;prompt;;0\x07$ ',
  '\x1b]0;title\x07\x1bkname\x1b\\\x1b[?25l 10%\r\x1b[K100%\x1b[2A\x1b[3b\x1b[2S\x1b[?1049h🙂\b\x1b(B\r\n',
];
const CONTROL =
  '%begin 1 2 0\n%end 1 2 0\n%session-changed $1 a\n%output %1 a\\015\\134字\n%begin 3 4 1\nno\n%error 3 4 1\n%exit\n';
const output = mutated(...OUTPUTS).map((text) => Buffer.from(text));

function marksIn(chunks) {
  const [scanner, transcript] = [new MarkScanner(), new Transcript(40)];
  const marks = chunks.flatMap((chunk) => {
    const position = transcript.end;
    transcript.append(chunk);
    return scanner.scan(chunk, position);
  });
  return { marks, kept: transcript.text(0) };
}

function repliesIn(chunks) {
  const replies = new TmuxReplies();
  return chunks.flatMap((chunk) => [...replies.read(chunk, () => '%1')]);
}

const escaped = (byte) =>
  byte < 32 || byte === 92 ? [...Buffer.from(`\\${byte.toString(8).padStart(3, '0')}`)] : byte;
const outputLine = (pane, bytes) =>
  Buffer.from([...Buffer.from(`%output ${pane} `), ...[...bytes].flatMap(escaped), 10]);

describe('however it is cut', SEARCH, () => {
  test('output gives the same marks, and the same end is kept', () =>
    fuzz(fc.tuple(output, cuts), ([bytes, places]) => {
      const { marks, kept } = marksIn(chunksOf(bytes, places));
      expect([marks, kept]).toEqual([marksIn([bytes]).marks, bytes.subarray(-40).toString()]);
      for (const { from, kind } of marks)
        expect(bytes.toString('latin1', from)).toMatch(RegExp(`^.]7770;${kind};`));
    }));

  test("what tmux escaped comes back, in whole characters, with nothing of another pane's", () =>
    fuzz(fc.tuple(output, cuts, cuts), ([bytes, byTmux, byPipe]) => {
      const lines = chunksOf(bytes, byTmux).flatMap((part) => [
        outputLine('%1', part),
        outputLine('%12', part),
      ]);
      const replies = repliesIn(chunksOf(Buffer.concat(lines), byPipe));
      expect(replies.map((reply) => reply.bytes.toString()).join('')).toBe(bytes.toString());
    }));

  test('anything that tmux might say is read the same', () =>
    fuzz(fc.tuple(mutated(CONTROL), cuts), ([text, places]) => {
      expect(repliesIn(chunksOf(Buffer.from(text), places))).toEqual(repliesIn([Buffer.from(text)]));
    }));
});

describe('as text', SEARCH, () => {
  test('output holds no escape character', () =>
    fuzz(mutated(...OUTPUTS), async (raw) => expect(await render(raw, 80)).not.toContain('\x1b'), {
      runs: 60,
    }));

  test('long, repetitive output hangs none of its readers', () => {
    const read = (text) => [
      withoutDecoration(text),
      marksIn([Buffer.from(text)]),
      repliesIn([Buffer.from(`%output %1 ${text.replaceAll('\n', ' ')}\n`)]),
    ];
    return neverHangs(read, { samples: OUTPUTS, bytes: TERMINAL_LIMITS.keptBytes, runs: 1 });
  });

  test('nor does a spinner that only ever returns the cursor', () =>
    neverHangs((raw) => render(raw, 80), { samples: ['a\r\n'], known: [['', '\r', 'x']], runs: 0 }));

  test.each([...'bSTLMIZ'])('nor a count of two thousand million in ESC [ %s', async (final) => {
    expect(await render(`a\x1b[2000000000${final}\r\nend`, 80)).toMatch(/end$/);
  });
});
