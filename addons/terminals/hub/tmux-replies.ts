import { StringDecoder } from 'node:string_decoder';
import { LineSplitter } from '../../../host/lines.ts';
import { TERMINAL_LIMITS } from '../core/api.ts';

const OUTPUT = Buffer.from('%output ');
const [SPACE, BACKSLASH] = [0x20, 0x5c];

export type TmuxReply =
  | { kind: 'output'; bytes: Buffer }
  /** `isAsked` tells the commands from our pipe from those on the command line. */
  | { kind: 'answer'; isAsked: boolean; failed: boolean; lines: string[] }
  | { kind: 'attached' | 'exit' };

/** Reads what tmux says in control mode, wherever its chunks are cut. */
export class TmuxReplies {
  readonly #lines = new LineSplitter(TERMINAL_LIMITS.keptBytes);
  /** Holds back half a character, so that no read ends inside one. */
  readonly #decoder = new StringDecoder();
  #block: { guard: string; lines: string[] } | undefined;

  /** `pane` gives the only pane whose output counts. It is asked anew for each line. */
  *read(chunk: Buffer, pane: () => string | undefined): Generator<TmuxReply> {
    for (const { bytes } of this.#lines.push(chunk)) {
      const isOutput = !this.#block && bytes.subarray(0, OUTPUT.length).equals(OUTPUT);
      const reply = isOutput ? this.#readOutput(bytes, pane()) : this.#readLine(bytes.toString());
      if (reply) yield reply;
    }
  }

  #readOutput(line: Buffer, pane: string | undefined): TmuxReply | undefined {
    const gap = line.indexOf(SPACE, OUTPUT.length);
    if (pane && pane !== line.toString('latin1', OUTPUT.length, gap)) return undefined;
    const text = this.#decoder.write(unescapeInPlace(line.subarray(gap + 1)));
    return { kind: 'output', bytes: Buffer.from(text) };
  }

  #readLine(line: string): TmuxReply | undefined {
    if (!this.#block) {
      if (line.startsWith('%begin ')) this.#block = { guard: line.slice('%begin '.length), lines: [] };
      if (line.startsWith('%session-changed ')) return { kind: 'attached' };
      return line.startsWith('%exit') ? { kind: 'exit' } : undefined;
    }
    const { guard, lines } = this.#block;
    const failed = line === `%error ${guard}`;
    if (!failed && line !== `%end ${guard}`) return void lines.push(line);
    this.#block = undefined;
    return { kind: 'answer', isAsked: guard.endsWith(' 1'), failed, lines };
  }
}

/** tmux writes a control character or a backslash as a backslash and three octal digits. */
function unescapeInPlace(bytes: Buffer): Buffer {
  const digit = (at: number): number => (bytes[at] ?? 0) & 7;
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] ?? 0;
    bytes[length++] = byte === BACKSLASH ? (digit(++at) << 6) | (digit(++at) << 3) | digit(++at) : byte;
  }
  return bytes.subarray(0, length);
}
