import { expect, test } from 'vitest';
import { failedTurnIn } from './rollout.ts';

const line = (payload) => ({ timestamp: '2026-01-01T00:00:00.000Z', type: 'event_msg', payload });
const failed = (cause) =>
  line({ type: 'task_complete', error: { message: 'Why.', codex_error_info: cause } });
const used = (primary, secondary) =>
  line({
    type: 'token_count',
    rate_limits: {
      primary: { used_percent: primary, window_minutes: 300, resets_at: 1000 },
      secondary: { used_percent: secondary, window_minutes: 10_080, resets_at: 9000 },
    },
  });

test.each([
  [100, 40, 1_000_000],
  [100, 100, 9_000_000],
  [60, 40, undefined],
])('a limit with %d and %d percent used resets when all that is used up has', (hours, week, resetsAt) => {
  expect(failedTurnIn([used(1, 1), used(hours, week), failed('usage_limit_exceeded')]).stop).toEqual({
    kind: 'stop',
    outcome: 'rate-limit',
    failure: { text: `Why. (5 h: ${hours}%, 168 h: ${week}%)`, resetsAt },
  });
});

test.each([
  ['server_overloaded', 'error', false],
  [{ http_connection_failed: { http_status_code: null } }, 'error', false],
  [{ response_too_many_failed_attempts: { http_status_code: 429 } }, 'rate-limit', undefined],
  [null, 'error', false],
  ['unauthorized', 'error', true],
  ['project_spend_limit_exceeded', 'error', true],
  ['cyber_policy', 'error', true],
])('a turn that failed with %j is a %s', (cause, outcome, isFinal) => {
  expect(failedTurnIn([failed(cause)]).stop).toEqual({
    kind: 'stop',
    outcome,
    failure: { text: 'Why.', isFinal },
  });
});

test.each(['task_started', 'task_complete', 'turn_aborted'])(
  'a failure before a later %s is over',
  (type) => {
    expect(failedTurnIn([failed('server_overloaded'), line({ type })])).toBeUndefined();
  },
);
