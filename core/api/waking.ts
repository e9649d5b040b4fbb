import * as z from 'zod';
import { route } from './route.ts';
import type { WithSession } from './sessions.ts';

/**
 * Makes the caller its conversation's waker, and stays open. `wake` is what to start a turn with. An answer without
 * it releases the caller: a newer waker has come, or the chat has no session.
 */
export const holdWaker = route<{ wake?: string }>('POST /api/agent/wake')({
  input: z.object({
    conversationId: z.string().min(1).max(200),
    /** The caller is the stop hook itself, which the client waits for, so it is good for this stop only. */
    isStopHook: z.boolean().optional(),
  }),
});

/** Takes a chat into the conversation that replaced its own after `/clear`. 409 for any other chat. */
export const carryOver = route<WithSession>('POST /api/session/carry-over')({
  input: z.object({ token: z.string() }),
});
