// Three copies of each CLI take turns, on a scripted model. All have our server. One has no hooks, one has ours, and
// one has ours and no hub, which shows what the client itself spends on a hook.
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { clientById } from '../../clients/clients.ts';
import { startModel } from '../real/rig/model.ts';
import { PROFILES, readFileWith } from '../real/rig/profiles.ts';
import { Home } from '../support/home.ts';
import { interleave, timeMs } from './measure.ts';

const TURNS = { warmUp: 10, rounds: 60, pauseMs: 100 };
const HOOKS_FILES = { claude: '.claude/settings.json', codex: '.codex/hooks.json' };
const undos = [];

async function startAgent(name: 'claude' | 'codex', hooks: 'none' | 'idle' | 'ours') {
  const profile = PROFILES[name];
  const home = await new Home().startHub();
  const steps = new EventEmitter();
  const model = await startModel(
    (turn) => new Promise((reply) => steps.emit('asked', reply, turn)),
    profile.nameTool,
  );
  undos.push(() => home.dispose(), model.close);
  const project = home.makeFolder('project');
  for (const [path, content] of Object.entries(profile.files?.(model.url) ?? {})) {
    mkdirSync(dirname(join(home.root, path)), { recursive: true });
    writeFileSync(join(home.root, path), content);
  }
  await home.run(['install', name, '--project', project]);
  const file = join(home.root, HOOKS_FILES[name]);
  if (hooks === 'none')
    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), hooks: {} }));

  const flags = name === 'codex' ? ['--dangerously-bypass-hook-trust', '--sandbox=danger-full-access'] : [];
  const env = { HOME: home.root, PATH: process.env.PATH, ...profile.env(model.url) };
  const child = spawn(name, profile.args('Start.', flags), {
    cwd: project,
    env,
    stdio: 'ignore',
    detached: true,
  });
  undos.push(() => process.kill(-child.pid, 'SIGKILL'));
  const asked = () => once(steps, 'asked', { signal: AbortSignal.timeout(60_000) });
  let [reply, turn] = await asked();
  const step = async (call) => {
    reply(call);
    [reply, turn] = await asked();
  };
  await step({ call: 'select_conversation', args: { cursorTitle: 'A chat' } });
  const [token] = /ct_\w+/.exec(turn.toolResult);
  // With no hub to reach, the server has its answer at once.
  if (hooks === 'idle') await home.run(['stop']);

  let count = 0;
  /** From the model's call to the request that brings its result. */
  async function round(): Promise<number> {
    const path = join(project, `${++count}.txt`);
    writeFileSync(path, `Note ${count}.`);
    const ms = await timeMs(() => step(readFileWith(name, path)));
    if (!turn.toolResult.includes(`Note ${count}.`)) throw new Error(`The tool failed: ${turn.toolResult}`);
    return ms;
  }
  const heard = async () =>
    (await home.get('/api/session/activity', { token })).activity.filter(({ state }) => state === 'ok');
  return { round, heard };
}

const figures = [];
try {
  for (const name of ['claude', 'codex'] as const) {
    const [bare, idle, hooked] = [
      await startAgent(name, 'none'),
      await startAgent(name, 'idle'),
      await startAgent(name, 'ours'),
    ];
    const ms = await interleave({ floor: bare.round, idle: idle.round, ours: hooked.round }, TURNS);
    if ((await hooked.heard()).length !== TURNS.warmUp + TURNS.rounds || (await bare.heard()).length > 0)
      throw new Error(`The hooks of ${name} were not as they should be.`);
    const floor = { name: 'no hooks', value: ms.floor };
    figures.push(
      {
        name: `a round of one tool call, ${clientById(name).label}`,
        value: ms.ours,
        unit: 'ms',
        floor,
        target: 1.15,
      },
      { name: 'the same, with hooks that have no hub to wait for', value: ms.idle, unit: 'ms', floor },
    );
  }
} finally {
  for (const undo of undos.reverse()) await undo();
}
console.log(JSON.stringify(figures));
