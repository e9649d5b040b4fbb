import * as z from 'zod';
import type { UsageReader } from '../usage-reader.ts';
import { headerOf, subagentRollouts } from './rollouts.ts';

/** Copying a parent's history takes less than this, and a reply of a real model takes more. */
const COPYING_MS = 2000;

const counts = z.object({
  input_tokens: z.number(),
  cached_input_tokens: z.number(),
  output_tokens: z.number(),
  total_tokens: z.number(),
});

/** A record is written as the reply arrives, and an event, which older versions also have, after its tools. */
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
  subagents: subagentRollouts,
  async copiedIn(transcript) {
    const header = await headerOf(transcript);
    if (!header?.isFork) return undefined;
    // Copied lines get the time of the fork. A chat's own rollout is first read as it joins, before it has spent.
    const copiedUntil = header.parent ? header.at + COPYING_MS : Number.POSITIVE_INFINITY;
    return ({ thread }, at) => (thread ? thread !== header.id : at <= copiedUntil);
  },
};
