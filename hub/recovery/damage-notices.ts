import { join } from 'node:path';
import { isRecord } from '../../core/json.ts';
import { LOSSES } from '../../core/wording/losses.ts';
import { type Notices, noticeRow } from '../notices.ts';
import type { Damage } from '../store/damage.ts';
import type { Tables } from '../store/journal.ts';
import type { Store } from '../store/store.ts';

/** The code of a notice that says that the home may lack something which it had. */
export const DATA_LOST = 'damaged';

/** Of a loss that has been told of, dismissed or not. */
export function latestLossAt(store: Store): number | undefined {
  const times = [...store.uncheckedTable('notices').values()].flatMap((row) =>
    isRecord(row) && row.code === DATA_LOST ? Number(row.at) : [],
  );
  return times.length > 0 ? Math.max(...times) : undefined;
}

/** Whether the person has dismissed a notice of loss that names this path in the home, and has none open. */
export function isLossDismissed(tables: Tables, path: string): boolean {
  const notices = [...(tables.get('notices')?.values() ?? [])].flatMap(
    (row) => noticeRow.safeParse(row).data ?? [],
  );
  const naming = notices.filter(({ code, text }) => code === DATA_LOST && text.en.includes(join(path)));
  return naming.length > 0 && naming.every(({ dismissed }) => dismissed);
}

/** `folder` is the store's. */
export function reportDamage(notices: Notices, folder: string, damage: Damage): void {
  const pathOf = (file: string): string => join(folder, file);
  if (damage.kind === 'repaired' || damage.kind === 'state') {
    const { kind, file, copy } = damage;
    notices.addLoss(kind === 'state' ? DATA_LOST : kind, LOSSES[kind](pathOf(file), copy && pathOf(copy)));
  } else if (damage.kind === 'records') notices.addLoss(DATA_LOST, LOSSES.records(pathOf(damage.copy)));
  else if (damage.kind === 'logs') notices.addLoss(DATA_LOST, LOSSES.history(damage.files.map(pathOf)));
  else if (damage.kind === 'line') notices.addLossOnce(DATA_LOST, LOSSES.history([pathOf(damage.file)]));
  else notices.addLoss('repaired', LOSSES.removed(folder));
}
