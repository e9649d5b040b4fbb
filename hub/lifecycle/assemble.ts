import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { Server } from 'node:http';
import { join } from 'node:path';
import type { Localized } from '../../core/language.ts';
import { homePaths } from '../../host/home.ts';
import { distPath } from '../../host/program.ts';
import { writeFileAtomically } from '../../host/write-file.ts';
import { EventBus } from '../events.ts';
import { Api } from '../http/api.ts';
import { Guard } from '../http/guard.ts';
import type { Hub } from '../hub.ts';
import { systemClock } from '../kit/clock.ts';
import { openLog } from '../log.ts';
import { NOTICES, Notices } from '../notices.ts';
import { Attachments } from '../sessions/attachments.ts';
import { fingerprintOf } from '../sessions/fingerprint.ts';
import { openSessions } from '../sessions/sessions.ts';
import { SettingsStore } from '../settings.ts';
import { CHECKPOINT_FILE } from '../store/checkpoint.ts';
import { folderDisk } from '../store/disk.ts';
import { LOST_CHECKPOINT } from '../store/recover.ts';
import { Store } from '../store/store.ts';

import type { Lifetime } from './lifetime.ts';

export type HubOptions = Pick<Hub, 'env' | 'host'>;

/** Opens the store and builds the parts that every capability gets. */
export async function assemble(
  home: string,
  options: HubOptions,
  lifetime: Lifetime,
  server: Server,
): Promise<Hub> {
  const paths = homePaths(home);
  const clock = systemClock;
  const log = openLog(paths.logFile);
  const events = new EventBus();
  const notices = new Notices(events, log);
  const store = await Store.open({
    disk: folderDisk(paths.data),
    onDamage: (file) => notices.add('damaged', damageNotice(paths.data, file)),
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

function damageNotice(folder: string, file: string): Localized {
  return file === LOST_CHECKPOINT
    ? NOTICES.stateLost(join(folder, CHECKPOINT_FILE))
    : NOTICES.damaged(join(folder, file));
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
