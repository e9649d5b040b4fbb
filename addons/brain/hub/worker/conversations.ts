import { readFile, rename } from 'node:fs/promises';
import pLimit from 'p-limit';
import * as z from 'zod';
import { parseOrUndefined } from '../../../../core/json.ts';
import { tokenUsage } from '../../../../core/runs/run.ts';
import { writeFileAtomically } from '../../../../host/write-file.ts';
import type { Log } from '../../../../hub/log.ts';

const KEPT = 1000;

const conversation = z.object({
  agent: z.string(),
  /** The CLI's own id, which it finds only from the same folder. */
  id: z.string(),
  cwd: z.string(),
  /** Its caller sends the earlier answers too, so a request with none starts the chat anew. */
  sendsHistory: z.boolean(),
  /** Digests of the system prompt that the agent has, and of its last answer. */
  rules: z.string().optional(),
  answer: z.object({ chars: z.number(), digest: z.string() }).optional(),
  totals: tokenUsage.optional(),
});
export type Conversation = z.infer<typeof conversation>;

/** What each chat resumes. The least recently used go first. */
export class Conversations {
  readonly #path: string;
  readonly #log: Log;
  readonly #all: Map<string, Conversation>;
  readonly #writes = pLimit(1);

  static async open(path: string, log: Log): Promise<Conversations> {
    const text = await readFile(path, 'utf8').catch(() => '[]');
    const { data } = z.array(z.tuple([z.string(), conversation])).safeParse(parseOrUndefined(text));
    if (!data) {
      const keptIn = `${path}.damaged-${Date.now()}`;
      await rename(path, keptIn);
      log.info('conversations unreadable', { keptIn });
    }
    return new Conversations(path, log, new Map(data));
  }

  private constructor(path: string, log: Log, all: Map<string, Conversation>) {
    this.#path = path;
    this.#log = log;
    this.#all = all;
  }

  get size(): number {
    return this.#all.size;
  }

  get(key: string): Conversation | undefined {
    return this.#all.get(key);
  }

  remember(key: string, value: Conversation): Promise<void> {
    this.#all.delete(key);
    this.#all.set(key, value);
    for (const old of [...this.#all.keys()].slice(0, -KEPT)) this.#all.delete(old);
    return this.#save();
  }

  /** A disk that fails costs only the resume after a restart, so it does not cost the answer. */
  async #save(): Promise<void> {
    await this.#writes(() => writeFileAtomically(this.#path, JSON.stringify([...this.#all]))).catch(
      (error: unknown) => this.#log.error('conversations not saved', error),
    );
  }
}
