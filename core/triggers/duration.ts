const UNITS_MS = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000 };
const PART = /(\d+(?:\.\d+)?)\s*([dhms])\s*/gy;

/** Reads `90s`, `15m` or `1h30m` as milliseconds. */
export function parseDuration(given: string): number | undefined {
  const text = given.trim().toLowerCase();
  if (!text || text.replace(PART, '')) return undefined;
  const parts = [...text.matchAll(PART)].map(
    ([, count, unit]) => Number(count) * UNITS_MS[unit as keyof typeof UNITS_MS],
  );
  const ms = Math.round(parts.reduce((sum, part) => sum + part));
  return Number.isSafeInteger(ms) ? ms : undefined;
}

export function formatDuration(ms: number): string {
  const [unit, size] = Object.entries(UNITS_MS).find(([, each]) => ms > 0 && ms % each === 0) ?? ['s', 1000];
  return `${ms / size}${unit}`;
}
