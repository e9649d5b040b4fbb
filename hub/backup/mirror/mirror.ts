import { setTimeout as sleep } from 'node:timers/promises';
import { MIRROR_TOPIC, type MirrorStatus } from '../../../core/api/mirror.ts';
import { messageOf } from '../../../core/errors.ts';
import { homePaths } from '../../../host/home.ts';
import type { Hub } from '../../hub.ts';
import type { Cancel } from '../../lib/clock.ts';
import type { Table } from '../../store/table.ts';
import { StoreView } from '../store-view.ts';
import { Copy, claimCopy, hasLostData } from './copy.ts';
import type { Database } from './database.ts';
import type { MirrorRow } from './routes.ts';
import { Changes, filesStamp, sync } from './sync.ts';

const GATHER_MS = 1000;
const LONGEST_RETRY_MS = 30_000;
/** How often to look for changes that the store does not tell of, and to hang up if all has been quiet. */
const LOOK_MS = 30_000;
const LAST_SYNC_MS = 2000;

/**
 * Keeps a copy in step with the store. It queues nothing: each round sends the difference between the copy
 * and the disk, so a database that is slow or away costs no memory and loses nothing.
 */
export function startMirror(hub: Hub, database: Database, rows: Table<MirrorRow>) {
  const { catalog, clock, events, home, log, store } = hub;
  let copy: Copy | undefined;
  let changes = new Changes();
  /** The time of the oldest change that no round has taken up, and of the oldest in the round under way. */
  let waitingSince: number | undefined;
  let sendingSince: number | undefined;
  let round: Promise<void> | undefined;
  let nextRound: Cancel | undefined;
  let nextLook: Cancel | undefined;
  let lastFilesStamp: string | undefined;
  let failures = 0;
  let problem: string | undefined;
  let syncedAt: number | undefined;
  let stopped = false;

  const unsubscribe = store.committed.subscribe((line) => {
    const isOwn = line.patches.every(([[table = '']]) => catalog.table(table).local);
    if (isOwn && line.history.length === 0 && !line.removed) return;
    // Without a copy, the next round compares everything anyway.
    if (copy) changes.note(line);
    want(GATHER_MS);
  });
  want(0);
  void look();

  function status(): MirrorStatus {
    const behindSince = sendingSince ?? waitingSince;
    return {
      state: problem ? 'failing' : behindSince === undefined ? 'synced' : 'behind',
      place: database.place,
      copy: rows.get('copy')?.id,
      behindSince,
      syncedAt,
      problem,
    };
  }

  /** Sends what is left if the database is quick about it. If not, the next hub does. */
  async function stop(): Promise<void> {
    stopped = true;
    nextRound?.();
    nextLook?.();
    const finish = async (): Promise<void> => {
      await round;
      if (waitingSince !== undefined && !problem) await send();
    };
    if (!problem) await Promise.race([finish(), sleep(LAST_SYNC_MS, undefined, { ref: false })]);
    unsubscribe();
    database.abandon();
  }

  function want(delayMs: number): void {
    waitingSince ??= clock.now();
    if (round || stopped) return;
    nextRound ??= clock.after(delayMs, () => {
      nextRound = undefined;
      round = send().then(() => {
        round = undefined;
        if (waitingSince !== undefined) want(Math.min(GATHER_MS * 2 ** failures, LONGEST_RETRY_MS));
      });
    });
  }

  async function look(): Promise<void> {
    const before = lastFilesStamp;
    // A round meets the same failure, and reports it.
    lastFilesStamp = await filesStamp(catalog, home).catch(messageOf);
    if (stopped) return;
    if (lastFilesStamp !== before) {
      changes.allFiles = true;
      want(0);
    } else if (status().state === 'synced' && clock.now() - (syncedAt ?? 0) >= LOOK_MS) {
      // An open connection would go on asking the server how it is.
      void database.close();
    }
    nextLook = clock.after(LOOK_MS, () => void look());
  }

  async function send(): Promise<void> {
    try {
      let isFirst = false;
      while (!copy || hasLostData(store, rows)) {
        copy = await Copy.open(database, await claimCopy(database, store, rows));
        isFirst = true;
      }
      const noted = changes;
      changes = new Changes();
      [sendingSince, waitingSince] = [waitingSince, undefined];
      const view = new StoreView(homePaths(home).data, store.savedState());
      const now = (table: string, key: string) => store.uncheckedTable(table).get(key);
      const isWhole = await sync({ catalog, home, copy, view, now, changes: isFirst ? undefined : noted });
      if (isWhole) [failures, problem, syncedAt] = [0, undefined, clock.now()];
      else [copy, waitingSince] = [undefined, sendingSince];
    } catch (error) {
      const reason = database.explain(error);
      if (!problem && !stopped) log.info('mirror failing', { problem: reason });
      [copy, problem] = [undefined, reason];
      failures += 1;
      void database.close();
      waitingSince = sendingSince ?? waitingSince;
    }
    sendingSince = undefined;
    events.publish('changed', { topic: MIRROR_TOPIC });
  }

  return { status, stop };
}
