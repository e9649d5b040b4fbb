// Apart from api.ts, since `pchat backup` loads the capabilities for their declarations, and needs no express.
import type { Response } from 'express';

/** Aborts when the caller goes away before the answer is complete. */
export function callerGone(response: Response): AbortSignal {
  const controller = new AbortController();
  if (response.destroyed) controller.abort();
  else response.once('close', () => response.writableFinished || controller.abort());
  return controller.signal;
}
