import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { Server } from 'node:http';
import { ApiError } from '../../core/errors.ts';
import { homePaths } from '../../host/home.ts';
import { distPath } from '../../host/program.ts';
import { writeFileAtomically } from '../../host/write-file.ts';
import { CATALOG } from '../capabilities.ts';
import { EventBus } from '../events.ts';
import { createApi, Guard } from '../http/api.ts';
import { SignIns } from '../http/sign-ins.ts';
import type { Hub, StopReason } from '../hub.ts';
import { systemClock } from '../lib/clock.ts';
import type { Lock } from '../lock/lock.ts';
import { openLog } from '../log.ts';
import { Notices } from '../notices.ts';
import { makeSafe } from '../recovery/after-damage.ts';
import { reportDamage } from '../recovery/damage-notices.ts';
import { Attachments } from '../sessions/attachments.ts';
import { fingerprintOf } from '../sessions/fingerprint.ts';
import { openSessions } from '../sessions/sessions.ts';
import { SettingsStore } from '../settings.ts';
import type { Damage } from '../store/damage.ts';
import { folderDisk } from '../store/disk.ts';
import { Store } from '../store/store.ts';

export type HubOptions = Pick<Hub, 'env' | 'host' | 'systemProxy' | 'preventSleep'>;

type Parts = Pick<Hub, 'loopHooks'> & { lifetime: Lifetime; lock: Lock; server: Server };

/** Opens the store and builds the parts that every capability gets. */
export async function assemble(home: string, options: HubOptions, parts: Parts): Promise<Hub> {
  const { lifetime, lock, server, loopHooks } = parts;
  const paths = homePaths(home);
  const clock = systemClock;
  // Each is written only after the store has been opened.
  const wasUsed = existsSync(paths.safetyFile) || [paths.keyFile, paths.logFile].every(existsSync);
  const log = openLog(paths.logFile);
  const events = new EventBus();
  const notices = new Notices(events, log);
  let damageAtStart: Damage[] | undefined = [];
  const store = await Store.open({
    disk: folderDisk(paths.data, { isHeld: lock.isHeld, onLost: () => stopWriting(lifetime) }),
    wasUsed,
    sessionTables: CATALOG.sessionTables,
    onDamage(damage) {
      damageAtStart?.push(damage);
      reportDamage(notices, paths.data, damage);
    },
    onCompactionError: (error) => log.error('compaction failed', error),
  });
  lifetime.onStop(() => store.close());
  lifetime.onStop(() => closeConnections(server, store));

  const settings = await SettingsStore.open(store, options.env);
  await notices.attach(store, settings);
  const attachments = new Attachments(paths.attachments, loopHooks.beforeImage);
  const sessions = await openSessions({
    catalog: CATALOG,
    store,
    settings,
    clock,
    events,
    log,
    attachments,
    loopHooks,
    fingerprintOf: (workspace) => fingerprintOf(workspace, notices),
  });
  lifetime.onStop(sessions.stop);
  await makeSafe({ home, catalog: CATALOG, store, sessions, settings, notices, log }, damageAtStart);
  damageAtStart = undefined;

  const key = await loadKey(paths.keyFile);
  const signIns = await SignIns.open({ home, key, clock, log });
  lifetime.onStop(() => signIns.saved());
  const guard = new Guard({
    key,
    keyPlace: 'hub.json in the home folder (PCHAT_HOME, by default ~/.persistent-chat-local)',
    requiresKey: () => settings.current.requireKey,
    isSignedIn: (request) => signIns.admits('browser', request),
    now: clock.now,
  });
  const api = createApi({
    guard,
    log,
    panelFolder: distPath('panel'),
    knowsToken: (token) => sessions.registry.get(token) !== undefined,
    store,
  });
  return {
    ...options,
    ...lifetime,
    home,
    key,
    url: '',
    api,
    catalog: CATALOG,
    clock,
    events,
    log,
    loopHooks,
    notices,
    sessions,
    settings,
    signIns,
    store,
  };
}

/** What it wrote from now on would be lost, or would spoil the data of a hub that has started since. */
function stopWriting(lifetime: Lifetime): never {
  void lifetime.stop('handover');
  throw new ApiError(507, 'not_saved', {
    en: 'Nothing was saved: the home was removed or moved, so this hub stops.',
    zh: '内容没有保存：数据目录已被删除或移走，Hub 即将停止。',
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
  const key = randomBytes(32).toString('hex');
  await writeFileAtomically(file, `${key}\n`);
  return key;
}

export type Lifetime = Pick<Hub, 'onStop' | 'stop' | 'stopped'>;

export function newLifetime(): Lifetime {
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
