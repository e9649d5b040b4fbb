// Reading a request's body in bounded memory, however many come at once.
import { isAscii } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import type { Readable, Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import type { Request, Response } from 'express';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Route } from '../../core/api/route.ts';
import { ApiError, messageOf, unknownToken } from '../../core/errors.ts';
import { LIMITS } from '../../core/limits.ts';
import { decodeText } from '../../host/text.ts';

/** Nearly every body is smaller, and waits for no other. */
const SMALL_BYTES = 64 * 1024;
/** While others may be waiting: how long a known caller may be silent, and a stranger may take in all. */
const PATIENCE_MS = 20_000;
const TOKEN = /"token"\s{0,99}:\s{0,99}"([^"\\]{1,200})"/;
const UNPACKERS = new Map<string, () => Transform>([
  ['gzip', createUnzip],
  ['deflate', createUnzip],
  ['br', createBrotliDecompress],
]);

/** How many larger bodies are read at once. Up to 8 MiB, strangers wait apart and hold up nobody else. */
const SLOTS = { stranger: pLimit(4), known: pLimit(4), huge: pLimit(1) };

export interface Caller {
  hasKey: boolean;
  /** Where a session's token is a credential too. */
  knowsToken?(token: string): boolean;
}

/** Reads a POST's JSON. A signed route gets its path's parameters and the very bytes that were signed. */
export async function readInput(
  route: Route,
  request: Request,
  response: Response,
  caller: Caller,
): Promise<unknown> {
  const { access, maxBodyBytes: limit = LIMITS.bodyBytes } = route;
  const hasImages = limit > LIMITS.bodyBytes;
  const body = access === 'signature' ? new RawBody() : new JsonBody({ hasImages });
  const value = await readBody(request, response, { ...caller, body, limit, holdsSlot: hasImages });
  return access === 'signature' ? { ...request.params, body: value } : value;
}

interface Reading extends Caller {
  body: RawBody;
  limit: number;
  /** Until the answer, for a route that keeps the body in memory while it writes it to disk. */
  holdsSlot?: boolean;
}

/** Whatever its content type, since `curl -d` calls its JSON a form. */
export async function readBody(request: Request, response: Response, reading: Reading): Promise<unknown> {
  const { body, limit, hasKey, knowsToken, holdsSlot } = reading;
  const declared = Number(request.headers['content-length'] ?? 0);
  const overLimit = (): ApiError => tooLarge(`${limit / 2 ** 20} MiB`);
  if (declared > limit) throw overLimit();

  const tokenSoFar = (): string | undefined => knowsToken && TOKEN.exec(body.bytes.toString('latin1'))?.[1];
  const isKnown = (): boolean => hasKey || knowsToken?.(tokenSoFar() ?? '') === true;
  const slots = slotsOf(request);
  const source = unpacked(request);
  let received = 0;
  try {
    for await (const chunk of source.iterator({ destroyOnReturn: false })) {
      const before = received;
      received += chunk.length;
      if (received > limit) throw overLimit();
      body.add(chunk);
      const passes = (bytes: number): boolean => before <= bytes && received > bytes;
      // The token may come after the images, so only one that is wrong is a reason to stop.
      const isHuge = passes(LIMITS.bodyBytes) || (before === 0 && declared > LIMITS.bodyBytes);
      if (isHuge && tokenSoFar() && !isKnown()) throw unknownToken();
      if (passes(SMALL_BYTES)) await slots.take(isKnown() ? SLOTS.known : SLOTS.stranger);
      if (passes(LIMITS.bodyBytes)) await slots.take(SLOTS.huge);
      slots.noteProgress();
    }
    request.body = body.value();
    return request.body;
  } catch (error) {
    // The rest is thrown away as it comes, since many clients read no answer until they have sent it all.
    request.unpipe().resume();
    if (source !== request) source.destroy();
    throw error instanceof ApiError
      ? error
      : new ApiError(400, 'bad_request', {
          en: `The body cannot be read: ${messageOf(error)}.`,
          zh: `无法读取请求内容：${messageOf(error)}。`,
        });
  } finally {
    slots.release(holdsSlot && !response.destroyed ? response : undefined);
  }
}

function unpacked(request: Request): Readable {
  const encoding = request.headers['content-encoding']?.toLowerCase() ?? 'identity';
  if (encoding === 'identity') return request;
  const unpacker = UNPACKERS.get(encoding)?.();
  if (!unpacker)
    throw new ApiError(415, 'bad_request', {
      en: 'Content-Encoding must be gzip, deflate or br.',
      zh: 'Content-Encoding 必须是 gzip、deflate 或 br。',
    });
  request.once('close', () => request.complete || unpacker.destroy());
  // It may fail while it waits for a slot, and is then found to have failed at the next read.
  return request.pipe(unpacker).on('error', () => {});
}

/** The slots that one request holds. It loses its connection if it stalls in one. */
function slotsOf(request: Request) {
  const held: (() => void)[] = [];
  let timer: NodeJS.Timeout | undefined;
  let isStranger = false;
  return {
    async take(slot: LimitFunction): Promise<void> {
      clearTimeout(timer);
      held.push(await new Promise((taken) => slot(() => new Promise<void>((free) => taken(free)))));
      isStranger ||= slot === SLOTS.stranger;
      timer = setTimeout(() => request.destroy(), PATIENCE_MS).unref();
    },
    noteProgress(): void {
      if (!isStranger) timer?.refresh();
    },
    /** At once, or when `response` is over. */
    release(response: Response | undefined): void {
      clearTimeout(timer);
      for (const free of held) {
        if (response) response.once('close', free);
        else free();
      }
    },
  };
}

const [QUOTE, BACKSLASH, COMMA, BRACKET, BRACE] = Buffer.from('"\\,[{');
/** A string from this length on is taken for an image. */
const LONG_STRING = 64 * 1024;
/** The largest image in base64, also with line breaks and escaped slashes. */
const LONGEST_STRING = LIMITS.imageBytes * 1.5;

/** The bytes of a body so far. They are copied into one buffer, since a sender may cut them into a million chunks. */
class RawBody {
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

  constructor({ maxValues = LIMITS.bodyValues as number, hasImages = false }) {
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
      throw tooLarge(
        `1 MiB of text and ${LIMITS.imagesPerMessage} images of 10 MiB`,
        `1 MiB 文字和 ${LIMITS.imagesPerMessage} 张 10 MiB 的图片`,
      );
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
          throw tooLarge(`${this.#maxValues} JSON values`, `${this.#maxValues} 个 JSON 值`);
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

function tooLarge(en: string, zh = en): ApiError {
  return new ApiError(413, 'body_too_large', {
    en: `The body is over this route's limit of ${en}.`,
    zh: `内容太大，上限是 ${zh}。`,
  });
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
    throw new ApiError(400, 'malformed_json', {
      en: `The body is not valid JSON: ${messageOf(error)}`,
      zh: `请求内容不是有效的 JSON：${messageOf(error)}`,
    });
  }
}
