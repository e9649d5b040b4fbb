import { existsSync, rmdirSync, rmSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { Store } from '../store/store.ts';

/** Says that a request has no more use for a file. */
export type Release = () => Promise<void>;

/**
 * Attachments that are on disk ahead of their message. Messages share a file by its content, so one may go only
 * if it was new, no stored change has named it since, and no other request is counting on it.
 */
export class UnclaimedFiles {
  readonly #files = new Map<string, { holders: number }>();
  #store: Store | undefined;

  follow(store: Store): void {
    this.#store = store;
    store.committed.subscribe((line) => {
      if (this.#files.size === 0) return;
      const stored = JSON.stringify(line);
      for (const path of this.#files.keys()) if (stored.includes(basename(path))) this.claim(path);
    });
  }

  claim(path: string): void {
    this.#files.delete(path);
  }

  /** To be called before the file is written. */
  hold(path: string): Release {
    const file = this.#files.get(path) ?? (existsSync(path) ? undefined : { holders: 0 });
    if (!file) return async () => {};
    this.#files.set(path, file);
    file.holders += 1;
    return async () => {
      if (this.#files.get(path) !== file) return;
      // The change that names it may still be on its way to the disk.
      await this.#store?.saved().catch(() => {});
      file.holders -= 1;
      if (file.holders === 0 && this.#files.get(path) === file) this.#remove(path);
    };
  }

  /** Blocks, so that no request can come to count on the file or its folder meanwhile. */
  #remove(path: string): void {
    this.#files.delete(path);
    const folder = dirname(path);
    try {
      rmSync(path, { force: true });
      if (![...this.#files.keys()].some((other) => dirname(other) === folder)) rmdirSync(folder);
    } catch {
      // The folder has other files, or the disk is failing. Neither changes the request's answer.
    }
  }
}
