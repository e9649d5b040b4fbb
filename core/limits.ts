import { ApiError } from './errors.ts';

const MIB = 1024 * 1024;

export const LIMITS = {
  textBytes: MIB,
  /** Clients move longer tool results to a file or cut them, so we hand over a file first. */
  inlineTextBytes: 30_000,
  imagesPerMessage: 10,
  imageBytes: 10 * MIB,
  /** Model APIs refuse larger images, and a refused image poisons every later turn of the chat. */
  inlineImagePixels: 2000,
  inlineImageBytes: 3.75 * MIB,
  queuedMessages: 1000,
  liveSessions: 5000,
  openRequests: 200,
  /** How much of a request is shown. One with more cannot be allowed from the hub. */
  requestChars: 100_000,
  /** How far ahead an agent may ask to be woken: a week. */
  wakeMinutes: 10_080,
  /** Room for the longest text with every character escaped. */
  bodyBytes: 8 * MIB,
  bodyWithImagesBytes: 142 * MIB,
  bodyValues: 50_000,
  unknownTokensPerMinute: 20,
  /** A restore point names a larger file, and does not hold it. */
  pointFileBytes: 20 * MIB,
  /** All that one point may copy. */
  pointBytes: 1024 * MIB,
  /** The patches of one diff. */
  diffBytes: 8 * MIB,
} as const;

/** The longest start of `text` that fits in `bytes`, never ending inside a character. */
export function clipToBytes(text: string, bytes: number): string {
  if (text.length * 3 <= bytes) return text;
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);
}

export function utf8Length(text: string): number {
  return new TextEncoder().encode(text).length;
}

export function checkTextSize(text: string, what: string): void {
  const bytes = utf8Length(text);
  if (bytes <= LIMITS.textBytes) return;
  throw new ApiError(413, 'text_too_large', {
    en: `The ${what} has ${bytes} bytes, over the limit of 1 MiB.`,
    zh: `文字有 ${bytes} 字节，超过了 1 MiB 的上限。`,
  });
}
