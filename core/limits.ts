import { ApiError } from './errors.ts';

const MIB = 1024 * 1024;

export const LIMITS = {
  /** A message or a report. */
  textBytes: MIB,
  /** Of a longer message the agent gets the start and a file's path, since clients cut long results. */
  inlineTextBytes: 30_000,
  /** Images in a message. */
  imagesPerMessage: 10,
  /** An image. */
  imageBytes: 10 * MIB,
  /** A wider or taller image reaches the agent by path, since one that a model refuses spoils every later turn. */
  inlineImagePixels: 2000,
  /** A larger image reaches the agent by path too. */
  inlineImageBytes: 3.75 * MIB,
  /** Messages in a chat's queue. Those of scripts take room only from other scripts. */
  queuedMessages: 1000,
  /** Triggers' events in that queue, so that the rest is kept for the person. */
  queuedEvents: 900,
  /** Chats that have not ended or been archived. */
  liveSessions: 5000,
  /** Open requests. */
  openRequests: 200,
  /** Characters that are shown of a request. One with more cannot be allowed from the hub. */
  requestChars: 100_000,
  /** Minutes ahead that an agent may ask to be woken: a week. */
  wakeMinutes: 10_080,
  /** An HTTP body, which has room for the longest text with every character escaped. */
  bodyBytes: 8 * MIB,
  /** The body of a reply, because of its images. */
  bodyWithImagesBytes: 142 * MIB,
  /** JSON values in a body. */
  bodyValues: 50_000,
  /** Unknown tokens in a minute, after which callers without the key are refused for a minute. */
  unknownTokensPerMinute: 20,
  /** A file in a restore point. A larger one is named, and not held. */
  pointFileBytes: 20 * MIB,
  /** All that one restore point may copy. */
  pointBytes: 1024 * MIB,
  /** The patches of one diff. The rest are marked `cut`. */
  diffBytes: 8 * MIB,
  /** Triggers. */
  triggers: 500,
  /** Events that Pause all holds. Past that a webhook gets 429. */
  heldEvents: 1000,
  /** Characters in all of those, since they are kept in memory. */
  heldEventChars: 20_000_000,
  /** A trigger's pattern on one event, after which it counts as no match. */
  eventPatternMs: 500,
  /** Bots and alert channels together. */
  channels: 20,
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
