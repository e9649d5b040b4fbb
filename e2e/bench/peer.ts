// The collector kills whatever holds its port and listens on every interface, and HAPI has relays on the internet.
// Neither must ever run but through `isolated`.
import { spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { ensurePeer } from '../../build/programs.ts';
import { Agent } from '../support/agent.ts';
import { killAndWait, PCHAT } from '../support/home.ts';
import { type Figure, interleave, median, residentMb, Skipped, takeTurns, timeMs } from './measure.ts';
import { startSampler } from './start.ts';

const NAMESPACES = ['-n', '-p', '-f', '--mount-proc', '--kill-child'];
const WITH_LOOPBACK = ['sh', '-c', 'ip link set lo up && exec env -i "$@"', 'sh'];
const WRAPPER = [...NAMESPACES, ...WITH_LOOPBACK];
const WRAPPER_ENV = { PATH: '/usr/sbin:/usr/bin:/sbin:/bin' };
const SETTLE_MS = 1000;
/** Long enough for a runtime to give back what it needed only to start. */
const IDLE_MS = 15_000;
/** Long enough for what a hub does only after its first start. */
const FIRST_RUN_MS = 3000;

/** In network and pid namespaces of its own, with no variables but these. All it starts ends with it. */
function isolated(command: string[], variables: { HOME: string }) {
  const env = Object.entries(variables).map(([name, value]) => `${name}=${value}`);
  return spawn('unshare', [...WRAPPER, ...env, ...command], {
    env: WRAPPER_ENV,
    cwd: variables.HOME,
  });
}

function descendantsOf(pid: number): number[] {
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
  return children.map(Number).flatMap((child) => [child, ...descendantsOf(child)]);
}

/** Whether a socket in this process's network namespace is in the state LISTEN. */
function listens(pid: number): boolean {
  return ['tcp', 'tcp6'].some((table) => / 0A /.test(readFileSync(`/proc/${pid}/net/${table}`, 'utf8')));
}

/** Of the MCP server and then of each process that it has started, once the panel is being served. */
async function memoryMb(wrapper): Promise<number[]> {
  try {
    await new Agent(wrapper).initialize('bench');
    for (let tries = 0; !listens(wrapper.pid); tries++) {
      if (tries === 300) throw new Error('The server opened no port.');
      await sleep(100);
    }
    await sleep(SETTLE_MS);
    return descendantsOf(wrapper.pid).map(residentMb);
  } finally {
    await killAndWait(wrapper);
  }
}

const sum = (values: number[]) => values.reduce((total, value) => total + value);

const pchat = (HOME: string, ...args: string[]) =>
  isolated([process.execPath, PCHAT, ...args], { HOME, PCHAT_HOME: join(HOME, 'pchat'), PCHAT_PORT: '0' });

async function besideCollector(newHome: () => string): Promise<Figure[]> {
  const program = await ensurePeer('collector');
  const peer = () => isolated([process.execPath, program], { HOME: newHome() });
  const ours = () => pchat(newHome(), 'mcp');
  const ms = await interleave({ peer: startSampler(peer), ours: startSampler(ours) }, { rounds: 11 });
  const mb = await takeTurns(
    { peer: () => memoryMb(peer()), ours: () => memoryMb(ours()) },
    { rounds: 3, warmUp: 0 },
  );
  if (mb.ours.some(({ length }) => length !== 2)) throw new Error('Ours was not a server and a hub.');
  const floor = { name: 'the collector', value: median(mb.peer.map(sum)) };
  return [
    {
      name: 'spawn to `tools/list`',
      value: ms.ours,
      unit: 'ms',
      floor: { name: 'the collector', value: ms.peer },
      target: 0.3,
    },
    { name: 'memory of the MCP server', value: median(mb.ours.map(([own]) => own)), unit: 'MB', floor },
    { name: 'memory of the MCP server and the hub', value: median(mb.ours.map(sum)), unit: 'MB', floor },
  ];
}

async function untilPrinted({ stdout }, words: string): Promise<void> {
  for await (const line of createInterface(stdout)) if (line.includes(words)) return;
  throw new Error(`A hub ended before it printed ${words}`);
}

/** Samplers of a hub that prints `ready` once it listens. */
function hubSamplers(start, ready: string) {
  async function sample(idleMs: number) {
    let wrapper;
    try {
      const ms = await timeMs(() => {
        wrapper = start();
        return untilPrinted(wrapper, ready);
      });
      if (!listens(wrapper.pid)) throw new Error('The hub opened no port.');
      await sleep(idleMs);
      return { ms, mb: sum(descendantsOf(wrapper.pid).map(residentMb)) };
    } finally {
      await killAndWait(wrapper);
    }
  }
  return {
    ms: async () => (await sample(0)).ms,
    mb: async () => (await sample(IDLE_MS)).mb,
    firstMs: async () => (await sample(FIRST_RUN_MS)).ms,
  };
}

/** Each keeps its home. What only a first start does, such as making keys, is timed apart. */
async function besideHapi(newHome: () => string): Promise<Figure[]> {
  const program = await ensurePeer('hapi');
  const [theirHome, ourHome] = [newHome(), newHome()];
  const hapi = hubSamplers(
    () => isolated([program, 'hub', '--no-relay'], { HOME: theirHome }),
    'Hub listening on',
  );
  const ours = hubSamplers(() => pchat(ourHome, 'serve', '--json'), '"ok":true');
  rmSync(join(dirname(PCHAT), 'cli.cache'), { force: true });
  const first = await interleave({ hapi: hapi.firstMs, ours: ours.firstMs }, { rounds: 1, warmUp: 0 });
  const ms = await interleave({ hapi: hapi.ms, ours: ours.ms }, { rounds: 11 });
  const mb = await interleave({ hapi: hapi.mb, ours: ours.mb }, { rounds: 1, warmUp: 0 });
  const name = "HAPI's hub";
  return [
    {
      name: 'spawn to a hub that listens',
      value: ms.ours,
      unit: 'ms',
      floor: { name, value: ms.hapi },
      target: 0.35,
    },
    {
      name: 'the first time after an install',
      value: first.ours,
      unit: 'ms',
      floor: { name, value: first.hapi },
    },
    {
      name: 'memory of an idle hub',
      value: mb.ours,
      unit: 'MB',
      floor: { name, value: mb.hapi },
      target: 0.5,
    },
  ];
}

export async function measurePeer(): Promise<Figure[]> {
  if (spawnSync('unshare', [...WRAPPER, '/bin/true'], { env: WRAPPER_ENV }).status !== 0)
    throw new Skipped('The peers are unsafe outside namespaces, which take Linux, root, `unshare` and `ip`.');
  const scratch = mkdtempSync(join(tmpdir(), 'pchat-peer-'));
  const newHome = () => mkdtempSync(join(scratch, 'home-'));
  try {
    return [...(await besideCollector(newHome)), ...(await besideHapi(newHome))];
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}
