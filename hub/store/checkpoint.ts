import { setImmediate as breathe } from 'node:timers/promises';
import { type Adapter, Low } from 'lowdb';
import * as z from 'zod';
import { isRecord, parseOrUndefined } from '../../core/json.ts';
import { type Disk, readWhole } from './disk.ts';
import { FORMAT, isCounter, refuseNewerFormat } from './format.ts';

export const CHECKPOINT_FILE = 'state.json';
/** About a millisecond's worth of sessions. */
const ROWS_PER_SLICE = 100;

const counter = z.number().refine(isCounter);

const checkpoint = z.object({
  format: z.number(),
  /** The first journal generation that is not part of it. */
  journal: counter,
  historySeq: counter,
  /** Pairs, because an object would put numeric keys out of order. */
  tables: z.record(z.string(), z.array(z.tuple([z.string(), z.unknown()]))),
});
export type Checkpoint = z.infer<typeof checkpoint>;

/** lowdb's own adapters never sync, widen the file's mode, and throw on an empty file. */
export class CheckpointAdapter implements Adapter<Checkpoint> {
  bytes = 0;
  damaged = false;
  readonly #disk: Disk;

  constructor(disk: Disk) {
    this.#disk = disk;
  }

  async read(): Promise<Checkpoint | null> {
    const content = await readWhole(this.#disk, CHECKPOINT_FILE);
    if (!content) return null;
    const value = parseOrUndefined(new TextDecoder().decode(content));
    if (isRecord(value)) refuseNewerFormat(CHECKPOINT_FILE, value.format);
    const { data } = checkpoint.safeParse(value);
    this.bytes = content.length;
    this.damaged = !data;
    return data ?? null;
  }

  async write(data: Checkpoint): Promise<void> {
    const content = await serialize(data);
    await this.#disk.replace(CHECKPOINT_FILE, content);
    this.bytes = content.length;
  }
}

/** As `JSON.stringify` would, but a slice at a time, so that no reply waits for the whole live state. */
async function serialize({ tables, ...head }: Checkpoint): Promise<Buffer> {
  const parts: Buffer[] = [];
  const add = (text: string): number => parts.push(Buffer.from(text));
  add(`${JSON.stringify(head).slice(0, -1)},"tables":{`);
  for (const [place, [name, rows]] of Object.entries(tables).entries()) {
    add(`${place ? ',' : ''}${JSON.stringify(name)}:[`);
    for (let start = 0; start < rows.length; start += ROWS_PER_SLICE) {
      if (start) await breathe();
      add((start ? ',' : '') + JSON.stringify(rows.slice(start, start + ROWS_PER_SLICE)).slice(1, -1));
    }
    add(']');
  }
  add('}}');
  return Buffer.concat(parts);
}

export function checkpointDatabase(adapter: CheckpointAdapter): Low<Checkpoint> {
  return new Low(adapter, { format: FORMAT, journal: 1, historySeq: 0, tables: {} });
}
