import { once } from 'node:events';
import { mkdirSync, statSync, watch } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** The hub, started again after each kill, as an MCP server or the person would. */
export class HubProcess {
  child;
  #world;
  #data;
  #up = Promise.resolve();
  #markUp;

  constructor(world) {
    this.#world = world;
    this.#data = join(world.home.folder, 'data');
  }

  whenUp() {
    return this.#up;
  }

  /** Resolves once it serves, or has been killed first. */
  async start() {
    const child = this.#world.spawn(['serve', '--json']);
    this.child = child;
    const [line] = await Promise.race([once(child.stdout, 'data'), once(child, 'close')]);
    if (!String(line).includes('"ok":true') || child.killed) return;
    this.#markUp?.();
    this.#markUp = undefined;
  }

  kill() {
    if (!this.#markUp) this.#up = new Promise((resolve) => (this.#markUp = resolve));
    return this.#world.kill(this.child);
  }

  /** Kills it during its next compaction, or after `otherwise`. True if one was left half done. */
  async killInCompaction(otherwise) {
    const stateFile = () => statSync(join(this.#data, 'state.json')).ino;
    const before = stateFile();
    // A compaction begins with the histories, whose folder the first one has yet to make.
    const histories = join(this.#data, 'history');
    mkdirSync(histories, { recursive: true, mode: 0o700 });
    const watcher = watch(histories);
    const began = await Promise.race([once(watcher, 'change'), otherwise.then(() => false)]);
    watcher.close();
    if (began) await sleep(this.#world.random.below(20));
    await this.kill();
    return Boolean(began) && stateFile() === before;
  }
}
