import { route } from './route.ts';
import { byToken } from './sessions.ts';

/**
 * When an interrupted agent stops. `idle`: it was not working. `now`: it has stopped. `next-tool`: when its tool ends
 * or the next begins. `next-wait`: its client offers no way, so it works on until it reports.
 */
export type StopsAt = 'idle' | 'now' | 'next-tool' | 'next-wait';

/** Stops the agent as soon as its client allows, and pauses the session. */
export const interrupt = route<{ stops: StopsAt }>('POST /api/session/interrupt')({ input: byToken });
