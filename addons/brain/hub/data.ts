import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Localized } from '../../../core/language.ts';
import { writeFileAtomically } from '../../../host/write-file.ts';
import type { DataDeclaration } from '../../../hub/data.ts';
import { LOCK_FILES } from '../../../hub/lock/lock.ts';
import type { BrainSettings } from '../core/api.ts';

const SETTINGS = 'brain/settings.json';

const TURNED_OFF: Localized = {
  en: 'The OpenAI-compatible endpoint is restored turned off. "pchat brain start" turns it on.',
  zh: '恢复后，兼容 OpenAI 的接口处于关闭状态，用“pchat brain start”开启。',
};

export const brainData: DataDeclaration = {
  files: { [SETTINGS]: { backup: SETTINGS, read: settingsForBackup, keepStricter } },
  purge: {
    signs: { 'brain/api.key': /^pchat-/ },
    names: {
      brain: {
        '(settings|conversations|process)\\.json|api\\.key|locks\\.holder': true,
        images: { 'chatcmpl-\\w+': true },
        locks: LOCK_FILES,
      },
      logs: { 'brain\\.log(\\.\\d)?': true },
    },
  },
  restoreSteps: ({ places }) => (places.includes(SETTINGS) ? [TURNED_OFF] : []),
};

const textOf = (settings: BrainSettings): string => `${JSON.stringify(settings, null, 2)}\n`;

async function settingsIn(home: string): Promise<BrainSettings | undefined> {
  return (await import('./settings.ts')).readSettings(home).catch(() => undefined);
}

/** Only the settings, since a comment or a stray field may hold a key. And off, so that it spends nothing. */
async function settingsForBackup(home: string): Promise<Buffer | undefined> {
  const settings = await settingsIn(home);
  return settings && Buffer.from(textOf({ ...settings, enabled: false }));
}

async function keepStricter(home: string, unpacked: string): Promise<string[]> {
  if (![home, unpacked].every((folder) => existsSync(join(folder, SETTINGS)))) return [];
  const [ours, theirs] = await Promise.all([home, unpacked].map(settingsIn));
  if (!ours || !theirs) return [];
  const stricter = {
    skipApprovals: ours.skipApprovals && theirs.skipApprovals,
    allowedOrigins: theirs.allowedOrigins.filter((origin) => ours.allowedOrigins.includes(origin)),
    passEnv: theirs.passEnv.filter((name) => ours.passEnv.includes(name)),
    maxConcurrent: Math.min(ours.maxConcurrent, theirs.maxConcurrent),
  };
  await writeFileAtomically(join(unpacked, SETTINGS), textOf({ ...theirs, ...stricter }));
  return Object.entries(stricter)
    .filter(([name, value]) => !isDeepStrictEqual(value, theirs[name as keyof typeof stricter]))
    .map(([name, value]) => `brain ${name}=${JSON.stringify(value)}`);
}
