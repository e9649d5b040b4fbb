import { chmod, mkdir, rm } from 'node:fs/promises';
import type { Server } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { hubInfo, stopHub } from '../../core/api/hub.ts';
import { ApiError, codeOf } from '../../core/errors.ts';
import { isNewerVersion, VERSION } from '../../core/version.ts';
import { homeFolder, homePaths } from '../../host/home.ts';
import { HubClient } from '../../host/hub-client.ts';
import { writeFileAtomically } from '../../host/write-file.ts';
import { finishSwap } from '../backup/swap.ts';
import { CAPABILITIES } from '../capabilities.ts';
import { createAppServer, isOldHub, listenNear, wantedPort } from '../http/listen.ts';
import type { Capability, Hub, Started } from '../hub.ts';
import { type Lock, lockHome } from '../lock/lock.ts';
import { withReserve } from '../lock/reserve.ts';
import { NOTICES } from '../notices.ts';
import { combineHooks, type LoopHooks } from '../sessions/loop-hooks.ts';
import { assemble, type HubOptions, newLifetime } from './assemble.ts';

/** Starts the hub of a home in this process. Refuses with the code `already_running` if it has one. */
export async function startHub(options: HubOptions): Promise<Hub> {
  const port = wantedPort(options.env);
  const home = homeFolder(options.env);
  await mkdir(home, { recursive: true, mode: 0o700 });
  await chmod(home, 0o700);
  const lock = await lockHome(homePaths(home).locks);
  if (!lock)
    throw new ApiError(409, 'already_running', {
      en: `A hub is already running for ${home}.`,
      zh: `${home} 已经有 Hub 在运行。`,
    });

  const lifetime = newLifetime();
  lifetime.onStop(lock.release);
  try {
    await finishSwap(home);
    const { server, mount } = createAppServer();
    const hooks: LoopHooks[] = [];
    const hub = await assemble(home, options, { lifetime, lock, server, loopHooks: combineHooks(hooks) });
    await startCapabilities(hub, hooks);
    mount(hub.api.app);
    await goOnline(hub, server, port, lock);
    // Not sooner: on a full disk it would take the room that was kept for going online.
    hub.store.compactIfOwed();
    return hub;
  } catch (error) {
    await lifetime.stop('handover');
    throw error;
  }
}

async function startCapabilities(hub: Hub, hooks: LoopHooks[]): Promise<void> {
  const started = new Map<Capability, Started<unknown>>();
  for (const capability of CAPABILITIES) {
    const needs = Object.entries<Capability>(capability.needs ?? {}).map(([name, needed]) => [
      name,
      started.get(needed)?.service,
    ]);
    const given = (await capability.start(hub, Object.fromEntries(needs))) ?? {};
    started.set(capability, given);
    if (given.hooks) hooks.push(given.hooks);
  }
  for (const { resume } of started.values()) await resume?.();
}

async function goOnline(hub: Hub, server: Server, wanted: number, lock: Lock): Promise<void> {
  const { hubFile, locks, quitMarker } = homePaths(hub.home);
  const port = await listenNear(server, wanted);
  hub.url = `http://127.0.0.1:${port}`;
  if (wanted !== 0 && port !== wanted) {
    hub.notices.add('port-moved', NOTICES.portMoved(wanted, port));
    if (await isOldHub(wanted)) hub.notices.add('old-hub', NOTICES.oldHub(wanted));
  }
  await rm(quitMarker, { force: true });
  const address = `${JSON.stringify({ url: hub.url, key: hub.key, pid: process.pid })}\n`;
  await hub.store.saved().catch(() => {}); // Nothing else may write while the reserve is free.
  await withReserve(locks, () => writeFileAtomically(hubFile, address));
  hub.log.info('started', { version: VERSION, port, host: hub.host });
  hub.onStop(async (reason) => {
    hub.log.info('stopping', { reason });
    if (!lock.isHeld()) return; // The files may be another hub's.
    if (reason === 'quit') await writeFileAtomically(quitMarker, '');
    await rm(hubFile, { force: true });
  });
}

const GIVE_UP_MS = 15_000;
const RETRY_MS = 50;

/**
 * Starts a hub, in place of a running one if that is older, or is headless while this is the tray app. Its
 * waits move here by themselves, since their servers retry. Undefined when the running hub stays.
 */
export async function startOrTakeOver(options: HubOptions): Promise<Hub | undefined> {
  const running = new HubClient({ ...options.env, PCHAT_URL: '', PCHAT_KEY: '' });
  const deadline = Date.now() + GIVE_UP_MS;
  try {
    for (; ; await sleep(RETRY_MS)) {
      try {
        return await startHub(options);
      } catch (error) {
        if (codeOf(error) !== 'already_running' || Date.now() > deadline) throw error;
      }
      // No answer means that the holder of the lock is still starting, or already stopping.
      const other = await running.call(hubInfo, {}, AbortSignal.timeout(2000)).catch(() => undefined);
      if (!other) continue;
      const outranks = options.host === 'app' || isNewerVersion(VERSION, other.version);
      if (other.host === 'app' || !outranks) return undefined;
      await running.call(stopHub, { reason: 'handover' }).catch(() => {});
    }
  } finally {
    running.close();
  }
}
