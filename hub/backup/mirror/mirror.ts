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
export class Mirror {
  readonly #hub: Hub;
  readonly #database: Database;
  readonly #rows: Table<MirrorRow>;
  readonly #unsubscribe: Cancel;
  #copy: Copy | undefined;
  #changes = new Changes();
  /** The time of the oldest change that no round has taken up, and of the oldest in the round under way. */
  #waitingSince: number | undefined;
  #sendingSince: number | undefined;
  #round: Promise<void> | undefined;
  #nextRound: Cancel | undefined;
  #nextLook: Cancel | undefined;
  #filesStamp: string | undefined;
  #failures = 0;
  #problem: string | undefined;
  #syncedAt: number | undefined;
  #stopped = false;

  constructor(hub: Hub, database: Database, rows: Table<MirrorRow>) {
    this.#hub = hub;
    this.#database = database;
    this.#rows = rows;
    this.#unsubscribe = hub.store.committed.subscribe((line) => {
      const isOwn = line.patches.every(([[table = '']]) => hub.catalog.table(table).local);
      if (isOwn && line.history.length === 0 && !line.removed) return;
      // Without a copy, the next round compares everything anyway.
      if (this.#copy) this.#changes.note(line);
      this.#want(GATHER_MS);
    });
    this.#want(0);
    void this.#look();
  }

  get status(): MirrorStatus {
    const behindSince = this.#sendingSince ?? this.#waitingSince;
    return {
      state: this.#problem ? 'failing' : behindSince === undefined ? 'synced' : 'behind',
      place: this.#database.place,
      copy: this.#rows.get('copy')?.id,
      behindSince,
      syncedAt: this.#syncedAt,
      problem: this.#problem,
    };
  }

  /** Sends what is left if the database is quick about it. If not, the next hub does. */
  async stop(): Promise<void> {
    this.#stopped = true;
    this.#nextRound?.();
    this.#nextLook?.();
    const finish = async (): Promise<void> => {
      await this.#round;
      if (this.#waitingSince !== undefined && !this.#problem) await this.#send();
    };
    if (!this.#problem) await Promise.race([finish(), sleep(LAST_SYNC_MS, undefined, { ref: false })]);
    this.#unsubscribe();
    this.#database.abandon();
  }

  #want(delayMs: number): void {
    this.#waitingSince ??= this.#hub.clock.now();
    if (this.#round || this.#stopped) return;
    this.#nextRound ??= this.#hub.clock.after(delayMs, () => {
      this.#nextRound = undefined;
      this.#round = this.#send().then(() => {
        this.#round = undefined;
        if (this.#waitingSince !== undefined)
          this.#want(Math.min(GATHER_MS * 2 ** this.#failures, LONGEST_RETRY_MS));
      });
    });
  }

  async #look(): Promise<void> {
    const { catalog, home, clock } = this.#hub;
    const before = this.#filesStamp;
    // A round meets the same failure, and reports it.
    this.#filesStamp = await filesStamp(catalog, home).catch(messageOf);
    if (this.#stopped) return;
    if (this.#filesStamp !== before) {
      this.#changes.allFiles = true;
      this.#want(0);
    } else if (this.status.state === 'synced' && clock.now() - (this.#syncedAt ?? 0) >= LOOK_MS) {
      // An open connection would go on asking the server how it is.
      void this.#database.close();
    }
    this.#nextLook = clock.after(LOOK_MS, () => void this.#look());
  }

  async #send(): Promise<void> {
    const { catalog, home, store, clock, events, log } = this.#hub;
    try {
      let isFirst = false;
      while (!this.#copy || hasLostData(store, this.#rows)) {
        this.#copy = await Copy.open(this.#database, await claimCopy(this.#database, store, this.#rows));
        isFirst = true;
      }
      const changes = this.#changes;
      this.#changes = new Changes();
      [this.#sendingSince, this.#waitingSince] = [this.#waitingSince, undefined];
      const isWhole = await sync(
        catalog,
        home,
        this.#copy,
        new StoreView(homePaths(home).data, store.savedState()),
        {
          changes: isFirst ? undefined : changes,
          now: (table, key) => store.uncheckedTable(table).get(key),
        },
      );
      if (isWhole) [this.#failures, this.#problem, this.#syncedAt] = [0, undefined, clock.now()];
      else [this.#copy, this.#waitingSince] = [undefined, this.#sendingSince];
    } catch (error) {
      const problem = this.#database.explain(error);
      if (!this.#problem && !this.#stopped) log.info('mirror failing', { problem });
      [this.#copy, this.#problem] = [undefined, problem];
      this.#failures += 1;
      void this.#database.close();
      this.#waitingSince = this.#sendingSince ?? this.#waitingSince;
    }
    this.#sendingSince = undefined;
    events.publish('changed', { topic: MIRROR_TOPIC });
  }
}
