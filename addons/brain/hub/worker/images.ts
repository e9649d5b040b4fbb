import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { imageSize } from 'image-size';

/** The kinds that model APIs take. */
const EXTENSIONS = ['png', 'jpg', 'gif', 'webp'];

export interface Image {
  bytes: Buffer;
  extension: string;
}

/** Only a `data:` URL is read: the brain fetches no address that a caller names. */
export function imageAt(url: string): Image | undefined {
  const start = /^data:[^,]{0,100};base64,/i.exec(url)?.[0].length;
  if (!start) return undefined;
  const bytes = Buffer.from(url.slice(start), 'base64');
  try {
    const { type: extension = '' } = imageSize(bytes);
    return EXTENSIONS.includes(extension) ? { bytes, extension } : undefined;
  } catch {
    return undefined;
  }
}

/** An agent CLI takes an image only as a file. Gives their paths. */
export async function writeImages(folder: string, images: Image[]): Promise<string[]> {
  if (images.length > 0) await mkdir(folder, { recursive: true, mode: 0o700 });
  return Promise.all(
    images.map(async ({ bytes, extension }, place) => {
      const path = join(folder, `image-${place + 1}.${extension}`);
      await writeFile(path, bytes, { mode: 0o600 });
      return path;
    }),
  );
}

export function removeImages(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 3 });
}
