import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { ProviderLimit } from '../core/session/session.ts';

/** What one reply of the model cost. */
export interface Usage {
  /** A transcript may have several lines for one reply. The last one counts. */
  id: string;
  /** Input and output, without what was read from the cache. */
  tokens: number;
  /** The conversation that got the reply, where the line says. */
  thread?: string;
}

/** How to read the transcript whose path a client's hooks give. Each line of it is JSON. */
export interface UsageReader {
  /** Only the lines that contain this are parsed. */
  mark: string;
  usageIn(line: unknown): Usage | undefined;
  /** How much of the provider's limits is used, where such a line tells. */
  limitsIn?(line: unknown): ProviderLimit[] | undefined;
  /** The transcripts of this chat's subagents, and of theirs. */
  subagents(transcript: string, conversationId: string): Promise<string[]>;
  /** For the first reading of a fork: tells the replies that were copied from its parent, and paid for there. */
  copiedIn?(transcript: string): Promise<((usage: Usage, at: number) => boolean) | undefined>;
}

export async function transcriptsUnder(folder: string): Promise<string[]> {
  const names = await readdir(folder, { recursive: true }).catch(() => []);
  return names.filter((name) => name.endsWith('.jsonl')).map((name) => join(folder, name));
}
