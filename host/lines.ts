const LINE_END = 0x0a;

export interface Line {
  /** Without the line end. Empty for a line that was over the limit. */
  bytes: Buffer;
  /** How many bytes of the stream have gone by with it. */
  end: number;
}

/** Cuts a stream into lines, at line feeds alone, and never holds more of one than the limit. */
export class LineSplitter {
  readonly #maxBytes: number;
  #pieces: Buffer[] = [];
  #lineBytes = 0;
  #position = 0;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  /** The lines that this chunk completes. */
  push(chunk: Buffer): Line[] {
    const lines: Line[] = [];
    let from = 0;
    for (let to = chunk.indexOf(LINE_END); to >= 0; to = chunk.indexOf(LINE_END, from)) {
      this.#add(chunk.subarray(from, to));
      from = to + 1;
      lines.push({ bytes: this.takeRest(), end: this.#position + from });
    }
    this.#add(chunk.subarray(from));
    this.#position += chunk.length;
    return lines;
  }

  /** What has come since the last line end. */
  takeRest(): Buffer {
    this.#lineBytes = 0;
    return Buffer.concat(this.#pieces.splice(0));
  }

  #add(piece: Buffer): void {
    this.#lineBytes += piece.length;
    if (this.#lineBytes > this.#maxBytes) this.#pieces = [];
    else this.#pieces.push(piece);
  }
}
