// A backup may be from before the person tightened a safety setting, and restoring it must not undo that.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { readSettings } from '../../addons/brain/hub/settings.ts';
import { SAFETY_TABLES, safetySettingsIn, tighten } from '../../core/safety-settings.ts';
import { writeFileAtomically } from '../../host/write-file.ts';
import { readSafetyFile } from '../recovery/safety-file.ts';
import { BRAIN_SETTINGS } from './contents.ts';
import type { Cut, Tables } from './cut.ts';
import type { Staged } from './stage.ts';

/** Changes `tables` wherever the home is stricter, and gives the names of those settings. */
export async function keepStricterRows(home: string, current: Cut, tables: Tables): Promise<string[]> {
  const stored = SAFETY_TABLES.flatMap((table) =>
    [...(current.tables.get(table) ?? [])].flatMap(([key, row]) => safetySettingsIn([table, key], row)),
  );
  const tableOf = (name: string): Map<string, unknown> => {
    const rows = tables.get(name) ?? new Map<string, unknown>();
    tables.set(name, rows);
    return rows;
  };
  return tighten(tableOf, [...stored, ...((await readSafetyFile(home)) ?? [])]);
}

/** The same for the brain's settings, which are a file. */
export async function keepStricterBrain(home: string, { folder, files }: Staged): Promise<string[]> {
  if (!files.has(BRAIN_SETTINGS) || !existsSync(join(home, BRAIN_SETTINGS))) return [];
  const [ours, theirs] = await Promise.all(
    [home, folder].map((each) => readSettings(each).catch(() => undefined)),
  );
  if (!ours || !theirs) return [];
  const stricter = {
    skipApprovals: ours.skipApprovals && theirs.skipApprovals,
    allowedOrigins: theirs.allowedOrigins.filter((origin) => ours.allowedOrigins.includes(origin)),
    passEnv: theirs.passEnv.filter((name) => ours.passEnv.includes(name)),
    maxConcurrent: Math.min(ours.maxConcurrent, theirs.maxConcurrent),
  };
  await writeFileAtomically(
    join(folder, BRAIN_SETTINGS),
    `${JSON.stringify({ ...theirs, ...stricter }, null, 2)}\n`,
  );
  return Object.entries(stricter)
    .filter(([name, value]) => !isDeepStrictEqual(value, theirs[name as keyof typeof stricter]))
    .map(([name, value]) => `brain ${name}=${JSON.stringify(value)}`);
}
