const FIRST_BYTES = 16 * 1024;

/** The latest raw output of a terminal. A position counts bytes from its first output ever. */
export class Transcript {
  readonly #keptBytes: number;
  #ring: Buffer;
  #end = 0;

  constructor(keptBytes: number) {
    this.#keptBytes = keptBytes;
    this.#ring = Buffer.alloc(Math.min(FIRST_BYTES, keptBytes));
  }

  get start(): number {
    return Math.max(0, this.#end - this.#keptBytes);
  }

  get end(): number {
    return this.#end;
  }

  append(bytes: Buffer): void {
    const needed = this.#end + bytes.length;
    // It wraps around only once it has its full size.
    if (needed > this.#ring.length && this.#ring.length < this.#keptBytes) {
      this.#ring = Buffer.concat([this.#ring], Math.min(2 * needed, this.#keptBytes));
    }
    for (let from = 0; from < bytes.length; ) {
      const copied = bytes.copy(this.#ring, this.#end % this.#ring.length, from);
      from += copied;
      this.#end += copied;
    }
  }

  /** What is still kept of that range. */
  text(from: number, to = this.#end): string {
    const first = Math.max(from, this.start);
    const length = Math.max(0, to - first);
    const head = this.#ring.subarray(first % this.#ring.length).subarray(0, length);
    return Buffer.concat([head, this.#ring.subarray(0, length - head.length)]).toString();
  }
}
