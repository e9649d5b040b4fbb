import { expect, onTestFinished, test, vi } from 'vitest';
import { systemClock } from '../../../../hub/lib/clock.ts';
import { FailureCounter } from './failure-counter.ts';

test('a brain that stays degraded for a minute restarts, and one good answer spares it', () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const restart = vi.fn();
  const failures = new FailureCounter(systemClock, restart);
  const degrade = () => [1, 2].map(() => failures.failed('timeouts', 'slow'));

  degrade();
  vi.advanceTimersByTime(59_000);
  failures.succeeded();
  vi.advanceTimersByTime(60_000);
  expect(restart).not.toHaveBeenCalled();

  degrade();
  vi.advanceTimersByTime(60_000);
  expect(restart).toHaveBeenCalledOnce();
});
