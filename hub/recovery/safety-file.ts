// A second record of the safety settings, outside `data/`, so that it outlives whatever happens there.
import { writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { parseOrUndefined } from '../../core/json.ts';
import { type SafetySetting, safetySettingsIn } from '../../core/safety-settings.ts';
import { homePaths } from '../../host/home.ts';
import type { Hub } from '../hub.ts';

const stored = z.array(z.tuple([z.array(z.string()), z.union([z.number(), z.boolean()])]));

/** Undefined if the file is missing or damaged. */
export async function readSafetyFile(home: string): Promise<SafetySetting[] | undefined> {
  const text = await readFile(homePaths(home).safetyFile, 'utf8').catch(() => '');
  return stored.safeParse(parseOrUndefined(text)).data;
}

/** Keeps the file in step with the store from now on. A write that changes no safety setting costs it nothing. */
export function keepSafetyFile(hub: Pick<Hub, 'home' | 'store' | 'catalog'>, before: SafetySetting[]): void {
  const { home, store } = hub;
  const { safety } = hub.catalog;
  const settings = new Map<string, SafetySetting>();
  const note = (found: SafetySetting[]): void => {
    for (const each of found) settings.set(JSON.stringify(each[0]), each);
  };
  const write = (): void => {
    try {
      // It blocks, so that it is done before the change is acknowledged.
      writeFileSync(homePaths(home).safetyFile, JSON.stringify([...settings.values()]), { mode: 0o600 });
    } catch {
      // On a full disk this leaves it empty, which is better than out of date.
    }
  };

  // Those of a row that has been lost stay, for the restore that brings it back.
  note(before);
  const rowsBefore = before.map(([[table = '', key = '']]) => [table, key] as const);
  for (const table of Object.keys(safety).filter((name) => name !== 'sessions'))
    for (const [key, row] of store.uncheckedTable(table).entries())
      note(safetySettingsIn(safety, [table, key], row));
  for (const [table, key] of rowsBefore) {
    const now = safetySettingsIn(safety, [table, key], store.uncheckedTable(table).get(key));
    note(now.filter(([path]) => settings.has(JSON.stringify(path))));
  }
  if (before.length === 0 || JSON.stringify(before) !== JSON.stringify([...settings.values()])) write();

  store.watch(safety, (patches) => {
    let hasChanged = false;
    for (const [path, value] of patches) {
      // A new session has the values of the settings, and is lost along with them.
      const found = path[0] === 'sessions' && path.length === 2 ? [] : safetySettingsIn(safety, path, value);
      note(found);
      hasChanged ||= found.length > 0;
      if (value !== undefined || path.length > 3) continue;
      for (const [id, [known]] of settings)
        if (path.every((step, place) => step === known[place])) hasChanged = settings.delete(id);
    }
    if (hasChanged) write();
  });
}
