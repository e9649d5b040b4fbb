import { execFile, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { emptyHome } from '../support/fixtures.ts';

const OWN_MOUNTS = [...(process.getuid?.() === 0 ? [] : ['--map-root-user']), '--mount'];
const MOUNT = 'mount -t tmpfs -o size=8m small "$0" && TMPDIR="$0" TSX_DISABLE_CACHE=1 exec "$@"';
const canMount = Boolean(process.env.CI) || spawnSync('unshare', [...OWN_MOUNTS, 'true']).status === 0;

test.runIf(canMount)('deleting works on a disk that is completely full, and frees it', async () => {
  const program = [process.execPath, '--import=tsx', join(import.meta.dirname, 'full-disk.program.ts')];
  const args = [...OWN_MOUNTS, 'sh', '-c', MOUNT, emptyHome().makeFolder('disk'), ...program];
  const { stdout } = await promisify(execFile)('unshare', args);
  const deleted = { whenFull: 507, code: 0, stderr: '' };
  expect(JSON.parse(stdout)).toEqual({
    steps: [deleted, deleted],
    afterwards: 200,
    texts: ['before', 'after'],
    traces: [],
    sessions: 1,
  });
});
