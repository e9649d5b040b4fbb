// No hook tells of a turn that failed. The thread's rollout does, with or without an app-server.
import * as z from 'zod';
import type { ProviderLimit } from '../../core/session/session.ts';
import type { EventDetails, Payload } from '../hooks/protocol.ts';

const LIMITS = /^(usage_limit|rate_limit)_exceeded$/;
/** Another try would fail in the same way, until the person has done something. */
const FINAL =
  /^(unauthorized|model_not_found|context_window_exceeded|session_budget_exceeded|too_many_denials)$|_spend_limit_exceeded$|_policy(_violation)?$/;

const turnEvent = z.object({
  timestamp: z.string(),
  payload: z.object({
    type: z.enum(['task_started', 'task_complete', 'turn_aborted']),
    error: z.object({ message: z.string(), codex_error_info: z.unknown().optional() }).nullish(),
  }),
});

const limitWindow = z
  .object({ used_percent: z.number(), window_minutes: z.number().nullish(), resets_at: z.number().nullish() })
  .nullish();
const tokenCount = z.object({
  payload: z.object({ rate_limits: z.object({ primary: limitWindow, secondary: limitWindow }) }),
});

function last<Value>(lines: Payload[], schema: z.ZodType<Value>): Value | undefined {
  return schema.safeParse(lines.findLast((line) => schema.safeParse(line).success)).data;
}

export function limitsIn(line: unknown): ProviderLimit[] | undefined {
  const windows = tokenCount.safeParse(line).data?.payload.rate_limits;
  return (
    windows &&
    Object.values(windows).flatMap((each) =>
      each?.window_minutes && each.resets_at
        ? { percent: each.used_percent, minutes: each.window_minutes, resetsAt: each.resets_at * 1000 }
        : [],
    )
  );
}

/** The end of the last turn in these lines, if it failed. */
export function failedTurnIn(lines: Payload[]): { at: number; stop: EventDetails } | undefined {
  const event = last(lines, turnEvent);
  if (!event?.payload.error) return undefined;
  const at = Date.parse(event.timestamp);
  const { message, codex_error_info: info } = event.payload.error;
  const cause = typeof info === 'string' ? info : '';
  // A limit that Codex has retried in vain comes as, say, `{response_too_many_failed_attempts: {http_status_code}}`.
  const isLimit =
    LIMITS.test(cause) || Object.values(Object(info)).some((each) => Object(each).http_status_code === 429);
  if (!isLimit)
    return {
      at,
      stop: { kind: 'stop', outcome: 'error', failure: { text: message, isFinal: FINAL.test(cause) } },
    };

  const windows = Object.values(last(lines, tokenCount)?.payload.rate_limits ?? {}).filter((each) => !!each);
  const resets = windows.flatMap(({ used_percent, resets_at }) =>
    used_percent >= 100 && resets_at ? [resets_at] : [],
  );
  const shares = windows.map(({ used_percent, window_minutes }) =>
    [
      ...(window_minutes ? [`${Math.round(window_minutes / 60)} h:`] : []),
      `${Math.round(used_percent)}%`,
    ].join(' '),
  );
  const failure = {
    text: shares.length > 0 ? `${message} (${shares.join(', ')})` : message,
    resetsAt: resets.length > 0 ? Math.max(...resets) * 1000 : undefined,
  };
  return { at, stop: { kind: 'stop', outcome: 'rate-limit', failure } };
}
