import { expect, test } from 'vitest';
import { MarkScanner } from './marks.ts';

test('finds each mark once, wherever the stream is cut, and none in an echo', () => {
  const stream = Buffer.from('\\033]7770;end;ab;0\\007\x1b]7770;start;ab;\x07你好\x1b]7770;end;ab;130\x07$ ');
  for (let cut = 0; cut <= stream.length; cut++) {
    const scanner = new MarkScanner();
    const marks = [...scanner.scan(stream.subarray(0, cut), 0), ...scanner.scan(stream.subarray(cut), cut)];
    expect(marks).toMatchObject([
      { kind: 'start', id: 'ab' },
      { kind: 'end', exitCode: 130 },
    ]);
    expect(stream.toString('utf8', marks[0].to, marks[1].from)).toBe('你好');
  }
});
