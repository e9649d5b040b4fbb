import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { systemClock } from '../../hub/lib/clock.ts';
import { Supervisor } from './supervisor.ts';

beforeEach(() => vi.useFakeTimers({ now: 0 }));
afterEach(() => vi.useRealTimers());

/** `lifeMs` says how long each server runs, given how many were started before it. */
function supervise({ lifeMs = () => 1e9, roundTrip = async () => {} }) {
  const startedAt = [];
  const running = new Set();
  const connect = async () => {
    const closed = new Promise((resolve) => setTimeout(resolve, lifeMs(startedAt.length)));
    const connection = { closed, roundTrip, close: async () => running.delete(connection) };
    startedAt.push(Date.now());
    running.add(connection);
    return connection;
  };
  const supervisor = new Supervisor({ connect, clock: systemClock, log: { error() {} } });
  supervisor.checkNow();
  return { supervisor, startedAt, running };
}

test('restarts a server that keeps dying after 2, 10, and then 60 seconds', async () => {
  const { startedAt } = supervise({ lifeMs: () => 1000 });
  await vi.advanceTimersByTimeAsync(140_000);
  expect(startedAt).toEqual([0, 3000, 14_000, 75_000, 136_000]);
});

test('is quick again once a server has lasted', async () => {
  const { startedAt } = supervise({ lifeMs: (before) => (before === 2 ? 100_000 : 1000) });
  await vi.advanceTimersByTimeAsync(120_000);
  expect(startedAt).toEqual([0, 3000, 14_000, 116_000]);
});

test('replaces a server that runs but does not reach the hub', async () => {
  const { supervisor, startedAt, running } = supervise({ roundTrip: () => Promise.reject(new Error()) });
  await vi.advanceTimersByTimeAsync(3000);
  expect([supervisor.state, startedAt, running.size]).toEqual(['broken', [0, 2000], 0]);
});

test('leaves no server behind when it is stopped during a start', async () => {
  const { supervisor, startedAt, running } = supervise({});
  await supervisor.stop();
  await vi.advanceTimersByTimeAsync(600_000);
  expect([startedAt, running.size]).toEqual([[0], 0]);
});
