import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

/** One line of the report. With a `floor`, the `target` is a ratio to it; without, a value in `unit`. */
export interface Figure {
  name: string;
  value: number;
  unit: string;
  floor?: { name: string; value: number };
  target?: number;
}

/** Thrown by a part that this machine cannot run, with the reason. */
export class Skipped extends Error {}

export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];
}

export function median(values: number[]): number {
  return quantile(values, 0.5);
}

export function mapValues(record: object, change: (value) => unknown) {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value)]));
}

export async function timeMs(run: () => unknown): Promise<number> {
  const start = performance.now();
  await run();
  return performance.now() - start;
}

interface Turns {
  rounds: number;
  warmUp?: number;
  pauseMs?: number;
}

/** The samplers' order rotates, so that whatever else the machine is doing falls on all of them alike. */
export async function takeTurns<Name extends string, Sample>(
  samplers: Record<Name, () => Promise<Sample>>,
  { rounds, warmUp = 2, pauseMs = 0 }: Turns,
): Promise<Record<Name, Sample[]>> {
  const names = Object.keys(samplers);
  const samples = mapValues(samplers, () => []);
  for (let round = 0; round < warmUp + rounds; round++) {
    for (const [place] of names.entries()) {
      const name = names[(place + round) % names.length];
      await sleep(pauseMs);
      samples[name].push(await samplers[name]());
    }
  }
  return mapValues(samples, (all) => all.slice(warmUp));
}

/** The median of each sampler, as they take turns. */
export async function interleave<Name extends string>(
  samplers: Record<Name, () => Promise<number>>,
  turns: Turns,
): Promise<Record<Name, number>> {
  return mapValues(await takeTurns(samplers, turns), median);
}

export function residentMb(pid: number): number {
  return Number(execFileSync('ps', ['-o', 'rss=', '-p', String(pid)])) / 1024;
}

/** Processor time so far, over all threads. */
export function cpuMs(pid: number): number {
  if (process.platform !== 'linux') {
    const time = execFileSync('ps', ['-o', 'time=', '-p', String(pid)]).toString();
    return time.split(':').reduce((total, part) => total * 60 + Number(part), 0) * 1000;
  }
  const nanosOf = (thread) =>
    Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8'), 10);
  return readdirSync(`/proc/${pid}/task`).reduce((total, thread) => total + nanosOf(thread), 0) / 1e6;
}
