import { randomBytes } from 'node:crypto';
import type { Store } from '../../store/store.ts';
import type { Table } from '../../store/table.ts';
import type { Database } from './database.ts';
import type { Head } from './documents.ts';
import type { MirrorRow } from './settings.ts';

const newId = (): string => randomBytes(6).toString('hex');

/**
 * Starts a new epoch on this home's copy. The home must know the copy's last claim and be no older than it.
 * If not, as when it is new, copied or put back in time, it gets a copy of its own and leaves that one alone.
 */
export async function claimCopy({ heads }: Database, store: Store, rows: Table<MirrorRow>): Promise<Head> {
  async function remember(row: MirrorRow): Promise<void> {
    rows.set('copy', row);
    await store.saved();
  }

  // The next claim is on disk first, since the database may take it without our hearing so.
  const { id, claim, nextClaim = newId() } = rows.get('copy') ?? {};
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
