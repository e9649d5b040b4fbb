import { networkInterfaces } from 'node:os';
import { test } from 'vitest';
import which from 'which';
import { AGENTS } from './profiles.ts';

export function isIsolated(): boolean {
  return Object.keys(networkInterfaces()).join() === 'lo';
}

function lackOf(program: string): string | undefined {
  if ([...AGENTS, 'code-server'].includes(program) && !isIsolated()) {
    return `${program} is run only with no network: use "npm run test:real", on Linux.`;
  }
  if (which.sync(program, { nothrow: true })) return undefined;
  return `${program} is missing: install it, or use "npm run test:real" as root.`;
}

/** A test that needs outside programs. Without one it fails in CI, and is skipped elsewhere. */
export function testWith(programs: string[], name: string, body: () => Promise<void>): void {
  test(name, async ({ skip }) => {
    const lack = programs.map(lackOf).find(Boolean);
    if (lack && process.env.CI) throw new Error(lack);
    if (lack) skip(lack);
    await body();
  });
}
