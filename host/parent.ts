// For a program that must not outlive the one that started it.
import { codeOf } from '../core/errors.ts';

const CHECK_MS = 1000;
const SHELL = /^\s*(\d+)\s+(?:.*[/-])?(?:ba|da|z|k|fi)?sh$/;

const parentPid = process.ppid;

function hasExited(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}

/** The parent and command of a process, where `ps` tells. */
function describe(pid: number): string {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const args = ['-o', 'ppid=', '-o', 'comm=', '-p', String(pid)];
  return spawnSync('ps', args, { encoding: 'utf8' }).stdout?.trimEnd() ?? '';
}

/** A shell that runs our command may stay in between, and it outlives a client that is killed. */
function starterOfShell(): number | undefined {
  const [, pid] = SHELL.exec(describe(parentPid)) ?? [];
  return pid === undefined ? undefined : Number(pid);
}

export function whenParentExits(run: () => void): void {
  // At once: after the client has died, its shell no longer names it.
  const watched = [parentPid, starterOfShell() ?? parentPid];
  // Windows goes on naming a parent that has died.
  setInterval(() => (process.ppid !== parentPid || watched.some(hasExited)) && run(), CHECK_MS);
}
