import { mkdtempSync, rmdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { bundle } from '../bundle.ts';
import { run } from '../run.ts';

const folder = mkdtempSync(join(tmpdir(), 'pchat-soak-'));
const asRoot = process.getuid?.() === 0 ? [] : ['--map-root-user'];
const mount = 'mount -t tmpfs -o size=256m soak "$0" && TMPDIR="$0" exec "$@"';
/** Runs the rest with a small disk that no other process can see, and that goes when it does. */
const onSmallDisk = [...asRoot, '--mount', 'sh', '-c', mount, folder];
const soak = ['--import=tsx', 'e2e/soak/run.program.ts', ...process.argv.slice(3)];

async function runSoak(): Promise<boolean> {
  await bundle();
  if (await run('unshare', [...onSmallDisk, 'true'], {}, 'ignore'))
    return run('unshare', [...onSmallDisk, process.execPath, ...soak, '--small-disk']);
  const warning = 'NOT CHECKED: a full disk. That takes Linux, as root or with user namespaces allowed.';
  if (process.env.CI) throw new Error(warning);
  console.warn(warning);
  return run(process.execPath, soak).finally(() => console.warn(warning));
}

process.exitCode = (await runSoak().finally(() => rmdirSync(folder))) ? 0 : 1;
