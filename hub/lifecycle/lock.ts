import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { link, mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { type AddressInfo, connect, createServer } from 'node:net';
import { join } from 'node:path';
import { codeOf } from '../../core/errors.ts';
import { isRecord, parseOrUndefined } from '../../core/json.ts';
import { withReserve } from './reserve.ts';

/**
 * One hub per home. Resolves to the release function, or to undefined when another process has the lock.
 *
 * Locks are numbered files, and a dead holder is succeeded by creating the next number, which only one
 * contender can do. A holder counts as alive while its process exists and its beacon port accepts: the
 * system closes that port at once on `kill -9`, and a process id alone may be reused or be a zombie's.
 */
export async function lockHome(folder: string): Promise<(() => void) | undefined> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  return withReserve(folder, () => tryLock(folder));
}

async function tryLock(folder: string): Promise<(() => void) | undefined> {
  const beacon = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(beacon, 'listening');
  const draft = join(folder, `draft-${randomBytes(6).toString('hex')}`);
  let won = false;
  try {
    const holder = { pid: process.pid, port: (beacon.address() as AddressInfo).port };
    await writeFile(draft, JSON.stringify(holder), { mode: 0o600 });
    won = await contend(folder, draft, holder.port);
    return won ? () => void beacon.close() : undefined;
  } finally {
    if (!won) beacon.close();
    await rm(draft, { force: true });
  }
}

export async function isHomeLocked(folder: string): Promise<boolean> {
  return isHeld(join(folder, String(Math.max(0, ...(await lockNumbers(folder).catch(() => []))))));
}

async function contend(folder: string, draft: string, ownPort: number): Promise<boolean> {
  for (;;) {
    const last = Math.max(0, ...(await lockNumbers(folder)));
    if (await isHeld(join(folder, String(last)), ownPort)) return false;
    try {
      await link(draft, join(folder, String(last + 1)));
    } catch (error) {
      if (codeOf(error) === 'EEXIST') continue;
      if (codeOf(error) === 'ENOENT') return false; // A winner has cleared the draft away.
      throw error;
    }
    // A slow contender may have taken a number that a later winner had already cleared away.
    const numbers = await lockNumbers(folder);
    if (Math.max(...numbers) > last + 1) continue;
    // Older locks, and the drafts of contenders that were killed.
    const stale = (await readdir(folder)).filter((name) => Number(name) <= last || name.startsWith('draft-'));
    for (const name of stale) await rm(join(folder, name), { force: true });
    return true;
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
