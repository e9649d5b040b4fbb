import { readFile } from 'node:fs/promises';
import { exec } from '../../../host/exec.ts';

const ps = (...args: string[]): Promise<string> => exec('/bin/ps', args);

/** Whether the shell has handed its terminal to a job. False where the system cannot tell. */
export async function hasForegroundJob(shellPid: number): Promise<boolean> {
  if (process.platform === 'win32') return false;
  const group = await foregroundGroup(shellPid).catch(() => 0);
  return group > 0 && group !== shellPid;
}

/**
 * Every other process on the shell's terminal, or none where the system cannot tell. A terminal is known
 * by its foreground group, since a name such as pts/0 recurs in containers.
 */
export async function jobsOf(shellPid: number): Promise<number[]> {
  const table = await ps('-A', '-o', 'pid=', '-o', 'tpgid=').catch(() => '');
  const rows = [...table.matchAll(/^ *(\d+) +([1-9]\d*)/gm)];
  const groups = new Map(rows.map(([, pid, group]) => [Number(pid), group]));
  return [...groups.keys()].filter((pid) => pid !== shellPid && groups.get(pid) === groups.get(shellPid));
}

export function hangUp(pid: number): void {
  try {
    process.kill(pid, 'SIGHUP');
  } catch {
    // It has ended already, or belongs to another user.
  }
}

async function foregroundGroup(pid: number): Promise<number> {
  if (process.platform !== 'linux') return Number(await ps('-o', 'tpgid=', '-p', String(pid)));
  const stat = await readFile(`/proc/${pid}/stat`, 'utf8');
  // The program's name comes first, in parentheses, and may hold anything.
  return Number(stat.slice(stat.lastIndexOf(')') + 2).split(' ')[5]);
}
