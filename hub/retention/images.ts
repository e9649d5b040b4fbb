import { lstat, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ApiError } from '../../core/errors.ts';
import type { Localized } from '../../core/language.ts';
import { pendingMessages } from '../../core/session/message.ts';
import { homePaths } from '../../host/home.ts';
import type { Hub } from '../hub.ts';
import { BOUNDS } from './bounds.ts';
import { attachmentsIn, entriesOf, hasDamage, unlistFiles } from './files.ts';

const MEGABYTE = 1024 * 1024;
const WARN_AT_SHARE = 0.8;

const nearlyFull = (limit: number): Localized => ({
  en: `Images are close to their limit of ${limit} MB. At the limit, new ones are refused. Delete old chats, or raise it in Settings → Storage.`,
  zh: `图片即将达到 ${limit} MB 的上限，届时将无法发送新图片。请删除旧对话，或在“设置 → 存储”中调高上限。`,
});
const removedSome = (limit: number): Localized => ({
  en: `Images passed their limit of ${limit} MB, so the oldest were removed, as you chose in Settings → Storage. All text is kept.`,
  zh: `图片超过了 ${limit} MB 的上限，已按“设置 → 存储”中的选择移除最旧的图片，文字全部保留。`,
});

interface Image {
  token: string;
  file: string;
  bytes: number;
  at: number;
}

/** Refuses new images at the limit. Those of one message ask before any is added, so all get in or none. */
export function imageQuota(hub: Hub): (bytes: number) => Promise<void> {
  /** The person may have removed files by hand, so it is counted afresh before anything is refused. */
  let bytesAtMost = Number.POSITIVE_INFINITY;
  let counting: Promise<number> | undefined;
  hub.sessions.registry.left.subscribe(() => {
    bytesAtMost = Number.POSITIVE_INFINITY;
  });

  function count(): Promise<number> {
    counting ??= imagesOf(hub).then((images) => {
      counting = undefined;
      bytesAtMost = bytesOf(images);
      return bytesAtMost;
    });
    return counting;
  }

  return async (bytes) => {
    const { maxImageMegabytes: limit, removeOldImages } = hub.settings.current;
    const room = limit > 0 && !removeOldImages ? limit * MEGABYTE : undefined;
    if (room && (await (bytesAtMost < room ? bytesAtMost : count())) >= room)
      throw new ApiError(413, 'images_full', {
        en: `Images have reached their limit of ${limit} MB, so the message was not sent. Delete old chats, or raise the limit in Settings → Storage (maxImageMegabytes).`,
        zh: `图片空间已满（${limit} MB），消息没有发出。请删除旧对话，或在“设置 → 存储”中调高上限。`,
      });
    bytesAtMost += bytes;
    if (room && bytesAtMost >= room * WARN_AT_SHARE) hub.notices.add('images-nearly-full', nearlyFull(limit));
  };
}

/** If the person has asked for that, removes the oldest images until the rest fit. Says how many went. */
export async function removeOldImages(hub: Hub): Promise<number> {
  const { settings, notices, clock, sessions } = hub;
  const asked = settings.current;
  const limit = asked.maxImageMegabytes;
  if (limit === 0 || !asked.removeOldImages) return 0;
  // Damage may have taken the queued message that an image belongs to.
  if (hasDamage(hub.home)) return 0;
  const images = await imagesOf(hub);
  let bytes = bytesOf(images);
  let removed = 0;
  for (const image of images.sort((a, b) => a.at - b.at)) {
    if (bytes <= limit * MEGABYTE || settings.current !== asked) break;
    const path = sessions.attachments.pathOf(image.token, image.file);
    // Looked at again, since the person may just have sent the same image once more.
    const at = (await lstat(path).catch(() => undefined))?.mtimeMs ?? 0;
    if (clock.now() - at < BOUNDS.imageGraceMs || isOnItsWay(hub, image)) continue;
    // Off the list first, or a crash in between would look like a loss.
    unlistFiles(hub, image.token, [image.file]);
    await hub.store.saved().catch(() => {});
    if (isOnItsWay(hub, image)) continue;
    await rm(path, { force: true });
    bytes -= image.bytes;
    removed += 1;
  }
  if (removed > 0) notices.addLossOnce('images-removed', removedSome(limit));
  return removed;
}

function isOnItsWay({ sessions }: Hub, { token, file }: Image): boolean {
  const session = sessions.registry.get(token);
  return (
    !!session && pendingMessages(session).some(({ images }) => images?.some((each) => each.file === file))
  );
}

function bytesOf(images: Image[]): number {
  return images.reduce((sum, { bytes }) => sum + bytes, 0);
}

/** The images of the sessions that the hub knows. Any others are not its to count or remove. */
async function imagesOf({ home, store, sessions }: Hub): Promise<Image[]> {
  const { attachments } = homePaths(home);
  const live = store.uncheckedTable('sessions');
  const images: Image[] = [];
  for (const { name: token } of await entriesOf(attachments)) {
    if (!live.has(token) && !sessions.registry.retired.get(token)) continue;
    const files = (await attachmentsIn(join(attachments, token))).filter((file) => !file.endsWith('.txt'));
    const measuring = files.map(async (file) => {
      const stats = await lstat(join(attachments, token, file)).catch(() => undefined);
      if (stats) images.push({ token, file, bytes: stats.size, at: stats.mtimeMs });
    });
    await Promise.all(measuring);
  }
  return images;
}
