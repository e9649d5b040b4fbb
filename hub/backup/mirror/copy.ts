import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import type { ObjectId } from 'mongodb';
import { latestLossAt } from '../../recovery/damage-notices.ts';
import type { Store } from '../../store/store.ts';
import type { Table } from '../../store/table.ts';
import { inBatches, type Manifest } from '../contents.ts';
import type { Database } from './database.ts';
import {
  type Head,
  type Item,
  isCommitted,
  partsOf,
  type StoredEntry,
  sizeOf,
  versionOf,
} from './documents.ts';
import type { MirrorRow } from './routes.ts';

const FLUSH_BYTES = 256 * 1024;

type Version = Pick<Item, 'version' | 'stamp' | 'rank'>;

/** The `seq`s that the database has of a log, committed or not. */
interface Span {
  min: number;
  max: number;
  count: number;
}

/** The latest committed version of each item, deletions among them. */
export async function readVersions({ items }: Database, head: Head): Promise<Map<string, Version>> {
  const latest = new Map<string, Version>();
  const projection = { _id: 0, name: 1, version: 1, stamp: 1, rank: 1 };
  const found = items.find({ copy: head._id, part: 0 }, { projection, batchSize: 1000 });
  for await (const { name, ...item } of found) {
    if (isCommitted(head, item.version) && item.version > (latest.get(name)?.version ?? 0))
      latest.set(name, item);
  }
  return latest;
}

/**
 * Writes one home's copy, for one epoch. Nothing is changed in place: new versions are added, the head then
 * commits them all at once, and only after that do the old ones go. After any failure, open it anew.
 */
export class Copy {
  /** By name. It runs ahead of the database until `commit`. */
  readonly held: Map<string, Version>;
  readonly spans = new Map<string, Span>();
  readonly #database: Database;
  readonly #id: string;
  readonly #epoch: number;
  #step = 1;
  #rank = 0;
  #touched: string[] = [];
  #hasState: boolean;
  #unsent = { items: [] as Item[], entries: [] as StoredEntry[], bytes: 0 };

  /** `head` has just been claimed. */
  static async open(database: Database, head: Head): Promise<Copy> {
    const { items, entries } = database;
    await items.createIndex({ copy: 1, name: 1, version: 1, part: 1 });
    await entries.createIndex({ copy: 1, log: 1, seq: 1, part: 1 });
    const copy = new Copy(database, head, await readVersions(database, head));
    await copy.#clearLeftovers();
    const spans = entries.aggregate<Span & { _id: string }>([
      { $match: { copy: head._id, part: 0 } },
      { $group: { _id: '$log', min: { $min: '$seq' }, max: { $max: '$seq' }, count: { $sum: 1 } } },
    ]);
    for await (const { _id, ...span } of spans) copy.spans.set(_id, span);
    return copy;
  }

  private constructor(database: Database, head: Head, held: Map<string, Version>) {
    this.#database = database;
    this.#id = head._id;
    this.#epoch = head.steps.length - 1;
    this.#hasState = head.about !== undefined;
    this.held = held;
    for (const { rank } of held.values()) this.#rank = Math.max(this.#rank, rank);
  }

  put(name: string, stamp: string, content: string | Buffer = ''): Promise<void> {
    const rank = this.held.get(name)?.rank ?? ++this.#rank;
    this.held.set(name, { version: this.#version, stamp, rank });
    return this.#add(name, { stamp, rank }, content);
  }

  async drop(name: string): Promise<void> {
    if (this.held.delete(name)) await this.#add(name, { stamp: null, rank: 0 }, '');
  }

  /** Oldest first. It counts once an extent that covers it is committed. */
  async addEntry(log: string, seq: number, json: string): Promise<void> {
    const span = this.spans.get(log) ?? { min: seq, max: 0, count: 0 };
    this.spans.set(log, span);
    // An upload that was cut off goes on from its last entry, which may lack a part.
    if (seq < span.max) return;
    span.max = seq;
    for (const part of partsOf(json)) {
      const _id = `${this.#id} ${log} ${seq} ${part.part}`;
      this.#unsent.entries.push({ _id, copy: this.#id, log, seq, ...part });
      await this.#count(sizeOf(part));
    }
  }

  /** Only after a commit that leaves them out. */
  async removeEntries(log: string, below: number): Promise<void> {
    const span = this.spans.get(log);
    if (!span || span.min >= below) return;
    await this.#database.entries.deleteMany({ copy: this.#id, log, seq: { $lt: below } });
    if (span.max < below) this.spans.delete(log);
    else span.min = below;
  }

  /** Without `about`, it keeps files that no record names yet. */
  async commit(about?: Manifest): Promise<void> {
    await this.#flush();
    if (this.#touched.length === 0 && (this.#hasState || !about)) return;
    const { heads, items } = this.#database;
    const change = {
      [`steps.${this.#epoch}`]: this.#step,
      items: this.held.size,
      machine: hostname(),
      about,
    };
    const ours = { _id: this.#id, steps: { $size: this.#epoch + 1 } };
    const { matchedCount } = await heads.updateOne(ours, { $set: change });
    if (matchedCount === 0) throw new Error('Its copy was removed, or taken over by another home.');
    const [copy, version, touched] = [this.#id, this.#version, this.#touched];
    this.#step += 1;
    this.#touched = [];
    this.#hasState ||= about !== undefined;
    for await (const names of inBatches(touched, (name) => name.length)) {
      await items.deleteMany({ copy, name: { $in: names }, version: { $lt: version } });
      const dropped = names.filter((name) => !this.held.has(name));
      if (dropped.length > 0) await items.deleteMany({ copy, name: { $in: dropped }, version });
    }
  }

  get #version(): number {
    return versionOf(this.#epoch, this.#step);
  }

  async #add(name: string, fields: Pick<Item, 'stamp' | 'rank'>, content: string | Buffer): Promise<void> {
    this.#touched.push(name);
    for (const part of partsOf(content)) {
      this.#unsent.items.push({ copy: this.#id, name, version: this.#version, ...fields, ...part });
      await this.#count(sizeOf(part));
    }
  }

  async #count(bytes: number): Promise<void> {
    this.#unsent.bytes += bytes;
    if (this.#unsent.bytes >= FLUSH_BYTES) await this.#flush();
  }

  async #flush(): Promise<void> {
    const { items, entries } = this.#unsent;
    this.#unsent = { items: [], entries: [], bytes: 0 };
    if (items.length > 0) await this.#database.items.insertMany(items);
    const upserts = entries.map(({ _id, ...replacement }) => ({
      replaceOne: { filter: { _id }, replacement, upsert: true },
    }));
    if (upserts.length > 0) await this.#database.entries.bulkWrite(upserts);
  }

  /** What an earlier epoch did not commit, or did not get to remove. A deletion's mark goes last. */
  async #clearLeftovers(): Promise<void> {
    const { items } = this.#database;
    const found = items.find(
      { copy: this.#id, version: { $lt: this.#version } },
      { projection: { name: 1, version: 1 }, batchSize: 1000 },
    );
    const [stale, marks]: [ObjectId[], ObjectId[]] = [[], []];
    for await (const { _id, name, version } of found) {
      const latest = this.held.get(name);
      if (latest?.version !== version) stale.push(_id);
      else if (latest.stamp === null) marks.push(_id);
    }
    for await (const ids of inBatches([...stale, ...marks], () => 100))
      await items.deleteMany({ _id: { $in: ids } });
    for (const [name, { stamp }] of this.held) if (stamp === null) this.held.delete(name);
  }
}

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
    'about.historySeq': { $not: { $gt: store.savedState().historySeq } },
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
