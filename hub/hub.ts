import { randomBytes } from 'node:crypto';
import { chmod, mkdir, readFile, rm } from 'node:fs/promises';
import type { Server } from 'node:http';
import { join } from 'node:path';
import { Refusal } from '../core/errors.ts';
import { VERSION } from '../core/version.ts';
import { homeFolder, homePaths } from '../host/home.ts';
import { distPath } from '../host/program.ts';
import { writeFileAtomically } from '../host/write-file.ts';
import { finishSwap } from './backup/swap.ts';
import { CAPABILITIES } from './capabilities.ts';
import type { Hub, StopReason } from './context.ts';
import { EventBus } from './events.ts';
import { Api } from './http/api.ts';
import { createAppServer } from './http/app-server.ts';
import { Guard } from './http/guard.ts';
import { isOldHub, listenNear, wantedPort } from './http/listen.ts';
import { systemClock } from './kit/clock.ts';
import { lockHome } from './lock.ts';
import { openLog } from './log.ts';
import { NOTICES, Notices } from './notices.ts';
import { withReserve } from './reserve.ts';
import { Attachments } from './sessions/attachments.ts';
import { fingerprintOf } from './sessions/fingerprint.ts';
import { openSessions } from './sessions/sessions.ts';
import { SettingsStore } from './settings.ts';
import { folderDisk } from './store/disk.ts';
import { Store } from './store/store.ts';

export type HubOptions = Pick<Hub, 'env' | 'host'>;
type Lifetime = Pick<Hub, 'onStop' | 'stop' | 'stopped'>;

/** Starts the hub of a home in this process. Refuses with the code `already_running` if it has one. */
export async function startHub(options: HubOptions): Promise<Hub> {
  const port = wantedPort(options.env);
  const home = homeFolder(options.env);
  await mkdir(home, { recursive: true, mode: 0o700 });
  await chmod(home, 0o700);
  const unlock = await lockHome(homePaths(home).locks);
  if (!unlock) throw new Refusal(409, 'already_running', `A hub is already running for ${home}.`);

  const lifetime = newLifetime();
  lifetime.onStop(unlock);
  try {
    await finishSwap(home);
    const { server, mount } = createAppServer();
    const hub = await assemble(home, options, lifetime, server);
    for (const capability of CAPABILITIES) await capability(hub);
    mount(hub.api.app);
    await goOnline(hub, server, port);
    // Not sooner: on a full disk it would take the room that was kept for going online.
    hub.store.foldReplayed();
    return hub;
  } catch (error) {
    await lifetime.stop('handover');
    throw error;
  }
}

function newLifetime(): Lifetime {
  const undos: ((reason: StopReason) => unknown)[] = [];
  let begin: (reason: StopReason) => void = () => {};
  const stopped = new Promise<StopReason>((resolve) => {
    begin = resolve;
  }).then(async (reason) => {
    // One that fails must not keep the store from closing or the lock from being freed.
    for (const undo of undos.toReversed()) await (async () => undo(reason))().catch(console.error);
    return reason;
  });
  return {
    stopped,
    onStop: (undo) => void undos.push(undo),
    async stop(reason) {
      begin(reason);
      await stopped;
    },
  };
}

async function assemble(home: string, options: HubOptions, lifetime: Lifetime, server: Server): Promise<Hub> {
  const paths = homePaths(home);
  const clock = systemClock;
  const log = openLog(paths.logFile);
  const events = new EventBus();
  const notices = new Notices(events, log);
  const store = await Store.open({
    disk: folderDisk(paths.data),
    onDamage: (file) => notices.add('damaged', NOTICES.damaged(join(paths.data, file))),
    onCheckpointError: (error) => log.error('checkpoint failed', error),
  });
  lifetime.onStop(() => store.close());
  lifetime.onStop(() => closeConnections(server, store));

  const settings = await SettingsStore.open(store, options.env);
  notices.language = () => settings.language;
  const attachments = new Attachments(paths.attachments);
  const sessions = await openSessions({
    store,
    settings,
    clock,
    events,
    log,
    attachments,
    fingerprintOf,
    randomHex,
  });
  lifetime.onStop(sessions.stop);

  const key = await loadKey(paths.keyFile);
  const guard = new Guard({
    key,
    keyPlace: 'hub.json in the home folder (PCHAT_HOME, by default ~/.persistent-chat-local)',
    requiresKey: () => settings.current.requireKey,
    now: clock.now,
  });
  const api = new Api({ guard, log, panelFolder: distPath('panel'), saved: () => store.saved() });
  return {
    ...options,
    ...lifetime,
    home,
    key,
    url: '',
    api,
    clock,
    events,
    log,
    notices,
    sessions,
    settings,
    store,
  };
}

async function goOnline(hub: Hub, server: Server, wanted: number): Promise<void> {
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
    if (reason === 'quit') await writeFileAtomically(quitMarker, '');
    await rm(hubFile, { force: true });
  });
}

async function closeConnections(server: Server, store: Store): Promise<void> {
  server.close();
  // Let the answers that were waiting for the disk go out first.
  await store.saved().catch(() => {});
  await new Promise((resolve) => setTimeout(resolve, 50));
  server.closeAllConnections();
}

async function loadKey(file: string): Promise<string> {
  const stored = (await readFile(file, 'utf8').catch(() => '')).trim();
  if (/^[\w-]{32,}$/.test(stored)) return stored;
  const key = randomHex(32);
  await writeFileAtomically(file, `${key}\n`);
  return key;
}

function randomHex(bytes: number): string {
  return randomBytes(bytes).toString('hex');
}
