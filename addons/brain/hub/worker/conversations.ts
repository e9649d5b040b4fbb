import { readFile } from 'node:fs/promises';
import pLimit from 'p-limit';
import * as z from 'zod';
import { parseOrUndefined } from '../../../../core/json.ts';
import { tokenUsage } from '../../../../core/runs/run.ts';
import { moveFile, writeFileAtomically } from '../../../../host/write-file.ts';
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

export type Conversations = Awaited<ReturnType<typeof openConversations>>;

/** What each chat resumes. The least recently used go first. */
export async function openConversations(path: string, log: Log) {
  const text = await readFile(path, 'utf8').catch(() => '[]');
  const { data } = z.array(z.tuple([z.string(), conversation])).safeParse(parseOrUndefined(text));
  if (!data) {
    const keptIn = `${path}.damaged-${Date.now()}`;
    await moveFile(path, keptIn);
    log.info('conversations unreadable', { keptIn });
  }
  const all = new Map(data);
  const writes = pLimit(1);
  const save = (): Promise<void> => writeFileAtomically(path, JSON.stringify([...all]));
  return {
    get size(): number {
      return all.size;
    },
    get: (key: string): Conversation | undefined => all.get(key),
    async remember(key: string, value: Conversation): Promise<void> {
      all.delete(key);
      all.set(key, value);
      for (const old of [...all.keys()].slice(0, -KEPT)) all.delete(old);
      // A disk that fails costs only the resume after a restart, so it does not cost the answer.
      await writes(save).catch((error: unknown) => log.error('conversations not saved', error));
    },
  };
}
