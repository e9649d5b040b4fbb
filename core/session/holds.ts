// How long a wait may hold. Each renewal costs a model call, and each hold past the client's limit an error.

import * as z from 'zod';
import type { Report } from './report.ts';
import type { Session } from './session.ts';
import type { Transaction } from './transaction.ts';
import type { Call } from './wait.ts';

const MIN_HOLD_MS = 10_000;
const MAX_GROWN_HOLD_MS = 50 * 60_000;
/** A call that dies sooner than this was stopped by hand, or is beyond any help. */
const MIN_LIMIT_MS = 5000;
const SIMILAR_AGES = 0.75;
const MARGIN = 0.8;
/** Limits change with client releases, and two presses of Esc can look like one. Relearning is cheap. */
const REMEMBER_MS = 7 * 24 * 60 * 60_000;

/** A call that follows a dead one within this time is its retry. */
const RETRY_WITHIN_MS = 60_000;

/** The ends of a call that tell of the client's limit: its hold `expired`, or it `died`, cancelled or replaced. */
export type Ending = 'expired' | 'died';

export interface LastCall extends Call {
  ending: Ending;
  holdMs: number;
  endedAt: number;
}

/** What has been learned about one client's time limit. */
export const holdMemory = z.object({
  lastDeathAgeMs: z.number().optional(),
  limit: z.object({ holdMs: z.number(), learnedAt: z.number() }).optional(),
});
export type HoldMemory = z.infer<typeof holdMemory>;

export function limitedHoldMs(wantedMs: number, memory: HoldMemory | undefined, now: number): number {
  const limit = memory?.limit;
  return limit && Math.abs(now - limit.learnedAt) < REMEMBER_MS ? Math.min(wantedMs, limit.holdMs) : wantedMs;
}

export function growHold({ session }: Transaction, survivedMs: number): void {
  session.grownHoldMs = Math.min(survivedMs * 2, MAX_GROWN_HOLD_MS);
}

/** Whether this call is the agent trying again after the last one died. A renewal has no `report`. */
export function retriesDeadCall(
  session: Session,
  last: LastCall,
  call: Call,
  report: Report | undefined,
  now: number,
): boolean {
  const isRetry = !report || report.digest === session.report?.digest || session.hooks !== undefined;
  return last.ending === 'died' && last.id !== call.id && isRetry && now - last.endedAt < RETRY_WITHIN_MS;
}

/** A call died at `ageMs` and the agent tried again. One such death may be the person's Esc; two are a limit. */
export function learnFromDeath(memory: HoldMemory | undefined, ageMs: number, now: number): HoldMemory {
  if (ageMs < MIN_LIMIT_MS) return memory ?? {};
  const earlierMs = memory?.lastDeathAgeMs ?? 0;
  const youngerMs = Math.min(ageMs, earlierMs);
  if (youngerMs < Math.max(ageMs, earlierMs) * SIMILAR_AGES) return { ...memory, lastDeathAgeMs: ageMs };
  return { limit: { holdMs: Math.max(MIN_HOLD_MS, Math.floor(youngerMs * MARGIN)), learnedAt: now } };
}
