import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../../core/errors.ts';
import { bundle } from '../bundle.ts';
import { ensureBrowser } from '../programs.ts';
import {
  installActionlint,
  installAgents,
  installMongod,
  installOpenClaw,
  installSystemPrograms,
  isolation,
  REAL_PATH,
} from '../real-programs.ts';
import { run } from '../run.ts';

function cannot(what: string, fix: string): void {
  if (process.env.CI) throw new Error(`Could not ${what}. ${fix}`);
  console.warn(`Could not ${what}, so the tests that need it are skipped. ${fix}`);
}

await bundle();
if (!(await installAgents())) cannot('install the agent CLIs', 'Check that npm can reach its registry.');
if (!(await installOpenClaw()))
  cannot('install OpenClaw', 'Its Node comes from conda-forge: install micromamba.');
if (!(await installSystemPrograms()))
  cannot('install system programs', 'Install tmux, iproute2 and util-linux.');
if (!(await installActionlint())) cannot('install actionlint', 'Put it, or micromamba, on the PATH.');
if (!(await installMongod())) cannot('install MongoDB', 'It comes from conda-forge: install micromamba.');
const browser = await ensureBrowser().catch((error: unknown) => cannot('find a browser', messageOf(error)));
const isolated = await isolation();
if (!isolated)
  cannot('make a network namespace', 'Run this on Linux, as root or with user namespaces allowed.');

const home = mkdtempSync(join(tmpdir(), 'pchat-real-'));
const environment = Object.entries({
  PATH: REAL_PATH,
  HOME: home,
  LANG: 'C.UTF-8',
  CI: process.env.CI,
  PCHAT_BROWSER: browser,
}).flatMap(([name, value]) => (value ? [`${name}=${value}`] : []));
const vitest = [process.execPath, 'node_modules/vitest/vitest.mjs', 'run', '--project=real'];

try {
  const command = [...(isolated ?? []), ...vitest, ...process.argv.slice(3)];
  process.exitCode = (await run('env', ['-i', ...environment, ...command])) ? 0 : 1;
} finally {
  rmSync(home, { recursive: true, force: true });
}
