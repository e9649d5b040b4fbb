// The peer kills whatever holds its port and listens on every interface. It must never run but through `isolated`.
import { spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ensurePeer } from '../../build/programs.ts';
import { Agent } from '../support/agent.ts';
import { killAndWait, PCHAT } from '../support/home.ts';
import { type Figure, interleave, median, residentMb, Skipped, takeTurns } from './measure.ts';
import { startSampler } from './start.ts';

const NAMESPACES = ['-n', '-p', '-f', '--mount-proc', '--kill-child'];
const WITH_LOOPBACK = ['sh', '-c', 'ip link set lo up && exec env -i "$@"', 'sh'];
const WRAPPER = [...NAMESPACES, ...WITH_LOOPBACK];
const WRAPPER_ENV = { PATH: '/usr/sbin:/usr/bin:/sbin:/bin' };
const SETTLE_MS = 1000;

/** In network and pid namespaces of its own, with no variables but these. All it starts ends with it. */
function isolated(args: string[], variables: { HOME: string }) {
  const env = Object.entries(variables).map(([name, value]) => `${name}=${value}`);
  return spawn('unshare', [...WRAPPER, ...env, process.execPath, ...args], {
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

export async function measurePeer(): Promise<Figure[]> {
  if (spawnSync('unshare', [...WRAPPER, '/bin/true'], { env: WRAPPER_ENV }).status !== 0)
    throw new Skipped('The peer is unsafe outside namespaces, which take Linux, root, `unshare` and `ip`.');
  const program = await ensurePeer();
  const scratch = mkdtempSync(join(tmpdir(), 'pchat-peer-'));
  const newHome = () => mkdtempSync(join(scratch, 'home-'));
  const peer = () => isolated([program], { HOME: newHome() });
  const ours = (HOME = newHome()) =>
    isolated([PCHAT, 'mcp'], { HOME, PCHAT_HOME: join(HOME, 'pchat'), PCHAT_PORT: '0' });
  try {
    const ms = await interleave({ peer: startSampler(peer), ours: startSampler(ours) }, { rounds: 11 });
    const mb = await takeTurns(
      { peer: () => memoryMb(peer()), ours: () => memoryMb(ours()) },
      { rounds: 3, warmUp: 0 },
    );
    if (mb.ours.some(({ length }) => length !== 2)) throw new Error('Ours was not a server and a hub.');
    const floor = { name: 'the peer', value: median(mb.peer.map(sum)) };
    return [
      {
        name: 'spawn to `tools/list`',
        value: ms.ours,
        unit: 'ms',
        floor: { name: 'the peer', value: ms.peer },
        target: 0.3,
      },
      { name: 'memory of the MCP server', value: median(mb.ours.map(([own]) => own)), unit: 'MB', floor },
      { name: 'memory of the MCP server and the hub', value: median(mb.ours.map(sum)), unit: 'MB', floor },
    ];
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}
