import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import * as z from 'zod';
import type { Usage, UsageReader } from '../../clients/usage-reader.ts';
import { parseRecord } from '../../core/json.ts';
import type { ProviderLimit } from '../../core/session/session.ts';
import { LineSplitter } from '../../host/lines.ts';

const REMEMBERED_REPLIES = 4;
/** Such a line is an image or a tool's output, and never a reply. */
const MAX_LINE_BYTES = 8 * 1024 * 1024;
/** More than any reply uses. */
const MAX_TOKENS = 1e9;

/** How far a transcript has been counted. */
export const cursor = z.object({
  offset: z.number(),
  /** The last replies, whose lines may yet be written again. Only stored rows have `costUsd`. */
  recent: z.array(z.object({ id: z.string(), tokens: z.number(), costUsd: z.number().optional() })),
});
export type Cursor = z.infer<typeof cursor>;

export interface Reading {
  cursor: Cursor;
  /** Absent when no new line had any. */
  tokens?: number;
  limits?: ProviderLimit[];
}

/** Counts what has been added since `from`. From the top, replies before `since` do not count, nor copied ones. */
export async function readTranscript(
  path: string,
  reader: UsageReader,
  from: Cursor | undefined,
  since: number,
): Promise<Reading | undefined> {
  const found = await stat(path).catch(() => undefined);
  if (!found?.isFile() || found.size === from?.offset) return undefined;
  // A file that has shrunk was rewritten, with replies that have been counted already.
  if (from && found.size < from.offset) return { cursor: { ...from, offset: found.size } };

  const reading: Reading = { cursor: from ? { ...from } : { offset: 0, recent: [] } };
  const start = reading.cursor.offset;
  const isCopied = from ? undefined : await reader.copiedIn?.(path);
  const lines = new LineSplitter(MAX_LINE_BYTES);
  // A last line that is still being written is left for the next reading.
  for await (const chunk of createReadStream(path, { start })) {
    for (const { bytes, end } of lines.push(chunk)) {
      reading.cursor.offset = start + end;
      const record = bytes.includes(reader.mark) ? parseRecord(bytes.toString()) : undefined;
      const usage = record && reader.usageIn(record);
      if (!usage || !isPlausible(usage)) continue;
      reading.limits = reader.limitsIn?.(record) ?? reading.limits;
      const at = typeof record.timestamp === 'string' ? Date.parse(record.timestamp) : since;
      count(reading, usage, { isOld: !from && (at < since || !!isCopied?.(usage, at)) });
    }
  }
  return reading;
}

/** A wild number would refund a budget, or add up to one that cannot be stored. */
function isPlausible({ tokens }: Usage): boolean {
  return Number.isInteger(tokens) && tokens >= 0 && tokens <= MAX_TOKENS;
}

function count(reading: Reading, usage: Usage, { isOld }: { isOld: boolean }): void {
  const { recent } = reading.cursor;
  const earlier = recent.find(({ id }) => id === usage.id);
  // A later line may know of more, and never takes any back.
  if (earlier && usage.tokens < earlier.tokens) return;
  const { thread: _, ...reply } = usage;
  reading.cursor.recent = [...recent.filter((each) => each !== earlier), reply].slice(-REMEMBERED_REPLIES);
  reading.tokens ??= 0;
  if (isOld) return;
  reading.tokens += usage.tokens - (earlier?.tokens ?? 0);
}
