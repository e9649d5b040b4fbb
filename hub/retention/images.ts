import { rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Localized } from '../../core/language.ts';
import { pendingMessages } from '../../core/session/queue.ts';
import { homePaths } from '../../host/home.ts';
import type { Hub } from '../context.ts';
import { BOUNDS } from './bounds.ts';
import { entriesOf } from './leftovers.ts';

const MEGABYTE = 1024 * 1024;
const WARN_AT_SHARE = 0.8;

const nearlyFull = (limit: number): Localized => ({
  en: `Images are close to their limit of ${limit} MB. Past it the oldest are removed, and all text stays. To keep them, raise the limit in Settings.`,
  zh: `图片即将达到 ${limit} MB 的上限。超出后会移除最旧的图片，文字全部保留。如需保留图片，请在设置中调高上限。`,
});
const removedSome = (limit: number): Localized => ({
  en: `Images passed their limit of ${limit} MB, so the oldest were removed. All text is kept. The limit is in Settings.`,
  zh: `图片超过了 ${limit} MB 的上限，最旧的图片已被移除，文字全部保留。上限可在设置中修改。`,
});

interface Image {
  token: string;
  file: string;
  bytes: number;
  at: number;
}

/** Removes the oldest images until the rest fit the setting, and says how many went. */
export async function boundImages(hub: Hub): Promise<number> {
  const { settings, notices, clock, sessions } = hub;
  const limit = settings.current.maxImageMegabytes;
  if (limit === 0) return 0;
  const images = await imagesIn(homePaths(hub.home).attachments);
  let bytes = images.reduce((sum, image) => sum + image.bytes, 0);
  let removed = 0;
  for (const image of images.sort((a, b) => a.at - b.at)) {
    if (bytes <= limit * MEGABYTE || settings.current.maxImageMegabytes !== limit) break;
    const path = sessions.attachments.pathOf(image.token, image.file);
    // Looked at again, since the person may just have sent the same image once more.
    const at = (await stat(path).catch(() => undefined))?.mtimeMs ?? 0;
    if (clock.now() - at < BOUNDS.imageGraceMs || isOnItsWay(hub, image)) continue;
    await rm(path, { force: true });
    bytes -= image.bytes;
    removed += 1;
  }
  if (removed > 0) notices.add('images-removed', removedSome(limit));
  else if (bytes > limit * MEGABYTE * WARN_AT_SHARE) notices.add('images-nearly-full', nearlyFull(limit));
  return removed;
}

function isOnItsWay({ sessions }: Hub, { token, file }: Image): boolean {
  const session = sessions.registry.get(token);
  return (
    !!session && pendingMessages(session).some(({ images }) => images?.some((each) => each.file === file))
  );
}

async function imagesIn(attachments: string): Promise<Image[]> {
  const images: Image[] = [];
  for (const { name: token } of await entriesOf(attachments)) {
    for (const { name: file } of await entriesOf(join(attachments, token))) {
      if (file.endsWith('.txt') || file.startsWith('.')) continue;
      const stats = await stat(join(attachments, token, file)).catch(() => undefined);
      if (stats?.isFile()) images.push({ token, file, bytes: stats.size, at: stats.mtimeMs });
    }
  }
  return images;
}
