import { randomBytes } from 'node:crypto';
import { latestLossAt } from '../../recovery/damage-notices.ts';
import type { Store } from '../../store/store.ts';
import type { Table } from '../../store/table.ts';
import type { Database } from './database.ts';
import type { Head } from './documents.ts';
import type { MirrorRow } from './settings.ts';

const newId = (): string => randomBytes(6).toString('hex');

/** Since its copy began, which may now be the only one of what was lost. */
export function hasLostData(store: Store, rows: Table<MirrorRow>): boolean {
  return latestLossAt(store) !== rows.get('copy')?.lossAt;
}

/**
 * Starts a new epoch on this home's copy. The home must know the copy's last claim and be no older than it.
 * If not, as when it is new, copied, put back in time or has lost data, it gets a copy of its own and leaves that one alone.
 */
export async function claimCopy({ heads }: Database, store: Store, rows: Table<MirrorRow>): Promise<Head> {
  const [known, lossAt] = [hasLostData(store, rows) ? undefined : rows.get('copy'), latestLossAt(store)];
  async function remember(row: MirrorRow): Promise<void> {
    rows.set('copy', { ...row, lossAt });
    await store.saved();
  }

  // The next claim is on disk first, since the database may take it without our hearing so.
  const { id, claim, nextClaim = newId() } = known ?? {};
  await remember({ id, claim, nextClaim });
  const ours = {
    _id: id ?? '',
    claim: { $in: [claim ?? nextClaim, nextClaim] },
    'about.historySeq': { $not: { $gt: store.cut().historySeq } },
  };
  const update = { $set: { claim: nextClaim }, $push: { steps: 0 } };
  let head = await heads.findOneAndUpdate(ours, update, { returnDocument: 'after' });
  if (!head) {
    head = { _id: newId(), claim: nextClaim, steps: [0], items: 0 };
    await remember({ id: head._id, nextClaim });
    await heads.insertOne(head);
  }
  await remember({ id: head._id, claim: nextClaim });
  return head;
}
