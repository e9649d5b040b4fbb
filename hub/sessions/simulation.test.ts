import { expect, test } from 'vitest';
import { Simulation } from './simulation.testing.ts';

// SIM_SEED replays one run, and SIM_RUNS makes a longer search.
const { SIM_SEED, SIM_RUNS = 150 } = process.env;
const seeds = SIM_SEED ? [Number(SIM_SEED)] : Array.from({ length: Number(SIM_RUNS) }, (_, seed) => seed);

test('the six rules hold under random sends, waits, wakes, failed turns, cancels, silent drops, crashes, torn writes and clock jumps', async () => {
  const happened = new Set();
  for (const seed of seeds) {
    const simulation = new Simulation(seed);
    await simulation.run(400).catch((cause) => {
      throw new Error(`Rule ${cause.message}. Replay it with SIM_SEED=${seed}`, { cause });
    });
    for (const name of Object.keys(simulation.counts)) happened.add(name);
  }
  const hardCases = [
    'torn',
    'repeat',
    'timeOut',
    'dropResult',
    'cancel',
    'script',
    'askAnother',
    'withdrawn',
    'fillDisk',
    'failTurn',
    'dropWaker',
    'woken',
    'AUTO_CONTINUE',
    'RENEWAL',
    'ENDED',
  ];
  if (!SIM_SEED) expect([...happened]).toEqual(expect.arrayContaining(hardCases));
}, 3_600_000);
