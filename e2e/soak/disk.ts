import { closeSync, openSync, rmSync, statfsSync, writeSync } from 'node:fs';
import { join } from 'node:path';

const TMPFS = 0x01021994;
const LARGEST_BYTES = 2 ** 30;
/** A write that failed before the disk was freed may be answered this much later. */
const ANSWER_MS = 30_000;

/** The small file system that holds the home. With no `folder` there is none, and nothing is ever filled. */
export class Disk {
  full = false;
  #filler;
  #freedAt = 0;

  constructor(folder) {
    if (!folder) return;
    const { type, blocks, bsize } = statfsSync(folder);
    if (type !== TMPFS || blocks * bsize > LARGEST_BYTES) throw new Error(`${folder} is not a small tmpfs.`);
    this.#filler = join(folder, 'filler');
  }

  get canFill() {
    return this.#filler !== undefined;
  }

  get wasJustFull() {
    return Date.now() - this.#freedAt < ANSWER_MS;
  }

  /** Called again while full, it takes what has been freed since. */
  fill() {
    this.full = true;
    const file = openSync(this.#filler, 'a');
    const block = Buffer.alloc(2 ** 20);
    try {
      for (;;) writeSync(file, block);
    } catch (error) {
      if (error.code !== 'ENOSPC') throw error;
    } finally {
      closeSync(file);
    }
  }

  free() {
    rmSync(this.#filler);
    this.full = false;
    this.#freedAt = Date.now();
  }
}
