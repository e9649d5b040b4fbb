import { expect } from 'vitest';
import type { Reply, Script, Turn } from './script.ts';

/** A model that the test plays, one reply at a time. */
export function playedModel() {
  const asked: { turn: Turn; answer(reply: Reply): void }[] = [];
  const script: Script = (turn) => new Promise((answer) => asked.push({ turn, answer }));

  /** What the client asks, once it does. */
  async function hears(): Promise<Turn> {
    await expect.poll(() => asked.length, { timeout: 120_000, interval: 20 }).toBeGreaterThan(0);
    return asked[0].turn;
  }

  async function says(reply: Reply): Promise<void> {
    await hears();
    asked.shift().answer(reply);
  }

  return { script, hears, says };
}
