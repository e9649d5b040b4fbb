import { isAscii } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import { ApiError, messageOf } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import { decodeText } from '../../host/text.ts';

const [QUOTE, BACKSLASH, COMMA, BRACKET, BRACE] = Buffer.from('"\\,[{');
/** A string from this length on is taken for an image. */
const LONG_STRING = 64 * 1024;
/** The largest image in base64, also with line breaks and escaped slashes. */
const LONGEST_STRING = LIMITS.imageBytes * 1.5;

/** The bytes of a body so far. They are copied into one buffer, since a sender may cut them into a million chunks. */
export class RawBody {
  protected length = 0;
  #buffer = Buffer.alloc(0);

  get bytes(): Buffer {
    return this.#buffer.subarray(0, this.length);
  }

  add(chunk: Buffer): void {
    const needed = this.length + chunk.length;
    if (needed > this.#buffer.length) {
      const grown = Buffer.allocUnsafe(Math.max(needed, this.#buffer.length * 2));
      this.bytes.copy(grown);
      this.#buffer = grown;
    }
    this.length += chunk.copy(this.#buffer, this.length);
  }

  value(): unknown {
    return this.bytes;
  }
}

/**
 * Checks JSON as it arrives. A million tiny values fit in a small body, and would take many seconds to parse.
 * Images are parsed one by one and leave the buffer, since the whole as a text would double what they take.
 */
export class JsonBody extends RawBody {
  readonly #maxValues: number;
  readonly #hasImages: boolean;
  /** By the name that stands for each in the buffer. */
  readonly #images = new Map<string, string>();
  #values = 0;
  #scanned = 0;
  #stringStart: number | undefined;

  constructor({
    maxValues = LIMITS.bodyValues,
    hasImages = false,
  }: { maxValues?: number; hasImages?: boolean }) {
    super();
    this.#maxValues = maxValues;
    this.#hasImages = hasImages;
  }

  override add(chunk: Buffer): void {
    super.add(chunk);
    if (this.length <= this.#maxValues && this.#scanned === 0) return;
    this.#scan();
    if (!this.#hasImages) return;
    const outside = this.#stringStart ?? this.length;
    if (outside > LIMITS.bodyBytes || this.length - outside > LONGEST_STRING)
      throw tooLarge(`1 MiB of text and ${LIMITS.imagesPerMessage} images of 10 MiB`);
  }

  override value(): unknown {
    if (this.length === 0) return {};
    const withImages = (_: string, value: unknown): unknown => this.#images.get(value as string) ?? value;
    return wellFormed(() =>
      JSON.parse(decodeText(this.bytes), this.#images.size > 0 ? withImages : undefined),
    );
  }

  #scan(): void {
    let { bytes } = this;
    while (this.#scanned < bytes.length) {
      if (this.#stringStart === undefined) {
        const byte = bytes[this.#scanned];
        if (byte === QUOTE) this.#stringStart = this.#scanned;
        else if ((byte === COMMA || byte === BRACKET || byte === BRACE) && ++this.#values > this.#maxValues)
          throw tooLarge(`${this.#maxValues} JSON values`);
        this.#scanned += 1;
        continue;
      }
      const quote = bytes.indexOf('"', this.#scanned);
      this.#scanned = quote < 0 ? bytes.length : quote + 1;
      if (quote < 0 || isEscaped(bytes, quote)) continue;
      if (this.#hasImages && quote - this.#stringStart >= LONG_STRING) {
        this.#takeImage(this.#stringStart, quote + 1);
        bytes = this.bytes;
      }
      this.#stringStart = undefined;
    }
  }

  #takeImage(start: number, end: number): void {
    const { bytes } = this;
    // Room for a long text too, and for the one image too many that the route refuses by name.
    if (this.#images.size > LIMITS.imagesPerMessage + 1 || !isAscii(bytes.subarray(start, end))) return;
    const image: string = wellFormed(() => JSON.parse(bytes.toString('latin1', start, end)));
    // Any other character would make it take twice the room.
    if (Buffer.byteLength(image) > image.length) return;
    const name = randomUUID();
    this.#images.set(name, image);
    this.#scanned = start + bytes.write(`"${name}"`, start);
    this.length = this.#scanned + bytes.copy(bytes, this.#scanned, end);
  }
}

export function tooLarge(limit: string): ApiError {
  return new ApiError(413, 'body_too_large', `The body is over this route's limit of ${limit}.`);
}

function isEscaped(bytes: Buffer, quote: number): boolean {
  let backslashes = 0;
  while (bytes[quote - 1 - backslashes] === BACKSLASH) backslashes += 1;
  return backslashes % 2 === 1;
}

function wellFormed<Value>(parse: () => Value): Value {
  try {
    return parse();
  } catch (error) {
    throw new ApiError(400, 'malformed_json', `The body is not valid JSON: ${messageOf(error)}`);
  }
}
