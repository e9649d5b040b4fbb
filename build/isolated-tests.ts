import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installAgents, installSystemPrograms, isolation, REAL_PATH } from './real-programs.ts';
import { run } from './run.ts';

export function cannot(what: string, fix: string): void {
  if (process.env.CI) throw new Error(`Could not ${what}. ${fix}`);
  console.warn(`Could not ${what}, so the tests that need it are skipped. ${fix}`);
}

/** Runs a vitest project with the real agent CLIs at hand, an empty home, and no network but loopback. */
export async function runIsolated(
  project: string,
  variables: Record<string, string | undefined>,
): Promise<void> {
  if (!(await installAgents())) cannot('install the agent CLIs', 'Check that npm can reach its registry.');
  if (!(await installSystemPrograms()))
    cannot('install system programs', 'Install tmux, iproute2, util-linux, bubblewrap and socat.');
  const isolated = await isolation();
  if (!isolated)
    cannot('make a network namespace', 'Run this on Linux, as root or with user namespaces allowed.');

  const home = mkdtempSync(join(tmpdir(), 'pchat-real-'));
  const environment = Object.entries({
    PATH: REAL_PATH,
    HOME: home,
    LANG: 'C.UTF-8',
    CI: process.env.CI,
    ...variables,
  }).flatMap(([name, value]) => (value ? [`${name}=${value}`] : []));
  const vitest = [process.execPath, 'node_modules/vitest/vitest.mjs', 'run', `--project=${project}`];

  try {
    const command = [...(isolated ?? []), ...vitest, ...process.argv.slice(3)];
    process.exitCode = (await run('env', ['-i', ...environment, ...command])) ? 0 : 1;
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
