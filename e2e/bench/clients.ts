import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { clientById } from '../../clients/clients.ts';
import { startChat } from '../clients/cursor/model.ts';
import { simulatedHub } from '../clients/cursor/simulated.ts';
import { CursorStandIn } from '../clients/cursor/stand-in.ts';
import { Home } from '../support/home.ts';
import { type Figure, interleave, timeMs } from './measure.ts';

const HOUR_MS = 3_600_000;
const IDLE_HOURS = 12;

/** As a client runs it: through a shell, after a tool call of a chat that has a session. */
async function measureHook(home: Home): Promise<Figure> {
  const { hooks } = JSON.parse(readFileSync(join(home.root, '.codex', 'hooks.json'), 'utf8'));
  const threadId = randomUUID();
  const token = await (await home.connect({ client: 'codex-mcp-client' })).select('A chat', {}, { threadId });
  const run = (command, args, shell) => () =>
    timeMs(() => {
      const child = spawn(command, args, { shell, env: home.env });
      const event = { hook_event_name: 'PostToolUse', tool_name: 'Bash', tool_use_id: randomUUID() };
      child.stdin.on('error', () => {}).end(JSON.stringify({ session_id: threadId, ...event }));
      return once(child, 'exit');
    });

  const ms = await interleave(
    {
      floor: run(process.execPath, ['-e', '0'], false),
      ours: run(hooks.Stop[0].hooks[0].command, [], true),
    },
    { rounds: 60 },
  );
  if (!(await home.session(token)).hooksActive) throw new Error('The hook did not reach the hub.');
  const floor = { name: '`node -e 0`', value: ms.floor };
  return { name: 'the hook command, as installed', value: ms.ours, unit: 'ms', floor, target: 2 };
}

/** A clock that jumps from one timer to the next. */
function jumpingClock() {
  let now = Date.now();
  const timers = new Set();
  return {
    now: () => now,
    after(delayMs, run) {
      const timer = { at: now + delayMs, run };
      timers.add(timer);
      return () => timers.delete(timer);
    },
    async pass(ms) {
      for (const end = now + ms; now < end; ) {
        for (let turns = 0; turns < 20; turns++) await nextTurn();
        const [next] = [...timers].sort((a, b) => a.at - b.at);
        now = Math.max(now, Math.min(next?.at ?? end, end));
        if (next?.at <= now && timers.delete(next)) next.run();
      }
    },
  };
}

async function idleCallsPerHour(
  client: string,
  holdMs: number | undefined,
  limitMs: number,
  wakes: boolean,
): Promise<number> {
  const clock = jumpingClock();
  const { ports, stop } = await simulatedHub({ clock, client, holdMs, wakes });
  const hooks = client.startsWith('cursor') ? {} : { runHooks: async () => [] };
  const standIn = new CursorStandIn({ ...ports, ...hooks }, { limitMs, serial: true });
  const chat = startChat(standIn.openTab());
  await clock.pass(1000);
  const before = standIn.modelCalls;
  await clock.pass(IDLE_HOURS * HOUR_MS);
  const calls = standIn.modelCalls - before;
  if (calls === 0) throw new Error(`No wait of ${client} ran out.`);
  stop();
  await chat;
  return calls / IDLE_HOURS;
}

async function measureIdleCalls(home: Home, id: string, limitMs: number, target = 1): Promise<Figure> {
  const { stdout } = await home.run(['install', id.replace('-cli', ''), '--json']);
  const written = /PCHAT_HOLD_MS\D+(\d+)/.exec(stdout)?.[1];
  const wakes =
    id.startsWith('cursor') && readFileSync(join(home.root, '.cursor', 'hooks.json')).includes('--wake');
  const value = await idleCallsPerHour(id, written && Number(written), limitMs, wakes);
  const name = `model calls in an idle hour, ${clientById(id).label}`;
  return { name, value, unit: 'calls', target };
}

export async function measureClients(): Promise<Figure[]> {
  const home = await new Home().startHub();
  try {
    const idle = [];
    for (const id of ['claude', 'codex', 'gemini', 'opencode'])
      idle.push(await measureIdleCalls(home, id, 24 * HOUR_MS));
    idle.push(await measureIdleCalls(home, 'vscode', 24 * HOUR_MS, 1.1));
    idle.push(await measureIdleCalls(home, 'cursor', HOUR_MS));
    idle.push(await measureIdleCalls(home, 'cursor-cli', 60_000));
    return [await measureHook(home), ...idle];
  } finally {
    await home.dispose();
  }
}
