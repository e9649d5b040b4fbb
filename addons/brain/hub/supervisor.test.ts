import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Supervisor } from './supervisor.ts';

const WORKER = `process.on('disconnect', () => process.exit()).send({ health: { port: 1 } })`;

test('crashes back off 2, 10 and 60 s, and five minutes of running start that afresh', async () => {
  const home = mkdtempSync(join(tmpdir(), 'pchat-supervisor-'));
  let now = 0;
  let timer;
  const after = (delayMs, run) => {
    timer = { delayMs, run };
    return () => {};
  };
  const worker = { command: process.execPath, args: ['-e', WORKER], env: {} };
  const supervisor = await Supervisor.start({
    home,
    host: 'alone',
    worker,
    clock: { now: () => now, after },
  });
  onTestFinished(() => supervisor.stop().then(() => rmSync(home, { recursive: true })));

  const delays = [];
  for (const upMs of [0, 0, 0, 299_999, 300_000, 0]) {
    const { workerPid } = await supervisor.settled();
    now += upMs;
    process.kill(workerPid, 'SIGKILL');
    await expect.poll(() => supervisor.state.phase).toBe('crashed');
    delays.push(timer.delayMs);
    timer.run();
  }
  expect(delays).toEqual([2000, 10_000, 60_000, 60_000, 2000, 10_000]);
  await supervisor.settled();
});
