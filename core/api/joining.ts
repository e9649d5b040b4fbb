import * as z from 'zod';
import { route } from './route.ts';
import { token } from './sessions.ts';
import type { SessionView } from './views.ts';

/** The live sessions whose agent this one's may be, oldest first. */
export const listLookalikes = route<{ sessions: SessionView[] }>('GET /api/session/lookalikes')({
  input: z.object({ token }),
});

/** Moves a session's agent, messages and history `into` an earlier one: by default, its only lookalike. */
export const joinSessions = route<{ session: SessionView }>('POST /api/session/join')({
  input: z.object({ token, into: token.optional() }),
});

/** It is a chat of its own, and may go on. */
export const keepSessionApart = route<{ session: SessionView }>('POST /api/session/keep-apart')({
  input: z.object({ token }),
});
