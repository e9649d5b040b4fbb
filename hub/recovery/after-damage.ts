import { isRecord } from '../../core/json.ts';
import { type SafetySetting, tighten } from '../../core/safety-settings.ts';
import { LOSSES } from '../../core/wording/losses.ts';
import type { Hub } from '../hub.ts';
import type { Damage } from '../store/damage.ts';
import { recoverLostSessions } from './lost-sessions.ts';
import { keepSafetyFile, readSafetyFile } from './safety-file.ts';

type Parts = Pick<Hub, 'home' | 'catalog' | 'store' | 'sessions' | 'settings' | 'notices' | 'log'>;

/** For a home with no record of what the person chose. */
const CAUTIOUS: SafetySetting[] = [
  [['settings', 'general', 'requireKey'], true],
  [['settings', 'general', 'sessionAutoContinue'], false],
];

/** Runs at every start, before anything can act on the state. `damage` is what opening it has found. */
export async function makeSafe(parts: Parts, damage: Damage[]): Promise<void> {
  const { home, catalog, store, settings, notices } = parts;
  const hasLostChanges = damage.some(({ kind }) => kind === 'state');
  const hasLostRecords = hasLostChanges || damage.some(({ kind }) => kind === 'records');
  const chosen = await readSafetyFile(home);
  const enforce = (wanted: SafetySetting[]): string[] => {
    const names = tighten(catalog.safety, (table) => store.uncheckedTable(table), wanted);
    if (names.length > 0) settings.reload();
    return names;
  };

  const putBack = enforce(chosen ?? []);
  const mayHaveLostSettings =
    hasLostChanges || damage.some((each) => each.kind === 'records' && each.copy.endsWith('settings.json'));
  if (!chosen && mayHaveLostSettings && enforce(CAUTIOUS).length > 0)
    notices.addLoss('settings-tightened', LOSSES.settingsUnknown);
  if (hasLostRecords) {
    // After the settings, which they start with, and before their own budgets.
    recoverLostSessions(parts);
    putBack.push(...enforce(chosen ?? []));
  }
  if (putBack.length > 0) notices.addLoss('settings-tightened', LOSSES.putBack(putBack));
  if (hasLostChanges) pauseAll(parts);
  keepSafetyFile(parts, chosen ?? []);
}

/** What was lost may have been a pause, a goal, or the person saying stop. */
function pauseAll({ catalog, store }: Parts): void {
  const sessions = store.uncheckedTable('sessions');
  for (const [token, row] of sessions.entries()) {
    if (isRecord(row) && !row.paused && row.dialogueState !== 'ENDED')
      sessions.set(token, { ...row, paused: true, pausedWithAll: true });
  }
  for (const [name, { onDamage }] of catalog.tables) {
    if (!onDamage) continue;
    const table = store.uncheckedTable(name);
    for (const [key, row] of table.entries()) if (isRecord(row)) table.set(key, onDamage(row));
  }
}
