import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf } from '../core/errors.ts';
import { parseOrUndefined } from '../core/json.ts';
import { writeFileAtomically } from '../host/write-file.ts';

/** One private file for each owner, outside the store, so that no export or backup holds a secret. */
export class SecretFiles<Secrets extends object> {
  readonly #folder: string;
  readonly #known = new Map<string, Partial<Secrets>>();

  constructor(home: string, topic: string) {
    this.#folder = join(home, 'secrets', topic);
  }

  /** Empty when the file is damaged, or missing as after a restore. Its owner then asks for the secret again. */
  async read(id: string): Promise<Partial<Secrets>> {
    if (!this.#known.has(id)) {
      const path = this.#pathOf(id);
      const text = await readFile(path, 'utf8').catch((error: unknown) => {
        if (codeOf(error) === 'ENOENT') return '{}';
        // No refusal, which would show the path to whoever posts a webhook.
        throw new Error(`The file ${path} cannot be read (${codeOf(error)}).`, { cause: error });
      });
      if (!this.#known.has(id)) this.#known.set(id, Object(parseOrUndefined(text)));
    }
    return this.#known.get(id) ?? {};
  }

  async write(id: string, secrets: Partial<Secrets>): Promise<void> {
    await writeFileAtomically(this.#pathOf(id), JSON.stringify(secrets));
    this.#known.set(id, secrets);
  }

  async remove(id: string): Promise<void> {
    this.#known.delete(id);
    await rm(this.#pathOf(id), { force: true });
  }

  #pathOf(id: string): string {
    return join(this.#folder, `${encodeURIComponent(id)}.json`);
  }
}
