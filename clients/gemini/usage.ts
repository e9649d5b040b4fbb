import { dirname, join } from 'node:path';
import * as z from 'zod';
import { transcriptsUnder, type UsageReader } from '../usage-reader.ts';

const reply = z.object({
  id: z.string(),
  type: z.literal('gemini'),
  tokens: z.object({ total: z.number(), cached: z.number().default(0) }),
});

export const geminiUsage: UsageReader = {
  mark: '"tokens"',
  usageIn(line) {
    const { data } = reply.safeParse(line);
    return data && { id: data.id, tokens: data.tokens.total - data.tokens.cached };
  },
  subagents: (transcript, id) => transcriptsUnder(join(dirname(transcript), id.replace(/[^\w-]/g, '_'))),
};
