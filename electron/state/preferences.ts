import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { homePaths } from '../../host/home.ts';
import { writeFileAtomically } from '../../host/write-file.ts';

const fields = z.object({
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int(), height: z.int() }).optional(),
  maximized: z.boolean().optional(),
  staysOutsideApplications: z.boolean().optional(),
});

type Fields = z.infer<typeof fields>;

/** What belongs to this machine's desktop and not in a backup. None of it is worth an error. */
export class Preferences {
  current: Fields;
  readonly #file: string;
  #saved: Promise<void> = Promise.resolve();

  static async load(home: string): Promise<Preferences> {
    const file = join(homePaths(home).appData, 'desktop.json');
    const stored = await readFile(file, 'utf8')
      .then((text) => fields.parse(JSON.parse(text)))
      .catch(() => ({}));
    return new Preferences(file, stored);
  }

  private constructor(file: string, stored: Fields) {
    this.#file = file;
    this.current = stored;
  }

  change(change: Fields): Promise<void> {
    this.current = { ...this.current, ...change };
    this.#saved = this.#saved
      .then(() => writeFileAtomically(this.#file, JSON.stringify(this.current)))
      .catch(() => {});
    return this.#saved;
  }

  saved(): Promise<void> {
    return this.#saved;
  }
}
