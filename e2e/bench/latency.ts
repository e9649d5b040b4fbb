import { once } from 'node:events';
import { join } from 'node:path';
import { Agent } from '../support/agent.ts';
import { Home, killAndWait } from '../support/home.ts';
import { crowd } from './crowd.ts';
import { bundleFloor } from './floors/floors.ts';
import { type Figure, interleave } from './measure.ts';
import { replySampler } from './replies.ts';
import { seedMessages } from './seed.ts';

async function productSampler(home: Home, prepare = async (_token: string) => {}) {
  await home.startHub();
  await home.post('/api/settings', { sessionAutoContinue: false });
  const agent = await home.connect();
  const token = await agent.select();
  await prepare(token);
  return replySampler(home.address, agent, token);
}

export async function measureLatency(): Promise<Figure[]> {
  const [single, crowded, long] = [new Home(), new Home(), new Home()];
  const relay = (await bundleFloor('relay', single.root))(join(single.root, 'relay.jsonl'));
  const url = String(await once(relay.stdout, 'data')).trim();
  const floorAgent = new Agent((await bundleFloor('server', single.root))(url));
  try {
    await floorAgent.initialize('bench');
    const samplers = {
      relay: replySampler({ url, key: '' }, floorAgent, 'ct_00000000'),
      single: await productSampler(single),
      crowded: await productSampler(crowded, () => crowd(crowded, 500)),
      long: await productSampler(long, (token) => seedMessages(long, token, 100_000)),
    };
    const ms = await interleave(samplers, { rounds: 200, warmUp: 20, pauseMs: 10 });
    const withOne = { unit: 'ms', floor: { name: 'with one', value: ms.single }, target: 1.2 };
    const name = 'reply to tool result, synced to disk';
    return [
      { name, value: ms.single, unit: 'ms', floor: { name: 'express relay', value: ms.relay }, target: 1.5 },
      { name: 'the same with 500 waiting sessions', value: ms.crowded, ...withOne },
      { name: 'the same with 100,000 stored messages', value: ms.long, ...withOne },
    ];
  } finally {
    await Promise.all([killAndWait(relay), killAndWait(floorAgent.child)]);
    await Promise.all([single, crowded, long].map((home) => home.dispose()));
  }
}
