import * as z from 'zod';
import { route } from './route.ts';
import { token } from './sessions.ts';
import type { SessionView } from './views.ts';

/** The live sessions whose agent this one's may be, oldest first. */
export const listLookalikes = route<{ sessions: SessionView[] }>()({
  method: 'GET',
  path: '/api/session/lookalikes',
  access: 'key',
  input: z.object({ token }),
});

/** Moves a session's agent, messages and history `into` an earlier one: by default, its only lookalike. */
export const joinSessions = route<{ session: SessionView }>()({
  method: 'POST',
  path: '/api/session/join',
  access: 'key',
  input: z.object({ token, into: token.optional() }),
});

/** It is a chat of its own, and may go on. */
export const keepSessionApart = route<{ session: SessionView }>()({
  method: 'POST',
  path: '/api/session/keep-apart',
  access: 'key',
  input: z.object({ token }),
});
