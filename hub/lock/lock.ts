import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, rmSync } from 'node:fs';
import { link, mkdir, readdir, readFile, realpath, rm, writeFile } from 'node:fs/promises';
import { type AddressInfo, connect, createServer } from 'node:net';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { stopHub } from '../../core/api/hub.ts';
import { codeOf } from '../../core/errors.ts';
import { isRecord, parseOrUndefined } from '../../core/json.ts';
import { homePaths } from '../../host/home.ts';
import { HubClient } from '../../host/hub-client.ts';
import type { FileNames } from '../data.ts';
import { withReserve } from './reserve.ts';

/** The names in a lock's folder. */
export const LOCK_FILES: FileNames = { '\\d+|draft-[0-9a-f]{12}|reserve': true };

export interface Lock {
  /** False once its files are gone, as when the home is removed. Another process may then have taken it. */
  isHeld(): boolean;
  release(): void;
}

/**
 * One hub per home. Resolves to undefined when another process has the lock.
 *
 * Locks are numbered files, and a dead holder is succeeded by creating the next number, which only one
 * contender can do. A holder counts as alive while its process exists and its beacon port accepts: the
 * system closes that port at once on `kill -9`, and a process id alone may be reused or be a zombie's.
 * The winner also names itself beside the folder, so that removing the folder lets no second one in.
 */
export async function lockHome(folder: string): Promise<Lock | undefined> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  return withReserve(folder, () => tryLock(folder));
}

const holderFile = (folder: string): string => `${folder}.holder`;

async function tryLock(folder: string): Promise<Lock | undefined> {
  if (await hasNamedHolder(folder)) return undefined;
  const beacon = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(beacon, 'listening');
  const draft = join(folder, `draft-${randomBytes(6).toString('hex')}`);
  let won: string | undefined;
  try {
    const { port } = beacon.address() as AddressInfo;
    const holder = JSON.stringify({ pid: process.pid, port, place: await placeOf(folder) });
    await writeFile(draft, holder, { mode: 0o600 });
    won = await contend(folder, draft, port);
    if (!won) return undefined;
    // A second name for the same file takes no room on a full disk.
    await rm(holderFile(folder), { force: true });
    await link(won, holderFile(folder)).catch(() => {});
    const files = [holderFile(folder), won];
    return {
      isHeld: () => files.some((file) => holds(file, holder)),
      release() {
        if (holds(holderFile(folder), holder)) rmSync(holderFile(folder), { force: true });
        beacon.close();
      },
    };
  } finally {
    if (!won) beacon.close();
    await rm(draft, { force: true });
  }
}

function holds(file: string, holder: string): boolean {
  try {
    return readFileSync(file, 'utf8') === holder;
  } catch (error) {
    // Any other failure, such as too many open files, says nothing of who has it.
    return codeOf(error) !== 'ENOENT';
  }
}

export async function isHomeLocked(folder: string): Promise<boolean> {
  const last = Math.max(0, ...(await lockNumbers(folder).catch(() => [])));
  return (await isHeld(join(folder, String(last)))) || hasNamedHolder(folder);
}

async function placeOf(folder: string): Promise<string> {
  return join(await realpath(dirname(folder)), basename(folder));
}

/** In a copy of a home, the file names the holder of the original. */
async function hasNamedHolder(folder: string): Promise<boolean> {
  const holder = parseOrUndefined(await readFile(holderFile(folder), 'utf8').catch(() => ''));
  return isRecord(holder) && holder.place === (await placeOf(folder)) && isHeld(holderFile(folder));
}

/** Gives the file that it won. */
async function contend(folder: string, draft: string, ownPort: number): Promise<string | undefined> {
  for (;;) {
    const last = Math.max(0, ...(await lockNumbers(folder)));
    if (await isHeld(join(folder, String(last)), ownPort)) return undefined;
    try {
      await link(draft, join(folder, String(last + 1)));
    } catch (error) {
      if (codeOf(error) === 'EEXIST') continue;
      if (codeOf(error) === 'ENOENT') return undefined; // A winner has cleared the draft away.
      throw error;
    }
    // A slow contender may have taken a number that a later winner had already cleared away.
    const numbers = await lockNumbers(folder);
    if (Math.max(...numbers) > last + 1) continue;
    // Older locks, and the drafts of contenders that were killed.
    const stale = (await readdir(folder)).filter((name) => Number(name) <= last || name.startsWith('draft-'));
    for (const name of stale) await rm(join(folder, name), { force: true });
    return join(folder, String(last + 1));
  }
}

async function lockNumbers(folder: string): Promise<number[]> {
  return (await readdir(folder)).filter((name) => /^\d+$/.test(name)).map(Number);
}

async function isHeld(file: string, ownPort?: number): Promise<boolean> {
  const holder = parseOrUndefined(await readFile(file, 'utf8').catch(() => ''));
  if (!isRecord(holder) || typeof holder.pid !== 'number' || typeof holder.port !== 'number') return false;
  if (holder.port === ownPort) return false;
  try {
    process.kill(holder.pid, 0);
    const socket = connect(holder.port, '127.0.0.1');
    await once(socket, 'connect');
    socket.destroy();
    return true;
  } catch {
    return false;
  }
}

const STOP_WITHIN_MS = 30_000;

/** Returns once no hub is writing to this home. One that is still starting is stopped when it answers. */
export async function stopHubOf(home: string): Promise<void> {
  const hub = new HubClient({ PCHAT_HOME: home });
  const deadline = Date.now() + STOP_WITHIN_MS;
  try {
    while (await isHomeLocked(homePaths(home).locks)) {
      if (Date.now() > deadline) throw new Error(`The hub of ${home} does not stop.`);
      await hub.call(stopHub, { reason: 'quit' }, AbortSignal.timeout(5000)).catch(() => {});
      await sleep(50);
    }
  } finally {
    hub.close();
  }
}
