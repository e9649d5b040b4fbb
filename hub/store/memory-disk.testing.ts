/** What a folder holds. It outlives the `MemoryDisk` of any one process. */
export class Platter {
  files = new Map();
  full = false;

  text(name) {
    return this.files.get(name)?.toString();
  }
}

/**
 * One process's view of a platter. With `manual`, each write waits for `finishWrite`, so that a test can act
 * while it is in flight. After `crash` nothing that was asked of it ever completes.
 */
export class MemoryDisk {
  #platter;
  #inFlight = [];
  #crashed = false;
  manual = false;

  constructor(platter = new Platter()) {
    this.#platter = platter;
  }

  get busy() {
    return this.#inFlight.length > 0;
  }

  finishWrite() {
    this.#inFlight.shift()?.finish();
  }

  /** Each write in flight gets as far as `share()`, from 0 to 1. */
  crash(share = () => 0) {
    this.#crashed = true;
    for (const { tear } of this.#inFlight.splice(0)) tear(share());
  }

  async list(subfolder) {
    const prefix = subfolder ? `${subfolder}/` : '';
    const names = [...this.#platter.files.keys()].filter((name) => name.startsWith(prefix));
    return names.map((name) => name.slice(prefix.length));
  }

  has(name) {
    return this.#platter.files.has(name);
  }

  overwriteNow(name, text) {
    if (!this.#crashed && !this.#platter.full) this.#platter.files.set(name, Buffer.from(text));
  }

  async size(name) {
    return this.#platter.files.get(name)?.length;
  }

  async read(name, start, end) {
    return this.#platter.files.get(name).subarray(start, end);
  }

  readNow(name) {
    return this.#platter.files.get(name);
  }

  replace(name, content) {
    return this.#write((share) => share === 1 && this.#platter.files.set(name, Buffer.from(content)));
  }

  remove(name) {
    return this.#write((share) => share === 1 && this.#platter.files.delete(name), { needsSpace: false });
  }

  async openForAppend(name) {
    const { files } = this.#platter;
    const content = () => files.get(name) ?? Buffer.alloc(0);
    const append = (bytes, share) =>
      files.set(name, Buffer.concat([content(), bytes.subarray(0, bytes.length * share)]));
    return {
      append: (text) => this.#write((share) => append(Buffer.from(text), share)),
      truncate: (bytes) =>
        this.#write((share) => share === 1 && files.set(name, content().subarray(0, bytes)), {
          needsSpace: false,
        }),
      close: async () => {},
    };
  }

  #write(apply, { needsSpace = true } = {}) {
    return new Promise((resolve, reject) => {
      const finish = () => {
        const fails = needsSpace && this.#platter.full;
        apply(fails ? 0.5 : 1);
        if (fails) reject(Object.assign(new Error('no space left on device'), { code: 'ENOSPC' }));
        else resolve();
      };
      if (this.#crashed) return;
      if (this.manual) this.#inFlight.push({ finish, tear: apply });
      else finish();
    });
  }
}
