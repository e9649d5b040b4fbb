import { createReadStream } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import { parseOrUndefined } from '../../core/json.ts';
import { LineSplitter } from '../../host/lines.ts';
import type { UsageReader } from '../usage-reader.ts';
import { limitsIn } from './rollout.ts';

/** Copying a parent's history takes less than this, and a reply of a real model takes more. */
const COPYING_MS = 2000;

const counts = z.object({
  input_tokens: z.number(),
  cached_input_tokens: z.number(),
  output_tokens: z.number(),
  total_tokens: z.number(),
});

/** A record is written as the reply arrives, and an event after its tools. A fork may copy only the events. */
const report = z.object({
  payload: z.union([
    z
      .object({ usage: counts, thread_token_usage: counts, thread_id: z.string().optional() })
      .transform((record) => [record.usage, record.thread_token_usage, record.thread_id] as const),
    z
      .object({ info: z.object({ last_token_usage: counts, total_token_usage: counts }) })
      .transform(({ info }) => [info.last_token_usage, info.total_token_usage, undefined] as const),
  ]),
});

export const codexUsage: UsageReader = {
  mark: '_token_usage"',
  usageIn(line) {
    const { data } = report.safeParse(line);
    if (!data) return undefined;
    const [last, running, thread] = data.payload;
    // The running total is the one thing that both kinds of line say of the same reply.
    return {
      id: `${running.total_tokens}`,
      tokens: last.input_tokens - last.cached_input_tokens + last.output_tokens,
      thread,
    };
  },
  limitsIn,
  subagents: subagentRollouts,
  async copiedIn(transcript) {
    const header = await headerOf(transcript);
    if (!header?.isFork) return undefined;
    // Copied lines get the time of the fork. A chat's own rollout is first read as it joins, before it has spent.
    const copiedUntil = header.parent ? header.at + COPYING_MS : Number.POSITIVE_INFINITY;
    return ({ thread }, at) => (thread ? thread !== header.id : at <= copiedUntil);
  },
};

// Codex keeps a rollout for each thread, in sessions/YYYY/MM/DD. Only its first line tells whose it is.

const MAX_HEADER_BYTES = 1024 * 1024;
const MAX_REMEMBERED = 5000;
/** A subagent works for less long than this, so older days need no look. */
const MAX_DAYS = 7;

const spawned = z.object({
  subagent: z.object({ thread_spawn: z.object({ parent_thread_id: z.string() }) }),
});

const header = z
  .object({
    type: z.literal('session_meta'),
    timestamp: z.string().default(''),
    payload: z.object({
      id: z.string(),
      forked_from_id: z.string().nullish(),
      parent_thread_id: z.string().nullish(),
      source: spawned.optional().catch(undefined),
    }),
  })
  .transform(({ timestamp, payload }) => ({
    id: payload.id,
    at: Date.parse(timestamp),
    isFork: !!payload.forked_from_id,
    /** The thread whose subagent this is. */
    parent: payload.parent_thread_id ?? payload.source?.subagent.thread_spawn.parent_thread_id,
  }));
type Header = z.infer<typeof header>;

const headers = new Map<string, Header | undefined>();

async function headerOf(rollout: string): Promise<Header | undefined> {
  if (headers.has(rollout)) return headers.get(rollout);
  const line = await firstLine(rollout).catch(() => undefined);
  if (line === undefined) return undefined;
  if (headers.size >= MAX_REMEMBERED) headers.clear();
  headers.set(rollout, header.safeParse(parseOrUndefined(line)).data);
  return headers.get(rollout);
}

async function subagentRollouts(rollout: string, conversationId: string): Promise<string[]> {
  const others: { path: string; header: Header | undefined }[] = [];
  for (const day of await daysFrom(dirname(rollout))) {
    for (const path of await entriesOf(day, /\.jsonl$/)) others.push({ path, header: await headerOf(path) });
  }
  const threads = new Set([conversationId]);
  const found: string[] = [];
  for (const thread of threads) {
    for (const { path, header } of others) {
      if (header?.parent !== thread || path === rollout) continue;
      threads.add(header.id);
      found.push(path);
    }
  }
  return found;
}

/** That day's folder, and the latest of those after it. */
async function daysFrom(day: string): Promise<string[]> {
  const [month, year] = [dirname(day), dirname(dirname(day))];
  let folders = /\d{4}[\\/]\d\d[\\/]\d\d$/.test(day) ? [dirname(year)] : [];
  for (const first of [year, month, day]) {
    const below = await Promise.all(folders.map((folder) => entriesOf(folder, /^\d+$/)));
    folders = below.flat().filter((folder) => folder >= first);
  }
  return [...new Set([day, ...folders.slice(-MAX_DAYS)])];
}

async function entriesOf(folder: string, wanted: RegExp): Promise<string[]> {
  const names = await readdir(folder).catch(() => []);
  return names
    .filter((name) => wanted.test(name))
    .sort()
    .map((name) => join(folder, name));
}

/** Nothing while it is still being written. */
async function firstLine(path: string): Promise<string | undefined> {
  const lines = new LineSplitter(MAX_HEADER_BYTES);
  for await (const chunk of createReadStream(path, { end: MAX_HEADER_BYTES })) {
    const [first] = lines.push(chunk);
    if (first) return first.bytes.toString();
  }
  return undefined;
}
