import * as z from 'zod';
import { route } from './route.ts';
import { byToken, token } from './sessions.ts';

/** How many entries a session's feed keeps. */
export const FEED_ENTRIES = 200;

export const toolEntry = z.object({
  /** Orders the entries of one feed. */
  seq: z.number(),
  at: z.number(),
  tool: z.string(),
  /** One line about its input, with secrets masked. */
  summary: z.string(),
  state: z.enum(['running', 'ok', 'failed']),
  /** Absent from one that is over without our having heard of its end. */
  endedAt: z.number().optional(),
});
export type ToolEntry = z.infer<typeof toolEntry>;

/** The agent's tool calls, oldest first: `at`, `tool`, `summary`, `state`, `endedAt`. Topic: `activity`. */
export const listActivity = route<{ activity: ToolEntry[] }>('GET /api/session/activity')({
  input: z.object({ token, limit: z.coerce.number().int().min(1).default(FEED_ENTRIES) }),
});

/**
 * When an interrupted agent stops. `idle`: it was not working. `now`: it has stopped. `next-tool`: when its tool ends
 * or the next begins. `next-wait`: its client offers no way, so it works on until it reports.
 */
export type StopsAt = 'idle' | 'now' | 'next-tool' | 'next-wait';

/**
 * Stops the agent as soon as its client allows, and pauses the chat. `stops` is `now`, `next-tool`, `next-wait`,
 * or `idle` if it was not working.
 */
export const interrupt = route<{ stops: StopsAt }>('POST /api/session/interrupt')({ input: byToken });
