import { execFile, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { emptyHome } from '../support/fixtures.ts';

const OWN_MOUNTS = [...(process.getuid?.() === 0 ? [] : ['--map-root-user']), '--mount'];
const MOUNT = 'mount -t tmpfs -o size=8m small "$0" && TMPDIR="$0" TSX_DISABLE_CACHE=1 exec "$@"';
const canMount = Boolean(process.env.CI) || spawnSync('unshare', [...OWN_MOUNTS, 'true']).status === 0;

async function onSmallDisk(name) {
  const program = [process.execPath, '--import=tsx', join(import.meta.dirname, name)];
  const args = [...OWN_MOUNTS, 'sh', '-c', MOUNT, emptyHome().makeFolder('disk'), ...program];
  return JSON.parse((await promisify(execFile)('unshare', args)).stdout);
}

test.runIf(canMount)('a hub that is killed on a full disk starts again, time after time', async () => {
  expect(await onSmallDisk('full-disk-restarts.program.ts')).toEqual({ starts: 10, kept: 30 });
});

test.runIf(canMount)('deleting works on a disk that is completely full, and frees it', async () => {
  const deleted = { whenFull: 507, code: 0, stderr: '' };
  expect(await onSmallDisk('full-disk.program.ts')).toEqual({
    steps: [deleted, deleted],
    afterwards: 200,
    texts: ['before', 'after'],
    traces: [],
    sessions: 1,
  });
});

test.runIf(canMount)('an undo on a full disk changes nothing until there is room for all of it', async () => {
  expect(await onSmallDisk('full-disk-undo.program.ts')).toEqual({
    outcomes: ['untouched', 'undone'],
    isBack: true,
  });
});
