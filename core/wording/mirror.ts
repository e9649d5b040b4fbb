import type { MirrorStatus } from '../api/mirror.ts';
import type { Localized } from '../language.ts';
import { formatDuration } from '../triggers/duration.ts';

const LATE_MS = 60_000;

export function isLate({ state, behindSince }: MirrorStatus, now: number): boolean {
  return state === 'failing' || now - (behindSince ?? now) > LATE_MS;
}

export function wordMirror({ state, place, behindSince, problem }: MirrorStatus, now: number): Localized {
  const lag = formatDuration(Math.max(1, Math.round((now - (behindSince ?? now)) / 1000)) * 1000);
  return {
    off: { en: 'The mirror is off.', zh: '镜像未开启。' },
    synced: { en: `${place} is up to date.`, zh: `${place} 已同步。` },
    behind: { en: `${place} is ${lag} behind.`, zh: `${place} 落后 ${lag}。` },
    failing: {
      en: `${place} cannot be written, and is ${lag} behind: ${problem}`,
      zh: `${place} 无法写入，已落后 ${lag}：${problem}`,
    },
  }[state];
}
