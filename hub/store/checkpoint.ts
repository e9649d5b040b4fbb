import { type Adapter, Low } from 'lowdb';
import * as z from 'zod';
import { type Disk, readWhole } from './disk.ts';
import { FORMAT, isCounter, parseOrUndefined, refuseNewerFormat } from './format.ts';
import { isTree } from './patch.ts';

export const CHECKPOINT_FILE = 'state.json';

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
    if (isTree(value)) refuseNewerFormat(CHECKPOINT_FILE, value.format);
    const { data } = checkpoint.safeParse(value);
    this.bytes = content.length;
    this.damaged = !data;
    return data ?? null;
  }

  async write(data: Checkpoint): Promise<void> {
    const text = JSON.stringify(data);
    await this.#disk.replace(CHECKPOINT_FILE, text);
    this.bytes = text.length;
  }
}

export function checkpointDatabase(adapter: CheckpointAdapter): Low<Checkpoint> {
  return new Low(adapter, { format: FORMAT, journal: 1, historySeq: 0, tables: {} });
}
