import { ApiError } from '../../core/errors.ts';

/** Raised whenever an older release could not read, or would damage, what this one writes. */
export const FORMAT = 1;

/** The first line of a journal or history file. */
export const HEADER_LINE = `${JSON.stringify({ format: FORMAT })}\n`;

export function refuseNewerFormat(name: string, format: unknown): void {
  if (typeof format !== 'number' || format <= FORMAT) return;
  throw new ApiError(500, 'newer_format', {
    en: `${name} has format ${format}, and this release reads only up to ${FORMAT}. Upgrade Persistent Chat; nothing was changed.`,
    zh: `${name} 的格式是 ${format}，当前版本最高只能读取 ${FORMAT}。请升级可持续对话；没有做任何改动。`,
  });
}

/** Whether a stored number can be counted on from. After any other, what is written next would be lost. */
export function isCounter(value: unknown): boolean {
  return typeof value === 'number' && Number.isInteger(value) && value >= 0 && value < 2 ** 52;
}
