import { expect, onTestFinished, test, vi } from 'vitest';
import { EventBus } from '../events.ts';
import { systemClock } from '../lib/clock.ts';
import { stopWhenUnwatched } from './unwatched.ts';

test('a demo runs while a panel shows it, outlasts a reload, and stops after the last has closed', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const hub = { clock: systemClock, events: new EventBus(), stop: vi.fn() };
  stopWhenUnwatched(hub);

  hub.events.read(() => {})();
  const close = hub.events.read(() => {});
  vi.advanceTimersByTime(3_600_000);
  expect(hub.stop).not.toHaveBeenCalled();

  close();
  vi.advanceTimersByTime(120_000);
  expect(hub.stop).toHaveBeenCalledOnce();
});
