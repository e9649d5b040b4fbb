import { Agent } from '../support/agent.ts';
import { Home, killAndWait } from '../support/home.ts';
import { bundleFloor } from './floors/floors.ts';
import { type Figure, interleave, timeMs } from './measure.ts';

/** From the spawn to the answer to `tools/list`. */
export function startSampler(start) {
  return async () => {
    let agent;
    const ms = await timeMs(async () => {
      agent = new Agent(start());
      await agent.initialize('bench');
      if (!(await agent.request('tools/list')).tools) throw new Error('The server listed no tools.');
    });
    await killAndWait(agent.child);
    return ms;
  };
}

export async function measureStart(): Promise<Figure[]> {
  const home = await new Home().startHub();
  try {
    const floor = startSampler(await bundleFloor('server', home.root));
    const ms = await interleave({ floor, ours: startSampler(() => home.spawn(['mcp'])) }, { rounds: 25 });
    const agent = await home.connect();
    const bytes = Buffer.byteLength(
      JSON.stringify(await agent.request('tools/list')) + agent.info.instructions,
    );
    const oneTool = { name: 'one-tool SDK server', value: ms.floor };
    return [
      { name: 'spawn to `tools/list`', value: ms.ours, unit: 'ms', floor: oneTool, target: 1.3 },
      { name: '`tools/list` and `instructions`', value: bytes, unit: 'bytes', target: 6000 },
    ];
  } finally {
    await home.dispose();
  }
}
