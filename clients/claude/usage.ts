import * as z from 'zod';
import { transcriptsUnder, type UsageReader } from '../usage-reader.ts';

const reply = z.object({
  type: z.literal('assistant'),
  message: z.object({
    id: z.string(),
    usage: z.object({
      input_tokens: z.number(),
      cache_creation_input_tokens: z.number().nullish(),
      output_tokens: z.number(),
    }),
  }),
});

export const claudeUsage: UsageReader = {
  mark: '"usage"',
  usageIn(line) {
    const { data } = reply.safeParse(line);
    if (!data) return undefined;
    const { id, usage } = data.message;
    const tokens = usage.input_tokens + (usage.cache_creation_input_tokens ?? 0) + usage.output_tokens;
    return { id, tokens };
  },
  subagents: (transcript) => transcriptsUnder(transcript.replace(/(\.jsonl)?$/, '/subagents')),
};
