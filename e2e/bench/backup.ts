import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { installMongod, MONGOD } from '../../build/real-programs.ts';
import { freePort, Mongod } from '../backup/mongod.ts';
import { Home } from '../support/home.ts';
import { type Figure, interleave, median, residentMb, timeMs } from './measure.ts';
import { replySampler, sampleDuring } from './replies.ts';
import { seedMessages } from './seed.ts';

const STORED = 1_000_000;
/** Sampled, since the system's own figure starts from that of the process which spawned it. */
const PEAK_ON_EXIT = encodeURIComponent(`let peak = 0;
setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 20).unref();
process.on('exit', () => console.error(peak / 2 ** 20));`);

async function startSession(home: Home) {
  await home.startHub();
  await home.post('/api/settings', { sessionAutoContinue: false });
  const agent = await home.connect();
  return { agent, token: await agent.select() };
}

async function mirroredSampler(home: Home, uri: string | null, state: string) {
  const { agent, token } = await startSession(home);
  await home.post('/api/mirror', { uri });
  const sample = replySampler(home.address, agent, token);
  while ((await home.get('/api/mirror')).mirror.state !== state) await sleep(100);
  return sample;
}

async function measureMirror(): Promise<Figure[]> {
  if (!(await installMongod())) throw new Error('This needs mongod from conda-forge: install micromamba.');
  const homes = { off: new Home(), healthy: new Home(), frozen: new Home(), absent: new Home() };
  const [healthy, frozen] = [new Mongod(MONGOD), new Mongod(MONGOD)];
  try {
    const samplers = {
      off: await mirroredSampler(homes.off, null, 'off'),
      healthy: await mirroredSampler(homes.healthy, (await healthy.start()).newUri(), 'synced'),
      frozen: await mirroredSampler(homes.frozen, (await frozen.start()).newUri(), 'synced'),
      absent: await mirroredSampler(homes.absent, `mongodb://127.0.0.1:${await freePort()}`, 'failing'),
    };
    frozen.child.kill('SIGSTOP');
    const ms = await interleave(samplers, { rounds: 200, warmUp: 20, pauseMs: 10 });
    const memoryOf = (name: keyof typeof homes) => residentMb(homes[name].hub.pid);
    const states = ['healthy', 'frozen', 'absent'] as const;
    return [
      ...states.map((name) => ({
        name: `reply to tool result, mirror ${name}`,
        value: ms[name],
        unit: 'ms',
        target: 1.2,
        floor: { name: 'mirror off', value: ms.off },
      })),
      ...states.map((name) => ({
        name: `hub memory, mirror ${name}`,
        value: memoryOf(name),
        unit: 'MB',
        floor: { name: 'mirror off', value: memoryOf('off') },
      })),
    ];
  } finally {
    await Promise.all([...Object.values(homes), healthy, frozen].map((each) => each.dispose()));
  }
}

async function commandFigures(home: Home, args: string[]): Promise<Figure[]> {
  const env = { NODE_OPTIONS: `--import=data:text/javascript,${PEAK_ON_EXIT}` };
  let ran;
  const ms = await timeMs(async () => (ran = await home.run(args, { env })));
  if (ran.code !== 0) throw new Error(ran.stderr);
  return [
    { name: `pchat ${args[0]} of a million messages`, value: ms / 1000, unit: 's' },
    { name: 'its peak memory', value: Number(ran.stderr), unit: 'MB', target: 150 },
  ];
}

async function measureFile(): Promise<Figure[]> {
  const [home, other] = [new Home(), new Home()];
  const file = join(home.root, 'backup');
  try {
    const { agent, token } = await startSession(home);
    await seedMessages(home, token, STORED);
    const sample = replySampler(home.address, agent, token);
    const { quiet } = await interleave({ quiet: sample }, { rounds: 100, warmUp: 20 });
    const backingUp = commandFigures(home, ['backup', file]);
    const during = await sampleDuring(backingUp, sample);
    const floor = { name: 'with none', value: quiet };
    return [
      {
        name: 'reply to tool result, during a backup',
        value: median(during),
        unit: 'ms',
        floor,
        target: 1.5,
      },
      ...(await backingUp),
      ...(await commandFigures(other, ['restore', file])),
    ];
  } finally {
    await Promise.all([home.dispose(), other.dispose()]);
  }
}

export async function measureBackup(): Promise<Figure[]> {
  return [...(await measureMirror()), ...(await measureFile())];
}
