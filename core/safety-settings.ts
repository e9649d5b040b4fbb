// The stored values that limit what can happen without the person. Neither damage nor a restore may loosen one.
import { isRecord } from './json.ts';
import { DEFAULT_SETTINGS } from './settings.ts';

/** Of one value: the higher, the more it allows. */
type Looseness = (value: number) => number;

/** By the way from a row to the value, with `''` for the row itself. `false` counts as 0 and `true` as 1. */
export type SafetyRules = Record<string, Looseness>;

export const more: Looseness = (value) => value;
const less: Looseness = (value) => -value;
const moreOrUnlimited: Looseness = (value) => value || Number.POSITIVE_INFINITY;

const BUDGET = { maxRounds: more, maxMinutes: more, maxTokens: more };
const AUTO_CONTINUE = { sessionAutoContinue: more, autoContinueDelayMs: less };
const under = (field: string, rules: Record<string, Looseness>) =>
  Object.fromEntries(Object.entries(rules).map(([name, rule]) => [`${field}.${name}`, rule]));

export const SETTINGS_SAFETY: SafetyRules = {
  ...{ ...BUDGET, ...AUTO_CONTINUE, requireKey: less, maxDailyRounds: more, removeOldImages: more },
  ...{ allPaused: less, maxIdleCalls: moreOrUnlimited, maxImageMegabytes: moreOrUnlimited },
};
export const SESSION_SAFETY: SafetyRules = { ...under('budget', BUDGET), ...under('config', AUTO_CONTINUE) };

type RulesByTable = Record<string, SafetyRules>;

/** A value, and the way to it: a table, a key, and any fields. */
export type SafetySetting = [path: string[], value: number | boolean];

/** The part of a store that these functions need. */
export interface Rows {
  get(key: string): unknown;
  set(key: string, row: unknown): unknown;
}

const stepsOf = (way: string): string[] => (way ? way.split('.') : []);

function valueAt(root: unknown, steps: string[]): unknown {
  return steps.reduce((node, step) => (isRecord(node) ? node[step] : undefined), root);
}

function withValue(root: unknown, [step, ...rest]: string[], value: unknown): unknown {
  if (step === undefined) return value;
  const node = isRecord(root) ? root : {};
  return { ...node, [step]: withValue(node[step], rest, value) };
}

/** The safety settings in `value`, which is a row or a part of one, and is stored at `path`. */
export function safetySettingsIn(rules: RulesByTable, path: string[], value: unknown): SafetySetting[] {
  const [table = '', key = '', ...inner] = path;
  return Object.keys(rules[table] ?? {}).flatMap((way): SafetySetting[] => {
    const steps = stepsOf(way);
    if (inner.some((step, place) => step !== steps[place])) return [];
    const found = valueAt(value, steps.slice(inner.length));
    return typeof found === 'number' || typeof found === 'boolean' ? [[[table, key, ...steps], found]] : [];
  });
}

/** Sets each of `chosen` where the tables have something looser. Gives the names of those. */
export function tighten(
  rules: RulesByTable,
  tableOf: (name: string) => Rows,
  chosen: SafetySetting[],
): string[] {
  const names: string[] = [];
  for (const [[table = '', key = '', ...steps], value] of chosen) {
    const [looseness, rows] = [rules[table]?.[steps.join('.')], tableOf(table)];
    const row = rows.get(key);
    // A field of something else, such as a session, has no use without the rest of its row.
    const isOwned = table !== 'settings' && steps.length > 0;
    if (!looseness || (isOwned && row === undefined)) continue;
    const present =
      valueAt(row, steps) ?? (table === 'settings' ? valueAt(DEFAULT_SETTINGS, steps) : undefined);
    if (present !== undefined && looseness(Number(present)) <= looseness(Number(value))) continue;
    rows.set(key, withValue(row, steps, value));
    names.push(`${isOwned ? `${key} ` : ''}${steps.at(-1) ?? key}=${value}`);
  }
  return names;
}
