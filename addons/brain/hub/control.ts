import { readFile } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { ApiError } from '../../../core/errors.ts';
import { parseOrUndefined } from '../../../core/json.ts';
import { pchatInvocation } from '../../../host/program.ts';
import { userPath } from '../../../host/user-path.ts';
import type { Hub } from '../../../hub/hub.ts';
import { systemClock } from '../../../hub/lib/clock.ts';
import { isHomeLocked } from '../../../hub/lock/lock.ts';
import type { BrainChange, BrainProcess, BrainStatus } from '../core/api.ts';
import { brainPaths } from './paths.ts';
import { readSettings, saveSettings } from './settings.ts';
import { Supervisor } from './supervisor.ts';

const SIGNAL_TIMEOUT_MS = 20_000;
const POLL_MS = 50;

export function superviseBrain(home: string, host: BrainProcess['host'], env: NodeJS.ProcessEnv) {
  const own = pchatInvocation('brain', 'worker');
  const worker = { ...own, env: { ...env, ...own.env, PCHAT_HOME: home } };
  return Supervisor.start({ home, host, worker, clock: systemClock });
}

/** The lock shows that the recorded process ids are still the brain's, and not a later program's. */
async function readProcess(home: string): Promise<BrainProcess | null> {
  const paths = brainPaths(home);
  if (!(await isHomeLocked(paths.locks))) return null;
  return (parseOrUndefined(await readFile(paths.process, 'utf8').catch(() => '')) as BrainProcess) ?? null;
}

export async function readStatus(home: string): Promise<BrainStatus> {
  return { settings: await readSettings(home), process: await readProcess(home) };
}

async function signalAndWait(home: string, pid: number, isDone: (now: BrainProcess | null) => boolean) {
  process.kill(pid, 'SIGTERM');
  for (const deadline = Date.now() + SIGNAL_TIMEOUT_MS; Date.now() < deadline; await sleep(POLL_MS)) {
    if (isDone(await readProcess(home))) return;
  }
  throw new ApiError(504, 'brain_stuck', {
    en: `The brain (pid ${pid}) does not respond.`,
    zh: `大脑（pid ${pid}）没有响应。`,
  });
}

/** Saves a change, and has a `pchat brain serve` stop or restart for it. */
export async function changeStandalone(home: string, change: BrainChange): Promise<void> {
  await saveSettings(home, change);
  const running = await readProcess(home);
  if (running?.host !== 'alone') return;
  const { pid, workerPid } = running;
  if (change.enabled === false) await signalAndWait(home, pid, (now) => now === null);
  else if (workerPid) {
    await signalAndWait(home, workerPid, (now) => now?.workerPid !== workerPid && now?.phase !== 'starting');
  }
}

/** The brain as the hub runs it: on while the settings say so. */
export function hostBrain(hub: Hub) {
  const { home, env, events } = hub;
  const queue = pLimit(1);
  const announce = (): void => events.publish('changed', { topic: 'brain' });
  let supervisor: Supervisor | undefined;

  async function status(): Promise<BrainStatus> {
    const saved = await readStatus(home);
    return { ...saved, process: supervisor?.state ?? saved.process };
  }

  async function stop(): Promise<void> {
    await supervisor?.stop();
    supervisor = undefined;
  }

  async function applySettings(): Promise<void> {
    if (!(await readSettings(home)).enabled) await stop();
    else if (supervisor) await supervisor.restart();
    else {
      const variables = { ...env, PATH: await userPath(), PCHAT_LANG: hub.settings.language };
      supervisor = await superviseBrain(home, 'hub', variables);
      supervisor?.changed.subscribe(announce);
    }
    await supervisor?.settled();
    announce();
  }

  const change = (changed: BrainChange): Promise<BrainStatus> =>
    queue(async () => {
      await changeStandalone(home, changed);
      await applySettings();
      return status();
    });
  return { status, change, resume: () => queue(applySettings), close: () => queue(stop) };
}
