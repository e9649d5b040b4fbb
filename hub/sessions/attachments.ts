import { existsSync, rmdirSync, rmSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { imageSize } from 'image-size';
import { ApiError, codeOf } from '../../core/errors.ts';
import { clipToBytes, LIMITS } from '../../core/limits.ts';
import type { Message, StoredImage } from '../../core/session/message.ts';
import { writeFileAtomically } from '../../host/write-file.ts';
import { digestOf } from '../lib/digest.ts';
import { Signal } from '../lib/signal.ts';
import type { Store } from '../store/store.ts';
import { storageError } from '../store/store.ts';
import type { LoopHooks } from './loop-hooks.ts';

/** The formats that models read, each with a test that the file has not been cut short. */
const READABLE: Record<string, { mimeType: string; isWhole(bytes: Buffer): boolean }> = {
  png: { mimeType: 'image/png', isWhole: (bytes) => bytes.includes('IEND') },
  jpg: { mimeType: 'image/jpeg', isWhole: (bytes) => bytes.includes('ffd9', 'hex') },
  gif: { mimeType: 'image/gif', isWhole: (bytes) => bytes.at(-1) === 0x3b },
  webp: { mimeType: 'image/webp', isWhole: (bytes) => bytes.readUInt32LE(4) + 8 <= bytes.length },
};

export function decodeImages(images: { data: string }[]): Buffer[] {
  if (images.length > LIMITS.imagesPerMessage) {
    throw new ApiError(413, 'too_many_images', {
      en: `A message takes at most ${LIMITS.imagesPerMessage} images.`,
      zh: `一条消息最多带 ${LIMITS.imagesPerMessage} 张图片。`,
    });
  }
  return images.map(({ data }, index) => {
    const bytes = Buffer.from(data.replace(/^data:[^,]{0,100},/, ''), 'base64');
    if (bytes.length <= LIMITS.imageBytes) return bytes;
    throw new ApiError(413, 'image_too_large', {
      en: `Image ${index + 1} is over the limit of 10 MiB.`,
      zh: `第 ${index + 1} 张图片超过了 10 MiB 的上限。`,
    });
  });
}

/** Says that a request has no more use for a file. */
type Release = () => Promise<void>;

/** Where one request puts the files of its message. */
export type MessageFiles = Pick<Attachments, 'keepText' | 'keepImage'>;

/** Images and long texts, kept as files so that the journal and the state file stay small. */
export class Attachments {
  readonly #beforeImage: LoopHooks['beforeImage'];
  /**
   * The files that are on disk ahead of their message. Messages share a file by its content, so one may go only
   * if it was new, no stored change has named it since, and no other request is counting on it.
   */
  readonly #unclaimed = new Map<string, { holders: number }>();
  #store: Store | undefined;
  /** A file is missing, or is not what its name says. `isNamed` when a message is known to name it. */
  readonly unreadable = new Signal<{ token: string; file: string; isNamed: boolean }>();
  readonly #folder: string;

  constructor(folder: string, beforeImage?: LoopHooks['beforeImage']) {
    this.#beforeImage = beforeImage;
    this.#folder = folder;
  }

  follow(store: Store): void {
    this.#store = store;
    store.committed.subscribe((line) => {
      if (this.#unclaimed.size === 0) return;
      const stored = JSON.stringify(line);
      for (const path of this.#unclaimed.keys())
        if (stored.includes(basename(path))) this.#unclaimed.delete(path);
    });
  }

  pathOf(token: string, file: string): string {
    return join(this.#folder, token, file);
  }

  async read(token: string, file: string, isNamed = false): Promise<Buffer> {
    const bytes = await readFile(this.pathOf(token, file)).catch((error: unknown) => {
      if (codeOf(error) === 'ENOENT') this.unreadable.emit({ token, file, isNamed });
      throw error;
    });
    if (!file.startsWith(digestOf(bytes))) this.unreadable.emit({ token, file, isNamed });
    return bytes;
  }

  /** Runs a request that may be refused. Of the files that it adds, those that no stored message names go again. */
  async forMessage<Result>(request: (files: MessageFiles) => Promise<Result>): Promise<Result> {
    const held: Release[] = [];
    try {
      return await request({
        keepText: (token, text) => this.keepText(token, text, held),
        keepImage: (token, bytes) => this.keepImage(token, bytes, held),
      });
    } finally {
      for (const release of held) await release();
    }
  }

  /** The text as a message carries it: whole, or its start and the name of a file. */
  async keepText(token: string, text: string, held?: Release[]): Promise<Pick<Message, 'text' | 'overflow'>> {
    if (Buffer.byteLength(text) <= LIMITS.inlineTextBytes) return { text };
    const overflow = await this.keepWhole(token, text, held);
    // The start leaves room for the lines above it, so that the whole result stays under the limit.
    return { text: clipToBytes(text, LIMITS.inlineTextBytes - 3000), overflow };
  }

  async keepWhole(token: string, text: string, held?: Release[]): Promise<Message['overflow']> {
    const bytes = Buffer.from(text);
    return { file: await this.#keep(token, bytes, 'txt', held), bytes: bytes.length };
  }

  /** Goes by the bytes, not by the type that the sender claims. What is no readable image is kept all the same. */
  async keepImage(token: string, bytes: Buffer, held?: Release[]): Promise<StoredImage> {
    await this.#beforeImage?.(bytes.length);
    const { type = 'bin', width, height } = measure(bytes);
    const format = READABLE[type];
    const fits =
      Math.max(width, height) <= LIMITS.inlineImagePixels && bytes.length <= LIMITS.inlineImageBytes;
    return {
      file: await this.#keep(token, bytes, type.replace(/\W/g, ''), held),
      mimeType: format?.mimeType ?? 'application/octet-stream',
      inline: fits && Math.min(width, height) > 0 && format?.isWhole(bytes) === true,
    };
  }

  /** The message with all of its text. If the file has been deleted, the start is all there is. */
  async expand<Listed extends Message>(token: string, message: Listed): Promise<Listed> {
    const whole =
      message.overflow && (await this.read(token, message.overflow.file, true).catch(() => undefined));
    return whole ? { ...message, text: whole.toString(), overflow: undefined } : message;
  }

  async #keep(token: string, bytes: Buffer, extension: string, held?: Release[]): Promise<string> {
    const file = `${digestOf(bytes)}.${extension}`;
    const path = this.pathOf(token, file);
    const release = this.#hold(path);
    const written = writeFileAtomically(path, bytes);
    // A request fails with its first bad image, while the others are still being written.
    held?.push(() => written.then(release, release));
    try {
      await written;
    } catch (error) {
      throw storageError(error);
    } finally {
      if (!held) this.#unclaimed.delete(path);
    }
    return file;
  }

  /** To be called before the file is written. */
  #hold(path: string): Release {
    const file = this.#unclaimed.get(path) ?? (existsSync(path) ? undefined : { holders: 0 });
    if (!file) return async () => {};
    this.#unclaimed.set(path, file);
    file.holders += 1;
    return async () => {
      if (this.#unclaimed.get(path) !== file) return;
      // The change that names it may still be on its way to the disk.
      await this.#store?.saved().catch(() => {});
      file.holders -= 1;
      if (file.holders === 0 && this.#unclaimed.get(path) === file) this.#remove(path);
    };
  }

  /** Blocks, so that no request can come to count on the file or its folder meanwhile. */
  #remove(path: string): void {
    this.#unclaimed.delete(path);
    const folder = dirname(path);
    try {
      rmSync(path, { force: true });
      if (![...this.#unclaimed.keys()].some((other) => dirname(other) === folder)) rmdirSync(folder);
    } catch {
      // The folder has other files, or the disk is failing. Neither changes the request's answer.
    }
  }
}

function measure(bytes: Buffer): { type?: string; width: number; height: number } {
  try {
    return imageSize(bytes);
  } catch {
    return { width: 0, height: 0 };
  }
}
