import { rm, rmdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Language, Localized } from '../../core/language.ts';
import { CATALOG } from '../../hub/capabilities.ts';
import { stopHubOf } from '../../hub/lock/lock.ts';
import { oneLine } from '../output.ts';
import { type Inventory, takeInventory } from './own-files.ts';

const CONTENTS: Record<string, Localized> = {
  data: { en: 'every chat, with the settings', zh: '全部对话和设置' },
  attachments: { en: "the chats' images and long texts", zh: '对话里的图片和长文本' },
  snapshots: { en: "the goals' copies of workspaces", zh: '目标保存的工作区副本' },
  secrets: { en: 'the secrets of triggers, channels and the mirror', zh: '触发器、渠道和镜像的密钥' },
  replaced: { en: 'the chats that a restore set aside', zh: '恢复备份时另存的对话' },
  install: { en: 'the copies of your configs', zh: '你的配置文件副本' },
  brain: { en: "the OpenAI-compatible endpoint's settings and key", zh: '兼容 OpenAI 的接口的设置和密钥' },
  terminals: { en: 'open terminals are closed', zh: '打开的终端会被关闭' },
};

/** Deletes what we wrote in the home, and says what that was. */
export async function purge(home: string): Promise<Inventory> {
  await stopHubOf(home);
  for (const { beforePurge } of CATALOG.declared) await beforePurge?.(home);
  const found = await takeInventory(home);
  for (const path of found.ours) await rm(join(home, path), { recursive: true, force: true });
  if (found.ours.length === 0) return found;
  for (const folder of found.folders) await rmdir(join(home, folder)).catch(() => {});
  return found;
}

/** One line for each entry of the home that loses something, and then what stays. */
export function listing({ ours, others }: Inventory, language: Language): string {
  const lines = [...new Set(ours.map((path) => path.split('/')[0] ?? ''))].map((name) => {
    const count = ours.filter((path) => path.startsWith(`${name}/`)).length;
    const contents = CONTENTS[name]?.[language];
    return `  ${name}${count > 0 ? `/ (${count})` : ''}${contents ? `  ${contents}` : ''}`;
  });
  const kept = { en: 'Left alone there:', zh: '不会改动：' }[language];
  return [...lines, ...(others.length > 0 ? [`${kept} ${oneLine(others.join(', '))}`] : [])].join('\n');
}
