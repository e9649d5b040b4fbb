import { randomUUID } from 'node:crypto';
import { request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Agent } from '../support/agent.ts';
import { timeMs } from './measure.ts';
import { REPLY } from './seed.ts';

/** A hot loop is about three times faster than a reply that finds the processes asleep, as a person's does. */
export const REST_MS = 30;

/** From posting a reply to the tool's result arriving at the client. */
export function replySampler({ url, key }, agent: Agent, token: string, usualRestMs = REST_MS) {
  const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
  let round = 0;
  return async (restMs = usualRestMs) => {
    const text = `${REPLY} ${randomUUID()}`;
    const waiting = agent.wait(token, `Report ${round++}`);
    await sleep(restMs);
    return timeMs(async () => {
      request(`${url}/api/reply`, { method: 'POST', headers }, (response) => response.resume()).end(
        JSON.stringify({ token, text }),
      );
      if (!(await waiting).text.endsWith(text)) throw new Error('The reply did not arrive.');
    });
  };
}

/** One sample after another, for as long as `work` takes. */
export async function sampleDuring(work: Promise<unknown>, sample: () => Promise<number>): Promise<number[]> {
  let working = true;
  const finished = work.finally(() => {
    working = false;
  });
  const samples = [];
  const sampling = async () => {
    while (working) samples.push(await sample());
  };
  await Promise.all([finished, sampling()]);
  return samples;
}
