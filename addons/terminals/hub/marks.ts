/**
 * The shell reports on itself in escape sequences that no screen shows. An echo of typed text holds no
 * escape character, so it can never pass for one.
 */
export const MARK_PREFIX = ']7770;';

export interface Mark {
  /** A prompt is coming; a typed line has begun to run; our command starts; our command has ended. */
  kind: 'prompt' | 'line' | 'start' | 'end';
  /** Of our command. */
  id: string;
  exitCode: number | undefined;
  /** Its positions in the output. */
  from: number;
  to: number;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: a mark is an escape sequence
const MARK = /\x1b\]7770;(prompt|line|start|end);(\w{0,16});(-?\d{1,10})?(?:\x07|\x1b\\)/g;
const LONGEST_MARK = 48;

/** Finds marks in a stream, wherever its chunks are cut. */
export class MarkScanner {
  #carried = '';

  /** `position` is that of the chunk's first byte. */
  scan(chunk: Buffer, position: number): Mark[] {
    const text = this.#carried + chunk.toString('latin1');
    const origin = position - this.#carried.length;
    const marks = [...text.matchAll(MARK)].map(({ 0: whole, 1: kind, 2: id = '', 3: code, index }) => ({
      kind: kind as Mark['kind'],
      id,
      exitCode: code === undefined ? undefined : Number(code),
      from: origin + index,
      to: origin + index + whole.length,
    }));
    this.#carried = text.slice(Math.max(text.length - LONGEST_MARK, (marks.at(-1)?.to ?? origin) - origin));
    return marks;
  }
}
