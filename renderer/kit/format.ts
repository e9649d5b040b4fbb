import { useEffect, useReducer } from 'react';
import type { Language } from '../../core/language.ts';
import { useHub } from '../live/store.ts';
import { useKitText } from './strings.ts';

export { dotted } from '../../core/wording/labels.ts';

export const MINUTE_MS = 60_000;

/** The hub's time now. The component renders again every `everyMs`. */
export function useNow(everyMs = MINUTE_MS / 2): number {
  const [, tick] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    const timer = setInterval(tick, everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return Date.now() + useHub((state) => state.clockOffsetMs);
}

/** "45 s", "4 min", "1 h 30 min", "3 d". */
export function formatSpan(ms: number): string {
  const { units } = useKitText.now();
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (minutes < 1) return `${seconds} ${units.second}`;
  if (hours < 1) return `${minutes} ${units.minute}`;
  if (hours >= 48) return `${Math.floor(hours / 24)} ${units.day}`;
  return `${hours} ${units.hour}${minutes % 60 ? ` ${minutes % 60} ${units.minute}` : ''}`;
}

export function formatAgo(ms: number): string {
  const text = useKitText.now();
  return ms < MINUTE_MS ? text.justNow : text.ago(formatSpan(ms));
}

const CLOCK = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
const formatsOf = (language: string) => ({
  earlier: new Intl.DateTimeFormat(language, { month: 'short', day: 'numeric', ...CLOCK }),
  compact: new Intl.NumberFormat(language, { notation: 'compact', maximumFractionDigits: 1 }),
});
const formats: Partial<Record<Language, ReturnType<typeof formatsOf>>> = {};

/** The first use of `Intl` takes tens of milliseconds, so today's times and small counts do without it. */
function currentFormats(): ReturnType<typeof formatsOf> {
  const { language } = useHub.getState();
  formats[language] ??= formatsOf(language);
  return formats[language];
}

/** The time of day, with the date unless it is today. */
export function formatTime(at: number): string {
  const time = new Date(at);
  const isToday = time.toDateString() === new Date().toDateString();
  return isToday ? time.toTimeString().slice(0, 5) : currentFormats().earlier.format(at);
}

export function formatCount(count: number): string {
  if (count >= 100_000) return currentFormats().compact.format(count);
  return String(count).replace(/^(\d+)(\d{3})$/, '$1,$2');
}

export function folderName(path: string): string {
  return path.split(/[\\/]/).findLast(Boolean) ?? path;
}

/** The name of the key that shortcuts use here. */
export const MOD_KEY = /Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘' : 'Ctrl+';
